// Comments and #if 0 may hold any text, and a backslash continues even a // comment.
#include "bars.glsl"

#if 0
It's "prose", for 5 $ or 5 €.
#endif

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float value = 10.;  // Grüße, "$" \
    value = 50.;
    fragColor = bar(0, value);  // 10
}
