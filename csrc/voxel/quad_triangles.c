// Turns packed quads into vertices and triangles.
#include "base/integer.h"
#include "base/parallel.h"
#include "base/status.h"
#include "voxel/quad.h"

typedef struct job {
    const ponor_mesh *mesh;
    bool weld;
    ponor_triangles *triangles;
} job;

static ponor_status check_quad(const ponor_mesh *mesh, ponor_quad quad, int longest) {
    if (quad.side >= 6 || PN_MIN(quad.size_u, quad.size_v) < 1 ||
        PN_MAX(quad.size_u, quad.size_v) > longest) {
        return PONOR_BAD_ARGUMENT;
    }
    if (quad.cell >= (int64_t)mesh->width * mesh->height * mesh->depth) {
        return PONOR_OUT_OF_RANGE;
    }
    return PONOR_OK;
}

static void write_separate_quad(const ponor_mesh *mesh, int64_t index, ponor_triangles *out) {
    static const float normals[6][3] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                        {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    static const float thirds[4] = {0, 1.0F / 3, 2.0F / 3, 1};
    ponor_quad quad = mesh->quads[index];
    int32_t corners[4][3];
    int32_t vertices[4];
    pn_quad_corners(mesh, quad, corners);
    for (int k = 0; k < 4; k++) {
        int64_t vertex = 4 * index + k;
        for (int axis = 0; axis < 3; axis++) {
            out->vertices[3 * vertex + axis] = (float)corners[k][axis];
            out->normals[3 * vertex + axis] = normals[quad.side][axis];
        }
        out->occlusion[vertex] = thirds[pn_quad_occlusion(quad, k)];
        vertices[k] = (int32_t)vertex;
    }
    pn_quad_split(quad, vertices, out->faces + 6 * index);
}

/// Checks some quads, and writes them unless they wait to be welded.
static ponor_status visit_quads(void *context, int64_t index, int worker) {
    (void)worker;
    const job *work = context;
    int64_t end = PN_MIN((index + 1) * PN_QUADS_A_TASK, work->mesh->count);
    for (int64_t i = index * PN_QUADS_A_TASK; i < end; i++) {
        PN_TRY(check_quad(work->mesh, work->mesh->quads[i], work->weld ? 1 : UINT8_MAX));
        if (!work->weld) {
            write_separate_quad(work->mesh, i, work->triangles);
        }
    }
    return PONOR_OK;
}

ponor_status ponor_mesh_triangles(const ponor_mesh *mesh, bool weld, ponor_triangles *triangles,
                                  const ponor_run *run) {
    if (!mesh || !triangles || mesh->count < 0) {
        return PONOR_BAD_ARGUMENT;
    }
    triangles->vertex_count = 0;
    if (mesh->count == 0) {
        return PONOR_OK;
    }
    if (mesh->count > PONOR_MAX_TRIANGULATED_QUADS) {
        return PONOR_TOO_LARGE;
    }
    if (!mesh->quads || !triangles->vertices || !triangles->normals || !triangles->occlusion ||
        !triangles->faces) {
        return PONOR_BAD_ARGUMENT;
    }
    PN_TRY(pn_check_cells(mesh->quads, mesh->width, mesh->height, mesh->depth));
    job work = {mesh, weld, triangles};
    int64_t tasks = pn_ceil_div(mesh->count, PN_QUADS_A_TASK);
    PN_TRY(pn_parallel_for(run, pn_workers(run, tasks / 2), tasks, visit_quads, &work));
    if (weld) {
        return pn_weld_quads(mesh, triangles, run);
    }
    triangles->vertex_count = 4 * mesh->count;
    return PONOR_OK;
}
