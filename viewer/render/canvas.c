#include "graphics.h"

#include <math.h>
#include <shaders.h>
#include <stdlib.h>

static bool make_painter(pv_painter *painter, const char *vertex, const char *fragment,
                         void (*prepare)(pv_painter *)) {
    painter->program = pv_program(canvas_glsl, vertex, fragment);
    glGenVertexArrays(1, &painter->array);
    glGenBuffers(2, painter->buffers);
    glBindVertexArray(painter->array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffers[0]);
    prepare(painter);
    return painter->program != 0;
}

static void free_painter(pv_painter *painter) {
    glDeleteProgram(painter->program);
    glDeleteVertexArrays(1, &painter->array);
    glDeleteBuffers(2, painter->buffers);
}

ponor_status pv_canvas_create(pv_gl_finder find, pv_canvas **canvas) {
    if (!pv_load_gl(find)) {
        return PONOR_UNSUPPORTED;
    }
    pv_canvas *made = calloc(1, sizeof *made);
    if (!made) {
        return PONOR_OUT_OF_MEMORY;
    }
    if (!make_painter(&made->triangles, triangles_vert, triangles_frag, pv_triangles_prepare) ||
        !make_painter(&made->shapes, shapes_vert, shapes_frag, pv_shapes_prepare)) {
        pv_canvas_destroy(made);
        return PONOR_UNSUPPORTED;
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    // The picture stays opaque, or a compositor would show the desktop through it.
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    *canvas = made;
    return PONOR_OK;
}

void pv_canvas_destroy(pv_canvas *canvas) {
    if (canvas) {
        free_painter(&canvas->triangles);
        free_painter(&canvas->shapes);
        pv_target_free(&canvas->picture);
        free(canvas);
    }
}

ponor_status pv_canvas_begin(pv_canvas *canvas, int32_t width, int32_t height, float scale) {
    canvas->scale = scale;
    PV_TRY(pv_target_bind(&canvas->picture, width, height, 0));
    glClearColor(0.063f, 0.071f, 0.094f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    return PONOR_OK;
}

void pv_canvas_read(const pv_canvas *canvas, uint8_t *pixels) {
    const pv_target *picture = &canvas->picture;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    glReadPixels(0, 0, picture->width, picture->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

uint32_t pv_canvas_present(const pv_canvas *canvas) {
    pv_target_copy(&canvas->picture, 0);
    return glGetError();
}

pv_box pv_canvas_box(const pv_canvas *canvas) {
    return (pv_box){0, 0, (float)canvas->picture.width / canvas->scale,
                    (float)canvas->picture.height / canvas->scale};
}

void pv_canvas_use(const pv_canvas *canvas, const pv_painter *painter) {
    pv_box box = pv_canvas_box(canvas);
    glEnable(GL_BLEND);
    glUseProgram(painter->program);
    glUniform3f(glGetUniformLocation(painter->program, "canvas"), box.right, box.bottom,
                canvas->scale);
    glBindVertexArray(painter->array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffers[0]);
}

void pv_canvas_clip(const pv_canvas *canvas, pv_box box) {
    float scale = canvas->scale;
    float left = roundf(box.left * scale), bottom = roundf(box.bottom * scale);
    float width = roundf(box.right * scale) - left, height = bottom - roundf(box.top * scale);
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)left, canvas->picture.height - (GLint)bottom, (GLsizei)fmaxf(width, 0),
              (GLsizei)fmaxf(height, 0));
}
