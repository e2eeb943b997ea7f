layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 slide_size_kind;
layout(location = 2) in vec4 colour;
uniform vec3 placement; // the corner of tile (0, 0), and points to a tile
uniform float slide, opacity;
out vec2 offset; // in points from the shape's middle, along its own axes
flat out vec2 reach;
flat out float size;
flat out int kind;
flat out vec4 tint;

void main() {
    vec2 shift = slide * slide_size_kind.xy;
    vec2 from = placement.xy + (ends.xy + shift) * placement.z;
    vec2 span = (ends.zw - ends.xy) * placement.z;
    size = slide_size_kind.z;
    kind = int(slide_size_kind.w);
    tint = vec4(colour.rgb, colour.a * opacity);

    vec2 along = kind == LINE && span != vec2(0) ? normalize(span) : vec2(1, 0);
    reach = kind == LINE ? vec2(length(span) / 2.0, 0) : abs(span) / 2.0;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    offset = corner * (reach + size + 1.0);
    vec2 turned = offset.x * along + offset.y * vec2(-along.y, along.x);
    gl_Position = clip_position(from + span / 2.0 + turned);
}
