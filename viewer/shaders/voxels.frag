uniform sampler2DArray materials;
uniform float fog_end;
uniform bool lighting, fog, occlusion, edges, textures, lamp;
in vec3 place;
in float nook;
flat in vec3 normal, first_voxel, last_voxel;
out vec4 result;

const float GRASS = 0.0, DIRT = 1.0, STONE = 2.0, BEDROCK = 3.0;
const vec3 LAMPLIGHT = vec3(1.0, 0.64, 0.3);

// The clearances of four places a few columns away.
vec4 clearances_about(vec3 from) {
    return vec4(clearance(from + vec3(3, 0, 1)), clearance(from + vec3(-1, 0, 3)),
                clearance(from + vec3(-3, 0, -1)), clearance(from + vec3(1, 0, -3)));
}

// Where on a face this is, in voxels. Images stand upright on walls, and are not mirrored.
vec2 face_position() {
    return normal.y != 0.0 ? place.xz : vec2(normal.z * place.x - normal.x * place.z, -place.y);
}

float find_material(vec3 voxel, vec2 uv, float luck) {
    vec3 lid = voxel + vec3(0.5, 1, 0.5);
    float depth = round(-clearance(lid));
    // The floor of a pit lies open to the sky, but is rock all the same.
    bool sunken = dot(vec4(0.25), clearances_about(lid)) < -1.0 - depth - luck;
    if (sunken || depth > 1.5 + 2.0 * luck) {
        return home.y + voxel.y < 10.0 + 5.0 * luck ? BEDROCK : STONE;
    }
    if (depth > 0.0 || normal.y < 0.0) {
        return DIRT;
    }
    // Grass hangs over the top of a wall in a ragged fringe.
    float fringe = 0.35 + 0.25 * chance(home + voxel + vec3(0, 99.0 + floor(fract(uv.x) * 8.0), 0));
    return normal.y > 0.0 || lid.y - place.y < fringe ? GRASS : DIRT;
}

vec3 surface_colour(vec3 voxel, vec2 uv) {
    vec3 at = home + voxel;
    float luck = chance(at), material = find_material(voxel, uv, luck);
    vec3 colour = pow(texture(materials, vec3(uv, material)).rgb, vec3(2.2));
    if (material == GRASS) {
        float dryness = smoothstep(34.0, 66.0, at.y + 14.0 * mottle(at.xz / 16.0, 128.0));
        colour *= mix(vec3(0.45, 0.72, 0.8), vec3(1.6, 1.1, 0.9), dryness);
    } else if (material == STONE) {
        colour *= 1.0 + sin(0.9 * at.y) * vec3(0.2, 0.12, 0.02);
    }
    return colour * (0.9 + 0.2 * luck);
}

// The share of the sky that a place sees, going by the tops about it.
float openness(vec3 from) {
    return 0.4 * smoothstep(-9.0, 0.0, clearance(from)) +
           dot(vec4(0.15), smoothstep(-12.0, 1.0, clearances_about(from)));
}

// The share of the sun that the tops on the way to it leave. The nearest columns are each looked
// at, which gives sharp shadows. Beyond them a few samples give soft ones.
float sunshine(vec3 from) {
    vec2 column = floor(from.xz), heading = sign(SUN.xz);
    vec2 crossings = (column + max(heading, 0.0) - from.xz) / SUN.xz;
    float share = 1.0, reach = 0.0;
    for (int i = 0; i < 7; i++) {
        vec3 middle = vec3(column.x + 0.5, from.y + SUN.y * reach, column.y + 0.5);
        share = min(share, 1.0 + clearance(middle) / (0.03 + 0.04 * reach));
        reach = min(crossings.x, crossings.y);
        vec2 crossed = vec2(equal(crossings, vec2(reach)));
        column += crossed * heading;
        crossings += crossed / abs(SUN.xz);
    }
    for (reach = 5.5; reach < 50.0; reach *= 1.36) {
        share = min(share, 0.7 + clearance(from + SUN * reach) / (0.09 * reach));
    }
    return smoothstep(0.0, 1.0, share);
}

vec3 blinn_phong(vec3 colour, vec3 to_light, vec3 to_eye) {
    float diffuse = max(dot(normal, to_light), 0.0);
    float specular = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 32.0);
    return diffuse * (colour + 0.06 * specular);
}

vec3 daylit(vec3 colour, vec3 voxel, vec3 to_eye, float open) {
    vec3 from = clamp(place, voxel + 0.01, voxel + 0.99) + 0.03 * normal;
    float sun = shadows && dot(normal, SUN) > 0.0 ? sunshine(from) : 1.0;
    vec3 skylight = mix(vec3(0.40, 0.35, 0.28), vec3(0.44, 0.58, 0.86), 0.5 + 0.5 * normal.y);
    skylight *= 1.0 + 0.2 * normal.x;
    return colour * skylight * mix(0.05, 1.0, open * open) +
           2.5 * SUNLIGHT * sun * blinn_phong(colour, SUN, to_eye);
}

// Darkens the rim of each voxel's face, for as long as a pixel is much smaller than one.
float edge_shade(vec2 uv) {
    vec2 pixel = fwidth(uv), gap = 0.5 - abs(fract(uv) - 0.5);
    vec2 line = 1.0 - smoothstep(vec2(0.015), 0.03 + pixel, gap);
    line *= 1.0 - smoothstep(0.05, 0.3, pixel);
    return 1.0 - 0.26 * max(line.x, line.y);
}

void main() {
    vec3 voxel = clamp(floor(place), first_voxel, last_voxel);
    vec3 to_eye = normalize(eye - place);
    float range = distance(eye, place);
    vec2 uv = face_position();

    vec3 surface = textures ? surface_colour(voxel, uv) : vec3(0.36, 0.35, 0.33);
    surface *= edges ? edge_shade(uv) : 1.0;
    float open = shadows ? openness(place + 0.5 * normal) : 1.0;
    vec3 colour = lighting ? daylit(surface, voxel, to_eye, open) : surface;
    if (lamp) {
        // By day a lamp hardly shows.
        float strength = (1.0 - 0.9 * open) * 3.4 / (1.0 + range * range / 40.0);
        colour += LAMPLIGHT * strength * (0.25 * surface + blinn_phong(surface, to_eye, to_eye));
    }
    colour *= occlusion ? 1.0 - 0.68 * clamp(nook, 0.0, 1.0) : 1.0;
    if (fog) {
        float share = min(distance(eye.xz, place.xz) / fog_end, 1.0);
        float haze = mix(0.25 * share * share * open, 1.0, pow(smoothstep(0.55, 1.0, share), 2.0));
        colour = mix(colour, sky(-to_eye, smoothstep(0.7, 1.0, haze)), haze);
    }
    result = for_screen(colour);
}
