in vec3 direction;
out vec4 result;

void main() {
    result = for_screen(sky(normalize(direction), 1.0));
}
