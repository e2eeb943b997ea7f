uniform sampler2DArray materials;
uniform float fog_end;
uniform bool lighting, fog, occlusion, edges, textures, lamp;
in vec3 place;
in float nook;
flat in vec3 normal, first_voxel, last_voxel;
out vec4 result;

const float GRASS = 0.0, DIRT = 1.0, STONE = 2.0, BEDROCK = 3.0;

// A number in [0, 1) for each voxel.
float chance(vec3 voxel) {
    uvec3 at = uvec3(ivec3(home + voxel) & 2047);
    uint bits = (at.x + 2048u * at.z) * 0x9E3779B1u ^ at.y * 0x85EBCA6Bu;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    return float(bits >> 16) / 65536.0;
}

// Where on a face this is, in voxels. Images stand upright on walls, and are not mirrored.
vec2 face_position() {
    return normal.y != 0.0 ? place.xz : vec2(normal.z * place.x - normal.x * place.z, -place.y);
}

vec3 surface_colour(vec3 voxel, vec2 uv) {
    float luck = chance(voxel), height = home.y + voxel.y;
    float depth = round(-clearance(voxel + vec3(0.5, 1, 0.5)));
    float material = depth < 1.5 + 2.0 * luck ? DIRT : height < 10.0 + 5.0 * luck ? BEDROCK : STONE;
    if (depth <= 0.0 && normal.y >= 0.0) {
        // Grass hangs over the top of a wall in a ragged fringe.
        float fringe = 0.3 + 0.2 * chance(voxel + vec3(0, 100.0 + floor(fract(uv.x) * 8.0), 0));
        material = normal.y > 0.0 || voxel.y + 1.0 - place.y < fringe ? GRASS : DIRT;
    }
    vec3 colour = pow(texture(materials, vec3(uv, material)).rgb, vec3(2.2));
    if (material == GRASS) {
        colour *= mix(vec3(0.6, 0.85, 0.8), vec3(1.45, 1.1, 0.9), smoothstep(30.0, 58.0, height));
    } else if (material == STONE) {
        colour *= 1.0 + sin(0.9 * height) * vec3(0.16, 0.10, 0.02);
    }
    return colour * (0.92 + 0.16 * luck);
}

// The share of the sky that a place sees, going by the tops about it.
float openness(vec3 from) {
    vec4 about = vec4(clearance(from + vec3(3, 0, 1)), clearance(from + vec3(-1, 0, 3)),
                      clearance(from + vec3(-3, 0, -1)), clearance(from + vec3(1, 0, -3)));
    return 0.4 * smoothstep(-9.0, 0.0, clearance(from)) +
           dot(vec4(0.15), smoothstep(-12.0, 1.0, about));
}

// The share of the sun that the tops on the way to it leave.
float sunshine(vec3 from) {
    float share = 1.0, reach = 0.35;
    for (int i = 0; i < 12; i++) {
        share = min(share, 0.5 + clearance(from + SUN * reach) / (0.12 + 0.07 * reach));
        reach = reach * 1.35 + 0.45;
    }
    return smoothstep(0.0, 1.0, share);
}

vec3 blinn_phong(vec3 colour, vec3 to_light, vec3 to_eye) {
    float diffuse = max(dot(normal, to_light), 0.0);
    float specular = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 32.0);
    return diffuse * (colour + 0.06 * specular);
}

vec3 daylit(vec3 colour, vec3 to_eye, float open) {
    vec3 from = place + normal * vec3(0.5, 0.25, 0.5);
    float sun = shadows && dot(normal, SUN) > 0.0 ? sunshine(from) : 1.0;
    vec3 skylight = mix(vec3(0.20, 0.19, 0.17), vec3(0.36, 0.46, 0.66), 0.5 + 0.5 * normal.y);
    skylight *= 1.0 + 0.2 * normal.x;
    return colour * skylight * mix(0.05, 1.0, open * open) +
           2.3 * SUNLIGHT * sun * blinn_phong(colour, SUN, to_eye);
}

// Darkens the rim of each voxel's face, for as long as a pixel is much smaller than one.
float edge_shade(vec2 uv) {
    vec2 pixel = fwidth(uv), gap = 0.5 - abs(fract(uv) - 0.5);
    vec2 line = (1.0 - smoothstep(vec2(0.015), 0.03 + pixel, gap)) * (1.0 - smoothstep(0.05, 0.3, pixel));
    return 1.0 - 0.3 * max(line.x, line.y);
}

void main() {
    vec3 voxel = clamp(floor(place), first_voxel, last_voxel);
    vec3 to_eye = normalize(eye - place);
    float range = distance(eye, place);
    vec2 uv = face_position();

    vec3 surface = textures ? surface_colour(voxel, uv) : vec3(0.36, 0.35, 0.33);
    surface *= edges ? edge_shade(uv) : 1.0;
    float open = shadows ? openness(place + 0.5 * normal) : 1.0;
    vec3 colour = lighting ? daylit(surface, to_eye, open) : surface;
    if (lamp) {
        // By day a lamp hardly shows.
        float strength = (1.0 - 0.9 * open) * 2.4 / (1.0 + range * range / 70.0);
        colour += vec3(1.0, 0.76, 0.5) * strength * (0.25 * surface + blinn_phong(surface, to_eye, to_eye));
    }
    colour *= occlusion ? 1.0 - 0.68 * clamp(nook, 0.0, 1.0) : 1.0;
    if (fog) {
        float share = min(distance(eye.xz, place.xz) / fog_end, 1.0);
        float haze = mix(0.3 * share * share * open, 1.0, pow(smoothstep(0.45, 1.0, share), 2.0));
        colour = mix(colour, sky(-to_eye), haze);
    }
    result = for_screen(colour);
}
