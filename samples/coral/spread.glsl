// The first half of the diffusion: two blurs from left to right, a narrow one in x and a wide one in y.

#iChannel0 "file://grow.glsl"
#iChannel0::WrapMode "Clamp"
#include "common.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 along = vec2(stride(fragCoord, iResolution), 0), sum = vec2(0), weight = vec2(0);
    for (float tap = -REACH; tap <= REACH; tap++) {
        sum += bells(tap) * texture(iChannel0, (fragCoord + tap * along) / iResolution.xy).x;
        weight += bells(tap);
    }
    fragColor = vec4(sum / weight, 0, 0);
}
