// Chromium folds an undefined constant expression to 0. The same call at run time is left to the driver.
#include "bars.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = bar(0, 10. + sqrt(-1.));  // 10
    fragColor += bar(1, 10. + log(-1.));  // 10
    fragColor += bar(2, 10. + asin(2.));  // 10
    fragColor += bar(3, 10. + pow(-2., 2.));  // 10
    fragColor += bar(4, 10. + 64. * smoothstep(1., 0., .25));  // 10
    fragColor += bar(5, 10. + 10. * clamp(5., 2., 1.));  // 10
    fragColor += bar(6, float(10 + -7 % 3));  // 10
    fragColor += bar(7, float(5 / 0 - 2147483600));  // 47
    fragColor += bar(8, 10. + 64. * smoothstep(1., 0., .25 + iTime));  // 64: not a constant.
}
