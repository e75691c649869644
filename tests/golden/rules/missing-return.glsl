// In WebGL a function that runs off its end returns 0, and not another path's value.
#include "bars.glsl"

float fiftyIfNegative(float x) { if (x < 0.) return 50.; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = bar(0, 10. + fiftyIfNegative(fragCoord.x));  // 10
    fragColor += bar(1, 10. + fiftyIfNegative(-fragCoord.x));  // 60
}
