#include "scene.h"

static void triangulate(golden_scene *scene, const double *coordinates, int32_t count) {
    ponor_triangulation result = {0};
    result.triangles = TAKE(scene, int32_t, 6 * count);
    result.neighbors = TAKE(scene, int32_t, 6 * count);
    result.hull = TAKE(scene, int32_t, count);
    result.duplicates = TAKE(scene, int32_t, 2 * count);
    ponor_edge *edges = TAKE(scene, ponor_edge, 3 * count);
    STEP(scene, ponor_delaunay((const ponor_point *)coordinates, count, &result, scene->run));
    STEP(scene, ponor_delaunay_edges(&result, edges, scene->run));
    if (scene->status == PONOR_OK) {
        HASH(scene, result.triangles, 3 * result.triangle_count);
        HASH(scene, result.neighbors, 3 * result.triangle_count);
        HASH(scene, result.hull, result.hull_count);
        HASH(scene, result.duplicates, 2 * result.duplicate_count);
        HASH(scene, edges, ponor_delaunay_edge_count(&result));
    }
}

void golden_delaunay(golden_scene *scene) {
    enum { POINTS = 33001 };
    triangulate(scene, golden_numbers(scene, 2 * POINTS, -1, 2), POINTS);
}

/// Random points, with repeats, of a lattice of 50 by 50 whose first axis is (along, across).
static double *lattice_points(golden_scene *scene, int32_t count, double along, double across) {
    double *points = golden_numbers(scene, 2 * count, 0, 50);
    for (int32_t i = 0; points && i < 2 * count; i += 2) {
        int column = (int)points[i];
        int row = (int)points[i + 1];
        // GCC 12 fuses what looks like a complex product, even with contraction turned off.
        volatile double products[] = {column * along, row * across, column * across, row * along};
        points[i] = products[0] - products[1];
        points[i + 1] = products[2] + products[3];
    }
    return points;
}

/// Points on one circle, or within rounding of it, where only exact arithmetic decides.
void golden_delaunay_ties(golden_scene *scene) {
    triangulate(scene, lattice_points(scene, 5001, 1, 0), 5001);
    triangulate(scene, lattice_points(scene, 1501, 0.8660254037844386, 0.5), 1501);
    triangulate(scene, lattice_points(scene, 101, 3e200, 1e200), 101);
    triangulate(scene, lattice_points(scene, 101, 3e-320, 1e-320), 101);
    triangulate(scene, golden_numbers(scene, 2 * 301, 5e6, 1e-7), 301);
}

void golden_mst(golden_scene *scene) {
    enum { NODES = 131501, EDGES = 140001 };
    const double *ends = golden_numbers(scene, 2 * EDGES, 0, NODES);
    double *weights = golden_numbers(scene, EDGES, -100, 200);
    ponor_edge *edges = TAKE(scene, ponor_edge, EDGES);
    int32_t *chosen = TAKE(scene, int32_t, NODES);
    for (int32_t i = 0; ends && weights && edges && i < EDGES; i++) {
        edges[i] = (ponor_edge){(int32_t)ends[2 * i], (int32_t)ends[2 * i + 1]};
        weights[i] = i % 2 ? weights[i] : (int)weights[i];
    }
    int32_t count = 0;
    STEP(scene, ponor_mst((ponor_graph){edges, weights, EDGES, NODES}, chosen, &count, scene->run));
    HASH(scene, chosen, count);
}

static void span_points(golden_scene *scene, const double *coordinates, int32_t count) {
    ponor_edge *edges = TAKE(scene, ponor_edge, count - 1);
    double *lengths = TAKE(scene, double, count - 1);
    STEP(scene,
         ponor_euclidean_mst((const ponor_point *)coordinates, count, edges, lengths, scene->run));
    HASH(scene, edges, count - 1);
    HASH(scene, lengths, count - 1);
}

void golden_euclidean_mst(golden_scene *scene) {
    span_points(scene, golden_numbers(scene, 2 * 5001, -1000, 2000), 5001);
    span_points(scene, lattice_points(scene, 1001, 0.6, 0.8), 1001);
    span_points(scene, lattice_points(scene, 101, 3e200, 1e200), 101);
    span_points(scene, lattice_points(scene, 101, 3e-320, 1e-320), 101);
}
