// Dunes: a ray-marched height field at sunset. Drag to look around.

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

// Sharp crests with wide hollows between them, bent by slow waves.
float height(vec2 p) {
    float across = .30 * p.x + .22 * p.y + 1.1 * sin(.21 * p.y - .07 * p.x) + .45 * sin(.43 * p.y + .3 * p.x);
    float wave = sin(across), crest = 1. - sqrt(wave * wave + .002);
    return crest * (1.5 + .8 * sin(.13 * p.x + 1.) * cos(.17 * p.y)) + .7 * sin(.09 * p.x + .11 * p.y);
}

float ripples(vec2 p) {
    return sin(9. * p.x + 19. * p.y + 9. * noise(.8 * p) + 2. * noise(3. * p)) * noise(.25 * p);
}

const vec3 SUN = normalize(vec3(-.55, .16, 1.));

vec3 sky(vec3 ray) {
    float up = max(ray.y, 0.), toSun = max(dot(ray, SUN), 0.);
    vec3 color = mix(vec3(1., .42, .2), vec3(.28, .16, .36), smoothstep(0., .2, up));
    color = mix(color, vec3(.02, .05, .18), smoothstep(.05, .5, up));
    return color + vec3(1., .42, .1) * (.5 * pow(toSun, 10.) + pow(toSun, 160.));
}

// Marches towards the sun. The closer the sand comes to that ray, the deeper the soft shadow.
float sunlight(vec3 p) {
    float light = 1., t = .1;
    for (int i = 0; i < 40 && t < 20. && light > 0.; i++) {
        vec3 q = p + t * SUN;
        float gap = q.y - height(q.xz);
        light = min(light, .5 + 9. * gap / t);
        t += max(.7 * abs(gap), .05 + .025 * t);
    }
    return smoothstep(0., 1., light);
}

vec3 sand(vec3 eye, vec3 ray, float t) {
    vec3 p = eye + t * ray;
    p.y = height(p.xz);
    vec2 e = vec2(.01 + .002 * t, 0.);
    float fine = .016 * exp(-.1 * t), here = p.y + fine * ripples(p.xz);
    vec3 normal = normalize(vec3(here - height(p.xz + e.xy) - fine * ripples(p.xz + e.xy), e.x,
                                 here - height(p.xz + e.yx) - fine * ripples(p.xz + e.yx)));
    float facing = dot(normal, SUN);
    vec3 light = vec3(.08, .075, .21) * (.6 + .5 * normal.y + .5 * normal.z);
    if (facing > 0.) light += vec3(4.2, 1.9, .75) * facing * sunlight(p);
    return mix(sky(normalize(vec3(ray.x, 0., ray.z))), vec3(.8, .52, .32) * light, exp(-t * t / 5500.));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    float turn = iMouse.x > 0. ? 3. * (iMouse.x / iResolution.x - .5) : -.15;
    vec3 eye = vec3(3. * sin(.05 * iTime), 5.2, .9 * iTime);
    vec3 ray = normalize(vec3(uv.x, uv.y - .38, 1.9));
    ray.xz *= mat2(cos(turn), sin(turn), -sin(turn), cos(turn));

    // A ray that only just clears a crest shares its pixel with that crest, which smooths the edge.
    const float FAR = 170.;
    float t = ray.y < 0. ? 2. : FAR, last = FAR, closest = 1., crest = 0.;
    for (int i = 0; i < 200 && t < FAR; i++) {
        vec3 p = eye + t * ray;
        float gap = p.y - height(p.xz), pixels = gap / t * .7 * iResolution.y;
        if (pixels < .02) break;
        if (pixels > last && last < closest) {
            closest = last;
            crest = t - gap;
        }
        last = pixels;
        t += .9 * gap + .0005 * t;
    }

    vec3 color = t < FAR ? sand(eye, ray, t)
                         : sky(ray) + vec3(6., 4., 2.) * smoothstep(.9994, .9997, dot(ray, SUN));
    if (closest < 1.) color = mix(sand(eye, ray, crest), color, closest);
    // Dithering hides 8-bit banding in the sky.
    fragColor = vec4(pow(1. - exp(-1.5 * color), vec3(.6)) + (hash(fragCoord) - .5) / 255., 1.);
}
