#version 300 es
// "Every input" by mainimage
// https://www.shadertoy.com/view/Stored
// Licence: MIT
// The Cube A pass, ported by mainimage.

precision highp float;
precision highp int;

uniform int iFace;  // 0 to 5 for +X, -X, +Y, -Y, +Z, -Z, each of 1024 by 1024 pixels
uniform vec3 iRayOrigin;  // 0

// ---- Common ----

const float STEP = .25;

// ---- Cube A ----

void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir) {
    fragColor = vec4(.5 + .5 * rayDir, 1);
}

out vec4 outColor;

void main() {
    vec4 color = vec4(0, 0, 0, 1);
    vec2 st = gl_FragCoord.xy / 512. - 1.;
    float side = iFace % 2 == 0 ? 1. : -1.;
    vec3 ray = iFace < 2 ? vec3(side, -st.y, -side * st.x)
                      : iFace < 4 ? vec3(st.x, side, side * st.y) : vec3(side * st.x, -st.y, side);
    mainCubemap(color, gl_FragCoord.xy, iRayOrigin, normalize(ray));
    outColor = color;
}
