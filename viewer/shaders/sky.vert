uniform vec3 right, up, ahead; // the first two reach the edges of the view
out vec3 direction;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    direction = ahead + corner.x * right + corner.y * up;
    gl_Position = vec4(corner, 0, 1);
}
