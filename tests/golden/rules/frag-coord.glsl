// fragCoord is gl_FragCoord.xy, at pixel centres. The origin is bottom left, where the image is darkest.
#include "bars.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = bar(0, 100. * fract(fragCoord.x));  // 50
    fragColor += bar(1, 100. * fract(fragCoord.y));  // 50
    fragColor += bar(2, 100. * gl_FragCoord.z);  // 50
    fragColor += bar(3, 100. * gl_FragCoord.w);  // 100
    fragColor += bar(4, 10. + 100. * distance(fragCoord, gl_FragCoord.xy));  // 10
    if (fragCoord.y < 32.) fragColor = vec4(fragCoord / vec2(128, 32), 0, 1);
}
