// Shared by the sky and the voxels. A place is a position from the corner of the camera's voxel.
// Colours are linear until `for_screen`.
uniform vec3 home; // the camera's voxel, with x and z taken modulo the map of tops
uniform vec3 eye;
uniform sampler2D tops;
uniform bool shadows;

const vec3 SUN = normalize(vec3(0.42, 0.46, -0.78));
const vec3 SUNLIGHT = vec3(1.0, 0.86, 0.64);

// How far a place lies above the highest face of the columns about it.
float clearance(vec3 place) {
    vec3 at = home + place;
    return at.y - 65535.0 * textureLod(tops, at.xz / vec2(textureSize(tops, 0)), 0.0).r;
}

// The colour of the far distance. Fog has it too, so the edge of the world does not show.
vec3 sky(vec3 direction) {
    float height = max(direction.y, 0.0);
    float sunward = max(dot(direction, SUN), 0.0);
    vec3 colour = mix(vec3(0.62, 0.74, 0.88), vec3(0.10, 0.28, 0.72), 1.0 - exp(-3.6 * height));
    colour = mix(colour, vec3(1.25, 1.0, 0.68), 0.7 * pow(sunward, 5.0) * exp(-2.0 * height));
    colour += SUNLIGHT * (0.5 * pow(sunward, 90.0) + 6.0 * smoothstep(0.9993, 0.9996, sunward));
    float buried = shadows ? smoothstep(0.0, 6.0, -clearance(eye)) : 0.0;
    return mix(colour, vec3(0.004, 0.005, 0.009), buried * (1.0 - smoothstep(0.1, 0.4, height)));
}

vec4 for_screen(vec3 colour) {
    // Highlights roll off instead of clipping.
    vec3 squeezed = colour * inversesqrt(1.0 + 0.45 * colour * colour);
    return vec4(pow(squeezed, vec3(1.0 / 2.2)), 1);
}
