// Shared by the programs that draw on the canvas.
uniform vec3 canvas; // width and height in points, and pixels to a point

// As pv_shape_kind.
const int BOX = 0, FLOOR = 1, FRAME = 2, LINE = 3, DIAMOND = 4;

vec4 clip_position(vec2 point) {
    return vec4((2.0 * point / canvas.xy - 1.0) * vec2(1, -1), 0, 1);
}
