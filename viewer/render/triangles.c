// Textured triangles on the canvas: the panel, and whole images.
#include "graphics.h"

uint32_t pv_texture_store(uint32_t texture, ponor_image image) {
    GLint width = 0, height = 0;
    if (!texture) {
        glGenTextures(1, &texture);
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    if (width != image.width || height != image.height) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
        pv_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels);
    return texture;
}

void pv_texture_destroy(uint32_t texture) { glDeleteTextures(1, &texture); }

void pv_triangles_prepare(pv_painter *painter) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->buffers[1]);
    pv_attribute(0, 4, GL_FLOAT, sizeof(pv_vertex), offsetof(pv_vertex, x));
    pv_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(pv_vertex), offsetof(pv_vertex, colour));
}

void pv_triangles_load(pv_canvas *canvas, const pv_vertex *vertices, int32_t vertex_count,
                       const uint16_t *indices, int32_t index_count) {
    pv_canvas_use(canvas, &canvas->triangles);
    glBufferData(GL_ARRAY_BUFFER, vertex_count * (GLsizeiptr)sizeof *vertices, vertices,
                 GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, index_count * (GLsizeiptr)sizeof *indices, indices,
                 GL_STREAM_DRAW);
}

void pv_triangles_draw(pv_canvas *canvas, uint32_t texture, pv_box clip, int32_t first,
                       int32_t count, int32_t base) {
    pv_canvas_clip(canvas, clip);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawElementsBaseVertex(GL_TRIANGLES, count, GL_UNSIGNED_SHORT,
                             pv_offset((size_t)first * sizeof(uint16_t)), base);
}

void pv_image_draw(pv_canvas *canvas, GLuint texture, pv_box box, pv_box clip) {
    static const uint16_t indices[] = {0, 1, 2, 1, 3, 2};
    pv_vertex corners[4];
    for (int k = 0; k < 4; k++) {
        bool right = k & 1, bottom = k & 2;
        corners[k] = (pv_vertex){right ? box.right : box.left,
                                 bottom ? box.bottom : box.top,
                                 right,
                                 bottom,
                                 {255, 255, 255, 255}};
    }
    pv_triangles_load(canvas, corners, 4, indices, 6);
    pv_triangles_draw(canvas, texture, clip, 0, 6, 0);
}
