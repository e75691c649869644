#include <waves>
varying vec2 vUv;
void main() { gl_FragColor = vec4(wave(vUv.x), wave(vUv.y), .5, 1); }
