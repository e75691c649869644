// The uniforms in the fourth frame at 20 frames a second, 62 s into 4 March 2020.
#include "bars.glsl"

uniform float ownUniform;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = bar(0, iResolution.x - 28.);  // 100
    fragColor += bar(1, iResolution.y);  // 64
    fragColor += bar(2, 10. * iResolution.z);  // 10
    fragColor += bar(3, 100. * iTime);  // 15
    fragColor += bar(4, 1000. * iTimeDelta);  // 50
    fragColor += bar(5, 10. * float(iFrame));  // 30
    fragColor += bar(6, iFrameRate);  // 20
    fragColor += bar(7, iDate.x - 2000.);  // 20
    fragColor += bar(8, 10. * iDate.y);  // 20: months count from 0.
    fragColor += bar(9, 10. * iDate.z);  // 40: days count from 1.
    fragColor += bar(10, 100. * (iDate.w - 62.));  // 15
    fragColor += bar(11, iSampleRate - 44000.);  // 100
    fragColor += bar(12, 10. * float(HW_PERFORMANCE));  // 10
    fragColor += bar(13, 10. + ownUniform);  // 10: an extra uniform is 0.
}
