// The fluid carries the ink, which has a value for every pixel so that its threads stay fine.

#iChannel0 "file://velocity.glsl"
#iChannel0::WrapMode "Clamp"
#iChannel1 "self"
#iChannel1::WrapMode "Clamp"
#include "common.glsl"

vec3 inkOf(float hue) {
    return pow(.5 + .5 * cos(6.2832 * hue + vec3(0, 1.5, 2.7)), vec3(2.2));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 grid = gridOf(iResolution), uv = fragCoord / iResolution.xy;
    vec2 at = (fragCoord - .5 * iResolution.xy) / iResolution.y;
    vec3 ink = .997 * texture(iChannel1, uv - cellAt(iChannel0, uv * grid, iResolution).xy / grid).rgb;

    if (iFrame == 0) {  // Bands of ink, which the first eddies fold at once.
        float band = 5. * at.y + 1.5 * at.x + 2.5 * eddies(.7 * at + 3.);
        ink = inkOf(.13 * band + .6) * smoothstep(-.3, .9, sin(6.2832 * band));
    }
    for (float i = 0.; i < 3.; i++) {
        float pulse = .5 + .5 * sin(.3 * float(iFrame) + 2. * i);
        ink = mix(ink, 2.2 * pulse * inkOf(i / 3. + float(iFrame) / 1500.), .5 * blob(at - spoon(i, iFrame), .028));
    }
    if (iMouse.z > 0.) ink = mix(ink, 2. * inkOf(.3 * iTime) + .2, blob(fragCoord - iMouse.xy, .025 * iResolution.y));
    fragColor = vec4(ink, 1);
}
