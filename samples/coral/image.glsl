// Coral: reaction and diffusion. Drag to clear a patch, and watch it grow back.
// @mainimage format 1
// @mainimage title "Coral"
// @mainimage pass "Buffer A" "spread.glsl"
// @mainimage pass "Buffer B" "grow.glsl"

#iChannel0 "file://grow.glsl"
#iChannel0::WrapMode "Clamp"
#include "common.glsl"

float heightAt(vec2 pixel) {
    vec4 here = texture(iChannel0, pixel / iResolution.xy);
    return .5 + .2 * here.x + .45 * here.y;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 e = vec2(stride(fragCoord, iResolution), 0), uv = fragCoord / iResolution.xy;
    float height = heightAt(fragCoord), ground = texture(iChannel0, uv).w;
    vec3 normal = normalize(vec3(heightAt(fragCoord - e.xy) - heightAt(fragCoord + e.xy),
                                 heightAt(fragCoord - e.yx) - heightAt(fragCoord + e.yx), .4));
    vec3 lamp = normalize(vec3(-.5 + .3 * sin(.4 * iTime), .6, .65));
    float shadow = smoothstep(.35, -.1, heightAt(fragCoord + 4. * e.x * lamp.xy) - height);

    vec3 flesh = mix(vec3(1., .36, .02), vec3(.7, .015, .07), smoothstep(-.45, .3, ground));
    flesh = mix(flesh, vec3(1., .75, .55), .25 * smoothstep(.8, 1.15, height));
    vec3 paint = mix(vec3(.0, .05, .09), flesh, smoothstep(.25, .5, height));
    vec3 color = paint * (vec3(.1, .16, .25) + 1.5 * shadow * max(dot(normal, lamp), 0.));
    color += .6 * shadow * height * pow(max(dot(normal, normalize(lamp + vec3(0, 0, 1))), 0.), 50.);
    color *= 1. - 1.3 * dot(uv - .5, uv - .5);
    fragColor = vec4(pow(1. - exp(-1.4 * color), vec3(1. / 2.2)), 1.);
}
