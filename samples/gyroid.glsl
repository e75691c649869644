// Gyroid: ray marching, with soft shadows and ambient occlusion. Drag to walk around it.

const vec3 LAMP = normalize(vec3(-.7, .9, .45));
const float FLOOR = -1.02;

mat2 turn(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// Zero on a surface that divides space into two mazes; the sign says which maze p is in.
float gyroid(vec3 p) {
    p.xz *= turn(.15 * iTime);
    p = 6.5 * p + vec3(0, .3 * iTime, 0);
    return dot(sin(p), cos(p.yzx)) / 10.;
}

// A lower bound on the distance to the sculpture: a sheet around that surface, cut to a ball with round edges.
float sculpture(vec3 p) {
    float ball = length(p) - 1.;
    if (ball > .3) return ball;
    vec2 outside = vec2(ball, abs(gyroid(p)) - .026) + .022;
    return length(max(outside, 0.)) + min(max(outside.x, outside.y), 0.) - .022;
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(.001, -.001);
    return normalize(e.xyy * sculpture(p + e.xyy) + e.yxy * sculpture(p + e.yxy) +
                     e.yyx * sculpture(p + e.yyx) + e.xxx * sculpture(p + e.xxx));
}

// Soft shadows: a ray to the lamp that passes close by the sculpture sees only a part of the lamp.
float lamplight(vec3 p) {
    float light = 1., t = .02;
    for (int i = 0; i < 64 && t < 4. && light > 0.; i++) {
        float gap = sculpture(p + t * LAMP);
        light = min(light, .5 + 9. * gap / t);
        t += clamp(abs(gap), .012 + .008 * t, .3);
    }
    return smoothstep(0., 1., light);
}

// Ambient occlusion: less light reaches a point if there is something within a few steps of it.
float openness(vec3 p, vec3 normal) {
    float open = 0.;
    for (float t = .04; t < .2; t += .05) open += .25 * clamp(sculpture(p + t * normal) / t, 0., 1.);
    return open * (.08 + .92 * smoothstep(.45, 1.05, length(p)));
}

vec3 room(vec3 ray) {
    float window = pow(max(dot(ray, LAMP), 0.), 70.), strip = smoothstep(.7, 1., dot(ray, vec3(.8, .2, -.56)));
    return mix(vec3(.25, .2, .17), vec3(.4, .48, .6), .5 + .5 * ray.y) + vec3(60., 52., 42.) * window + 3. * strip;
}

vec3 glaze(vec3 p, vec3 ray) {
    vec3 normal = normalAt(p), mirrored = reflect(ray, normal);
    p -= sculpture(p) * normal;  // Refine the hit, since the point where marching stopped would show as rings.
    float open = openness(p, normal), lit = lamplight(p + .01 * normal);
    vec3 paint = gyroid(p) > 0. ? vec3(.75, .075, .015) : vec3(.005, .2, .27);
    paint = mix(paint, vec3(.85, .8, .7), smoothstep(.982, .987, length(p)));
    vec3 light = vec3(2.2, 1.9, 1.5) * max(dot(normal, LAMP), 0.) * lit
               + vec3(.6, .65, .75) * open * (.8 + .3 * normal.y);
    float fresnel = .04 + .96 * pow(clamp(1. + dot(normal, ray), 0., 1.), 5.);
    return paint * light + fresnel * room(mirrored) * open * (.25 + .75 * lit);
}

vec3 backdrop(vec3 eye, vec3 ray) {
    vec3 wall = vec3(.006, .01, .018);
    if (ray.y >= 0.) return wall;
    vec3 p = eye + ray * (FLOOR - eye.y) / ray.y;
    float pool = exp(-.16 * dot(p.xz, p.xz)), open = 1. - .95 * pow(length(p), -3.);
    if (pool < .001) return wall;
    return (wall + pool * (vec3(.03, .045, .07) + vec3(.4, .29, .18) * lamplight(p))) * open;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec2 view = iMouse.x > 0. ? vec2(6.28, -1.1) * (iMouse.xy / iResolution.xy - vec2(.5, 1)) : vec2(0, .38);
    vec3 eye = vec3(.25, -.1, 4.4), ray = normalize(vec3(uv, -3.3));
    eye.yz *= turn(view.y), ray.yz *= turn(view.y);
    eye.xz *= turn(view.x), ray.xz *= turn(view.x);

    // Step by the distance to the nearest surface, which can never step through one.
    float t = 3.2, closest = 1., edge = 0.;
    for (int i = 0; i < 96 && t < 5.6 && closest > .1; i++) {
        float gap = sculpture(eye + t * ray), pixels = gap / t * 1.65 * iResolution.y;
        if (pixels < closest) closest = pixels, edge = t;
        t += gap;
    }
    // A ray that misses by less than a pixel gets a share of the sculpture, which smooths the outline.
    vec3 color = closest > .1 ? backdrop(eye, ray) : vec3(0);
    if (closest < 1.) color = mix(glaze(eye + edge * ray, ray), color, smoothstep(.1, 1., closest));
    fragColor = vec4(pow(1. - exp(-1.3 * color), vec3(1. / 2.2)), 1.);
}
