// Keywords and built-ins of desktop GLSL are free names in WebGL, and a local may shadow a built-in or a uniform.
#include "bars.glsl"

float fma(float a, float b, float c) { return 20.; }
float noise1(float x) { return 30.; }
float texture2D(float x) { return 40.; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float buffer = 1., shared = 2., precise = 3., packed = 4., row_major = 5.;
    float distance = distance(vec2(0), vec2(30, 40)), iTime = 60.f;
    fragColor = bar(0, buffer + shared + precise + packed + row_major);  // 15
    fragColor += bar(1, fma(1., 1., 1.));  // 20
    fragColor += bar(2, noise1(fragCoord.x));  // 30
    fragColor += bar(3, texture2D(1.));  // 40
    fragColor += bar(4, distance);  // 50
    fragColor += bar(5, iTime);  // 60
}
