// Halo: an audio visualiser. The rays are the spectrum, from the bass at the bottom to the treble at
// the top, and the ring is the waveform. Give it --audio song.flac, --audio system or --audio mic.
// @mainimage format 1
// @mainimage title "Halo"
// @mainimage iChannel0 "Microphone"

const float PI = 3.14159265, RAYS = 56.;

// Row 0 of the texture spans 0 to 11 kHz evenly. The ear goes by octaves, so x does too.
float loudness(float x) {
    float level = textureLod(iChannel0, vec2(exp2(7.5 * (x - 1.) - .1), .25), 0.).r;
    return pow(level, 3.5 - 2. * x);
}

// Row 1 is the waveform, returned here from -1 to 1.
float wave(float x) {
    return 2. * textureLod(iChannel0, vec2(mix(.002, .998, x), .75), 0.).r - 1.;
}

vec3 hue(float x) {
    return pow(.55 + .45 * cos(4.4 * x + .1 * iTime + vec3(0, 4.4, 2.6)), vec3(2));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2. * fragCoord - iResolution.xy) / iResolution.y;
    float pixel = 2. / iResolution.y, radius = length(p);
    float around = atan(abs(p.x), -p.y) / PI;
    float bass = (loudness(.05) + loudness(.15) + loudness(.25)) / 3.;
    float rim = .36 + .07 * bass;

    vec3 color = vec3(.002, .003, .008) + hue(around) * (.03 + .2 * bass) * exp(-5. * abs(radius - rim)) * radius;

    float ray = (floor(around * RAYS) + .5) / RAYS, level = loudness(ray);
    float reach = .52 * level + .006 * (1. + sin(2. * iTime - 12. * ray));
    vec2 q = vec2((around - ray) * PI * radius, radius - rim - .05);
    float along = clamp(q.y, 0., reach), edge = length(q - vec2(0, along)) - .0065;
    color += hue(ray) * (.35 + 4. * along) * (1. - smoothstep(-pixel, pixel, edge));

    // The waveform is faded at its two ends, so that the ring closes.
    float turn = atan(p.x, p.y) / (2. * PI) + .5;
    float ring = radius - .8 * rim - .13 * wave(turn) * sqrt(abs(sin(PI * turn)));
    color += (hue(around) + .4) * .00004 / (ring * ring + .00002);

    fragColor = vec4(pow(1. - exp(-1.5 * color), vec3(1. / 2.2)), 1);
}
