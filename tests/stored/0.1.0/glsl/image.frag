#version 300 es
// "Every input" by mainimage
// https://www.shadertoy.com/view/Stored
// Licence: MIT
// The Image pass, ported by mainimage.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;

uniform vec3 iResolution;  // Width and height of the target in pixels, and 1
uniform sampler2D iChannel0;  // Buffer A: nearest, clamp
uniform sampler2D iChannel1;  // media/quarters.png: nearest, repeat, bottom row first
uniform samplerCube iChannel2;  // media/sky.png: nearest, clamp
uniform samplerCube iChannel3;  // Cube A: linear, clamp

// ---- Common ----

const float STEP = .25;

// ---- Image ----

// SPDX-License-Identifier: MIT
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy, cell = fract(uv * vec2(4, 1));
    vec3 ray = vec3(4. * cell - 2., 1);
    if (uv.x < .25) fragColor = texture(iChannel0, cell);
    else if (uv.x < .5) fragColor = texture(iChannel1, 2. * cell);
    else if (uv.x < .75) fragColor = texture(iChannel2, ray);
    else fragColor = texture(iChannel3, ray);
}

out vec4 outColor;

void main() {
    vec4 color = vec4(0, 0, 0, 1);
    mainImage(color, gl_FragCoord.xy);
    outColor = vec4(color.rgb, 1);
}
