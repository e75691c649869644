// Marbles: glass, chrome and gold on wet sand, lit by nothing but the sky in Cube A. Drag to walk around them.
// @mainimage format 1
// @mainimage title "Marbles"
// @mainimage pass "Cube A" "sky.glsl"
// @mainimage iChannel0 "Cube A"
// @mainimage iChannel0::MinFilter "LinearMipMapLinear"

const int GLASS = 0, CHROME = 1, GOLD = 2, GROUND = 3, SKY = 4;
const vec4 BALLS[3] = vec4[](vec4(0, 1, 0, 1), vec4(2.05, .7, -.3, .7), vec4(-1.6, .5, .75, .5));  // Centre, radius.

// The smaller mipmaps are a blurred sky, which is what a rough surface mirrors.
vec3 sky(vec3 ray, float blur) {
    return textureLod(iChannel0, ray, blur).rgb;
}

// Finds the nearest hit and its distance.
int trace(vec3 from, vec3 ray, out float t) {
    int thing = ray.y < 0. ? GROUND : SKY;
    t = ray.y < 0. ? -from.y / ray.y : 1e9;
    for (int i = 0; i < 3; i++) {
        vec3 offset = BALLS[i].xyz - from;
        float middle = dot(offset, ray), inside = BALLS[i].w * BALLS[i].w - dot(offset, offset) + middle * middle;
        if (inside > 0. && middle > 0. && middle - sqrt(inside) < t) thing = i, t = middle - sqrt(inside);
    }
    return thing;
}

float fresnel(vec3 ray, vec3 normal) {
    return pow(clamp(1. + dot(ray, normal), 0., 1.), 5.);
}

vec3 colorOf(vec3 from, vec3 ray) {
    vec3 color = vec3(0), tint = vec3(1);
    float blur = 0., t;
    for (int bounce = 0; bounce < 5; bounce++) {
        int thing = trace(from, ray, t);
        if (thing == SKY) break;
        from += t * ray;
        if (thing == GROUND) {
            vec2 waves = sin(from.xz * mat2(3, 4, -2, 7) + 2. * sin(from.zx * 1.3) + iTime);
            float radius = length(from.xz);
            waves += 2. * from.xz / radius * sin(9. * radius - 2. * iTime) * exp(-.5 * radius);
            vec3 normal = normalize(vec3(.007 * waves * exp(-.06 * t), 1).xzy);
            float open = 1.;
            for (int i = 0; i < 3; i++) open *= 1. - pow(BALLS[i].w / distance(from, BALLS[i].xyz), 3.);
            float mirrored = .28 + .72 * fresnel(ray, normal);
            color += tint * (1. - mirrored) * open * vec3(.16, .13, .11) * sky(normal, 9.);
            tint *= mirrored;
            ray = reflect(ray, normal);
            ray.y = abs(ray.y);
            blur += 1.;
            continue;
        }
        vec3 normal = normalize(from - BALLS[thing].xyz);
        float edge = fresnel(ray, normal);
        if (thing == GLASS) {  // Refract on the way in, cross the ball, and refract on the way out.
            color += tint * (.05 + .95 * edge) * sky(reflect(ray, normal), 1.);
            tint *= .95 * (1. - edge) * vec3(.82, .97, .98);
            ray = refract(ray, normal, 1. / 1.5);
            from -= 2. * dot(ray, normal) * BALLS[thing].w * ray;
            ray = normalize(refract(ray, normalize(BALLS[thing].xyz - from), 1.4999));
        } else {
            tint *= mix(thing == GOLD ? vec3(1., .6, .14) : vec3(.85), vec3(1), edge);
            ray = reflect(ray, normal);
        }
        blur = max(blur, thing == GOLD ? 5. : 2.);
    }
    return color + tint * sky(ray, blur);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float angle = iMouse.x > 0. ? 6.28 * (.5 - iMouse.x / iResolution.x) : .3 * sin(.15 * iTime);
    vec3 eye = vec3(5.6 * sin(angle), iMouse.x > 0. ? 3. - 2.7 * iMouse.y / iResolution.y : .9, 5.6 * cos(angle));
    vec3 ahead = normalize(vec3(.2, .85, 0) - eye), right = normalize(cross(ahead, vec3(0, 1, 0)));
    mat3 camera = mat3(right, cross(right, ahead), ahead);

    vec3 color = vec3(0);
    for (int i = 0; i < 3; i++) {  // Three rays a pixel smooth the edges.
        vec2 uv = (2. * (fragCoord + (vec2(i, (i + 1) % 3) - 1.) / 3.) - iResolution.xy) / iResolution.y;
        color += (1. - exp(-1.3 * colorOf(eye, camera * normalize(vec3(uv, 2.5))))) / 3.;
    }
    fragColor = vec4(pow(color, vec3(.55)), 1.);
}
