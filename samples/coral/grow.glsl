// Blurs from bottom to top, and then reacts. As Turing saw, a pattern appears where a substance helps itself
// nearby and hinders itself further off. x is the substance, from -1 to 1; y and z are its two blurs.

#iChannel0 "self"
#iChannel0::WrapMode "Clamp"
#iChannel1 "file://spread.glsl"
#iChannel1::WrapMode "Clamp"
#include "common.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 along = vec2(0, stride(fragCoord, iResolution)), sum = vec2(0), weight = vec2(0);
    for (float tap = -REACH; tap <= REACH; tap++) {
        sum += bells(tap) * texture(iChannel1, (fragCoord + tap * along) / iResolution.xy).xy;
        weight += bells(tap);
    }
    vec2 blurs = sum / weight, at = fragCoord / iResolution.y;

    // Rich ground grows walls and poor ground dots. The ground drifts, so the pattern never rests.
    float ground = 1.3 * noise(2.2 * at + .05 * iTime) - .65;
    float wanted = tanh(4.2 * (blurs.x - blurs.y) + .6 * blurs.x + .55 * ground);
    float substance = mix(texture(iChannel0, fragCoord / iResolution.xy).x, wanted, .45);

    if (iFrame == 0) substance = 2. * noise(35. * at) - 1.;
    if (iMouse.z > 0.) substance = mix(-1., substance, smoothstep(.06, .1, distance(at, iMouse.xy / iResolution.y)));
    fragColor = vec4(substance, blurs, ground);
}
