// Ink: a fluid in three buffers that share a Common. Drag to stir it.
// @mainimage format 1
// @mainimage title "Ink"
// @mainimage pass "Buffer A" "velocity.glsl"
// @mainimage pass "Buffer B" "pressure.glsl"
// @mainimage pass "Buffer C" "dye.glsl"

#iChannel0 "file://dye.glsl"
#iChannel0::WrapMode "Clamp"
#include "common.glsl"

float thickness(vec2 uv) {
    return sqrt(dot(texture(iChannel0, uv).rgb, vec3(1)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy, e = vec2(.003 * iResolution.y / iResolution.x, .003);
    // Light it as if thick ink stood higher.
    vec3 normal = normalize(vec3(thickness(uv - vec2(e.x, 0)) - thickness(uv + vec2(e.x, 0)),
                                 thickness(uv - vec2(0, e.y)) - thickness(uv + vec2(0, e.y)), .35));
    float shade = max(dot(normal, normalize(vec3(-.5, .6, .7))), 0.);
    vec3 color = vec3(.002, .003, .012) + texture(iChannel0, uv).rgb * (.2 + 1.5 * shade * shade);
    color += .35 * thickness(uv) * pow(shade, 30.);
    fragColor = vec4(pow(1. - exp(-1.6 * color), vec3(.6)), 1.);
}
