// Julia: the points that stay bounded while z becomes z * z + c again and again. Drag to choose c.

vec2 times(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// The finest sets lie just outside the Mandelbrot set's main cardioid, whose edge is w / 2 - w * w / 4.
vec2 nearTheEdge(float angle, float radius) {
    vec2 w = radius * vec2(cos(angle), sin(angle));
    return .5 * w - .25 * times(w, w);
}

vec3 julia(vec2 z, vec2 c, float pixel) {
    vec2 slope = vec2(1, 0);  // The derivative of z with respect to the starting point.
    float steps = 0., stripes = 0., lastStripe = 0., nearest = 9.;
    for (; steps < 200. && dot(z, z) < 1e4; steps++) {
        slope = 2. * times(z, slope);
        z = times(z, z) + c;
        lastStripe = z.x * z.y / (dot(z, z) + 1e-9);
        stripes = mix(stripes, lastStripe, .12);
        nearest = min(nearest, length(z - vec2(.08, .2)));
    }
    vec3 gold = vec3(1., .62, .2);
    // An orbit trap: a point of the set glows if its orbit came close to one chosen spot.
    if (dot(z, z) < 1e4) {
        return vec3(.02, .001, .015) + vec3(1.5, .04, .15) * exp(-20. * nearest) + 2. * gold * exp(-35. * nearest);
    }

    // The overshoot of the last iteration gives a smooth iteration count.
    float overshoot = log2(log(dot(z, z)) / log(1e4));
    float depth = log2(max(steps - overshoot, 1.));
    stripes = mix(stripes, (stripes - .12 * lastStripe) / .88, overshoot);
    float toSet = .5 * length(z) * log(dot(z, z)) / (length(slope) + 1e-9);

    vec3 color = mix(vec3(.002, .004, .02), vec3(.0, .07, .16), smoothstep(1., 4.2, depth));
    color = mix(color, vec3(.55, .03, .12), smoothstep(4.2, 5.8, depth));
    color = mix(color, gold, smoothstep(5.4, 7.4, depth));
    color *= exp(5. * stripes);
    return color + .7 * gold * exp(-9. * toSet / pixel) + .25 * color * exp(-60. * toSet);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 c = nearTheEdge(2.72 + .2 * sin(.09 * iTime), 1.035 + .008 * sin(.23 * iTime));
    if (iMouse.x > 0.) c = nearTheEdge(6.2832 * iMouse.x / iResolution.x, .98 + .15 * iMouse.y / iResolution.y);

    float pixel = 1.95 / iResolution.y;
    vec3 color = vec3(0);
    for (int i = 0; i < 2; i++) {  // Two samples a pixel smooth the edges.
        vec2 z = pixel * (fragCoord + .5 * float(i) - .25 - .5 * iResolution.xy);
        color += .5 * (1. - exp(-1.4 * julia(times(z, vec2(.995, -.1)), c, pixel)));
    }
    fragColor = vec4(pow(color, vec3(1. / 2.2)), 1.);
}
