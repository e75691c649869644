#version 300 es
// "Every input" by mainimage
// https://www.shadertoy.com/view/Stored
// Licence: MIT
// The Sound pass, ported by mainimage.

precision highp float;
precision highp int;

uniform float iSampleRate;  // 44100
uniform float iTimeOffset;  // That sample's time
uniform int iSampleOffset;  // The first sample of this block of 512 by 512; left and right go to x and y

// ---- Common ----

const float STEP = .25;

// ---- Sound ----

vec2 mainSound(int samp, float time) {
    return STEP * vec2(samp / 50 % 2, -(samp / 30 % 2));
}

out vec4 outColor;

void main() {
    vec4 color = vec4(0, 0, 0, 1);
    int index = 512 * int(gl_FragCoord.y) + int(gl_FragCoord.x);
    float seconds = iTimeOffset + float(index) / iSampleRate;
    color.xy = mainSound(iSampleOffset + index, seconds);
    outColor = color;
}
