// Chimes: a Sound pass plays an endless tune, and the image shows the same notes falling onto its bars.
// @mainimage format 1
// @mainimage title "Chimes"
// @mainimage pass "Sound" "sound.glsl"

#include "common.glsl"

const float TOP = -.02; // The top edge of the bars.

vec3 colorOf(int bar) {
    return pow(.55 + .45 * cos(3.6 + 1.9 * placeOf(bar) + vec3(0, 1.9, 3.6)), vec3(2));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2. * fragCoord - iResolution.xy) / iResolution.y;
    float pixel = 2. / iResolution.y, spread = .84 * iResolution.x / iResolution.y;
    int now = int(floor(iTime / BEAT));
    int nearest = clamp(int(round((p.x / spread + 1.) * .5 * float(BARS - 1))), 0, BARS - 1);

    vec3 color = mix(vec3(.012, .008, .025), vec3(.002, .004, .014), .5 + .5 * p.y);
    float energy = 0.;
    for (int beat = now - RINGING; beat <= now + 8; ++beat) {
        int bar = barOn(beat);
        if (bar < 0) continue;
        float age = iTime - BEAT * float(beat);
        vec2 q = p - vec2(spread * placeOf(bar), TOP);
        if (age < 0.) {
            // A drop that has yet to land, with a trail above it.
            q.y += .65 * age;
            q.y *= q.y > 0. ? .3 : 1.;
            color += (colorOf(bar) + .15) * .00022 / (dot(q, q) + .00008);
        } else {
            float wave = length(q) - .55 * age;
            color += colorOf(bar) * exp(-2.4 * age) * (.3 * exp(-90. * abs(wave)) + .012 / (dot(q, q) + .02));
            if (bar == nearest) energy += exp(-2.2 * age);
        }
    }

    float radius = .036 * spread, span = .74 - .028 * float(nearest);
    vec2 q = p - vec2(spread * placeOf(nearest) + .003 * energy * sin(70. * iTime), TOP - radius);
    q.y -= clamp(q.y, -span, 0.);
    float edge = length(q) - radius;
    float shine = .35 + .65 * exp(-7. * pow(abs(q.x / radius + .35), 2.));
    vec3 metal = shine * (colorOf(nearest) * (.1 + 2. * energy) + .02 + .25 * energy * energy);
    color = mix(metal, color, smoothstep(-pixel, pixel, edge));
    fragColor = vec4(pow(1. - exp(-1.4 * color), vec3(1. / 2.2)), 1);
}
