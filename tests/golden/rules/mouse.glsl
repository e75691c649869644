// iMouse during a drag from (10, 5) to (30, 20), in pixels from the bottom left.
#include "bars.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = bar(0, iMouse.x);  // 30
    fragColor += bar(1, iMouse.y);  // 20
    fragColor += bar(2, iMouse.z);  // 10
    fragColor += bar(3, -iMouse.w);  // 5
}
