layout(location = 0) in vec4 point_and_uv;
layout(location = 1) in vec4 colour;
out vec2 uv;
out vec4 tint;

void main() {
    uv = point_and_uv.zw;
    tint = colour;
    gl_Position = clip_position(point_and_uv.xy);
}
