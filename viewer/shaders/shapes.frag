uniform vec3 placement;
in vec2 offset;
flat in vec2 reach;
flat in float size;
flat in int kind;
flat in vec4 tint;
out vec4 result;

// How much of this pixel a shape covers, given how many points outside its edge the pixel lies.
float cover(float outside) {
    return clamp(0.5 - outside * canvas.z, 0.0, 1.0);
}

// Lines between tiles, which fade as the tiles get too small for them.
float grid() {
    float tile = placement.z;
    vec2 gap = (0.5 - abs(fract((offset + reach) / tile) - 0.5)) * tile;
    return cover(min(gap.x, gap.y) - 0.5) * smoothstep(3.0, 9.0, tile);
}

void main() {
    vec2 beyond = abs(offset) - reach;
    float outside = max(beyond.x, beyond.y);
    vec3 colour = tint.rgb;
    if (kind == BOX) {
        outside -= size;
    } else if (kind == FLOOR) {
        float rim = size > 0.0 ? 1.0 - cover(outside + min(size, placement.z / 4.0)) : 0.0;
        colour *= (1.0 - 0.13 * grid()) * (1.0 - 0.45 * rim);
        // Floors that abut must leave no seam.
        outside = outside <= 0.001 ? -1.0 : outside;
    } else if (kind == FRAME) {
        outside = abs(outside) - size / 2.0;
    } else if (kind == LINE) {
        outside = length(max(beyond, 0.0)) - size / 2.0;
    } else {
        outside = (abs(offset.x) + abs(offset.y) - size / 2.0) * sqrt(0.5);
    }
    result = vec4(colour, tint.a * cover(outside));
}
