// An unbound channel samples as (0, 0, 0, 1). It is one texel in size, and its iChannelResolution is 0.
#include "bars.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = bar(0, 10. + 50. * length(texture(iChannel0, vec2(.5)).rgb));  // 10
    fragColor += bar(1, 50. * texture(iChannel0, vec2(.5)).a);  // 50
    fragColor += bar(2, 10. * float(textureSize(iChannel0, 0).x));  // 10
    fragColor += bar(3, 10. + 50. * length(iChannelResolution[0]));  // 10
}
