// The fluid carries the ink, which has a value for every pixel so that its threads stay fine.

#iChannel0 "file://velocity.glsl"
#iChannel0::WrapMode "Clamp"
#iChannel1 "self"
#iChannel1::WrapMode "Clamp"
#include "common.glsl"

vec3 inkOf(float hue) {
    const vec3 INKS[4] = vec3[](vec3(.01, .1, .9), vec3(.02, .75, .8), vec3(1.3, .55, .05), vec3(1., .02, .2));
    float at = 4. * fract(hue);
    return mix(INKS[int(at) % 4], INKS[int(at + 1.) % 4], smoothstep(.2, .8, fract(at)));
}

// Bilinear filtering blurs a little in every frame. An unsharp mask undoes that.
vec3 inkAt(vec2 uv) {
    vec2 e = 1. / iResolution.xy, between = fract(uv * iResolution.xy - .5), blur = .45 * between * (1. - between);
    vec3 here = texture(iChannel1, uv).rgb;
    vec3 left = texture(iChannel1, uv - vec2(e.x, 0)).rgb, right = texture(iChannel1, uv + vec2(e.x, 0)).rgb;
    vec3 below = texture(iChannel1, uv - vec2(0, e.y)).rgb, above = texture(iChannel1, uv + vec2(0, e.y)).rgb;
    return max(here + blur.x * (2. * here - left - right) + blur.y * (2. * here - below - above), 0.);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 grid = gridOf(iResolution), uv = fragCoord / iResolution.xy;
    vec2 at = (fragCoord - .5 * iResolution.xy) / iResolution.y;
    vec3 ink = .996 * inkAt(uv - cellAt(iChannel0, mix(vec2(2), grid - 2., uv), iResolution).xy / grid);

    // Bands of ink lie everywhere at first. Later they well up in patches that wander.
    float seconds = float(iFrame) / 60., band = 7. * at.y + 2. * at.x + 2.5 * eddies(.7 * at + 3.);
    float welling = smoothstep(.62, .9, noise(2.6 * at + vec2(.9, .5) * seconds));
    vec3 fresh = 1.3 * inkOf(.07 * band + .02 * seconds + .55) * smoothstep(.1, .7, sin(6.2832 * band));
    ink = mix(ink, fresh, iFrame == 0 ? 1. : .12 * welling);

    float toMouse = distance(fragCoord, iMouse.xy) / iResolution.y;
    if (iMouse.z > 0.) ink = mix(2. * inkOf(.3 * iTime) + .3, ink, smoothstep(.01, .03, toMouse));
    fragColor = vec4(ink, 1);
}
