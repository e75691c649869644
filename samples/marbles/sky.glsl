// Paints the sky into Cube A. It does not depend on the time, so mainimage has to draw it only once.

// Integer arithmetic gives the same numbers on every GPU, which fract(sin(...)) does not.
float hash(vec2 p) {
    uvec2 q = uvec2(ivec2(p) + 32768);
    uint n = q.x * 2654435761u ^ q.y * 2246822519u;
    n = (n ^ n >> 15) * 3266489917u;
    n = (n ^ n >> 13) * 668265263u;
    return float(n >> 8) / 16777216.;
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0., 1., fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.), f.x), f.y);
}

float clouds(vec2 p) {
    float sum = 0.;
    for (float weight = .5; weight > .02; weight *= .5) {
        sum += weight * noise(p);
        p = mat2(1.7, 1.2, -1.2, 1.7) * p + 5.;
    }
    return sum;
}

const vec3 SUN = normalize(vec3(-.42, .07, -1.));

void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir) {
    float up = max(rayDir.y, 0.), toSun = .5 + .5 * dot(rayDir, SUN);
    vec3 low = mix(vec3(1., .62, .66), vec3(1.5, .55, .16), toSun * toSun * toSun);
    vec3 high = mix(vec3(.3, .45, .8), vec3(.02, .1, .33), toSun);
    vec3 color = mix(high, low, exp(-6. * up)) + vec3(2., .9, .25) * pow(toSun, 260.);
    color += vec3(40., 24., 9.) * smoothstep(.99988, .99994, toSun);

    if (up > 0.) {
        vec2 p = 1.5 * rayDir.xz / (up + .1);
        float density = clouds(p);
        // A cloud is bright on the side where it thins out towards the sun.
        float lit = clamp(.35 + 4. * (density - clouds(p + .22 * SUN.xz)), 0., 1.);
        vec3 cloud = mix(vec3(.09, .07, .17), 1.1 * low + vec3(.3, .15, .1), lit * lit);
        color = mix(color, cloud, smoothstep(.45, .62, density) * smoothstep(.01, .14, up));
    }
    fragColor = vec4(color, 1);
}
