#version 300 es
// "Every input" by mainimage
// https://www.shadertoy.com/view/Stored
// Licence: MIT
// The Buffer A pass, ported by mainimage.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;

uniform vec3 iResolution;  // Width and height of the target in pixels, and 1
uniform sampler2D iChannel0;  // Buffer A: nearest, clamp
uniform sampler3D iChannel1;  // media/volume.bin: nearest, clamp
uniform sampler2D iChannel2;  // 256 key codes by 3 rows: held, just pressed, toggled

// ---- Common ----

const float STEP = .25;

// ---- Buffer A ----

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    fragColor = texture(iChannel1, vec3(uv, .75));
    fragColor.b = texture(iChannel0, uv).b + STEP + texelFetch(iChannel2, ivec2(65, 0), 0).x;
}

out vec4 outColor;

void main() {
    vec4 color = vec4(0, 0, 0, 1);
    mainImage(color, gl_FragCoord.xy);
    outColor = color;
}
