#version 300 es
// p5.js gives a rectangle's corners from 0 to 1. This spreads them over the canvas.
in vec3 aPosition;

void main() {
    gl_Position = vec4(2.0 * aPosition.xy - 1.0, 0, 1);
}
