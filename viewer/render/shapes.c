// Boxes, lines and marks on the canvas. The shaders do the work: one instance a shape.
#include "graphics.h"

void pv_shapes_prepare(pv_painter *painter) {
    (void)painter;
    pv_attribute(0, 4, GL_FLOAT, sizeof(pv_shape), offsetof(pv_shape, ends));
    pv_attribute(1, 4, GL_FLOAT, sizeof(pv_shape), offsetof(pv_shape, slide));
    pv_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(pv_shape), offsetof(pv_shape, colour));
    for (GLuint index = 0; index < 3; index++) {
        glVertexAttribDivisor(index, 1);
    }
}

void pv_shapes_draw(pv_canvas *canvas, const pv_shape *shapes, int32_t count,
                    pv_placement placement) {
    if (count == 0 || placement.opacity <= 0) {
        return;
    }
    GLuint program = canvas->shapes.program;
    pv_canvas_use(canvas, &canvas->shapes);
    glUniform3f(glGetUniformLocation(program, "placement"), placement.x, placement.y,
                placement.zoom);
    glUniform1f(glGetUniformLocation(program, "slide"), placement.slide);
    glUniform1f(glGetUniformLocation(program, "opacity"), placement.opacity);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *shapes, shapes, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
}
