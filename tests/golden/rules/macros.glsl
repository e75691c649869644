// A macro may redefine a uniform or produce the entry point, and cannot reach Shadertoy's own main().
#include "bars.glsl"

#define iTime (iTime * 3.)
#define color (
#define ENTRY(name) void name(out vec4 fragColor, in vec2 fragCoord)
#ifdef GL_ES
#define ES 10.
#endif

ENTRY(mainImage) {
    fragColor = bar(0, 100. * iTime);  // 30: three times 0.1 s.
    fragColor += bar(1, float(__VERSION__ - 200));  // 100
    fragColor += bar(2, ES);  // 10
}
