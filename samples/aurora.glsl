// Aurora: curtains of light over a lake. Each #iUniform is a slider or a colour picker in the player.
// @mainimage title "Aurora"

#iUniform float brightness = 1.0 in { 0.0, 3.0 }
#iUniform float folds = 1.0 in { 0.0, 2.0 }
#iUniform float tallness = 1.0 in { 0.3, 2.5 }
#iUniform float speed = 1.0 in { 0.0, 5.0 }
#iUniform int curtains = 5 in { 1, 8 }
#iUniform color3 hem = color3(0.1, 1.0, 0.4)
#iUniform color3 crown = color3(0.6, 0.1, 0.9)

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

// A curtain is a wavy hem across the sky, from which rays rise and fade.
vec3 curtain(vec2 p, float index) {
    float time = speed * iTime, far = 1. + .55 * index;
    float along = far * p.x / (1. - .22 * p.y) + 7.3 * index;  // The rays lean towards a point overhead.
    float fold = 2.1 * along + .21 * time + 2. * noise(vec2(.7 * along, .1 * time + index));
    float wave = .11 * sin(fold) + .035 * sin(2.7 * fold - .4 * time);
    float bottom = (.5 + .2 * p.x * cos(2.4 * index) + folds * wave) / far;
    along += .3 * folds * cos(fold);
    float rays = .6 * noise(vec2(13. * along - .6 * time, .5 * time)) + .4 * noise(vec2(47. * along + time, .8 * time));
    float up = (p.y - bottom) * far / tallness, patches = noise(vec2(.9 * along - .15 * time, 9. * index));

    float sheet = smoothstep(-.025, .03, up) * exp(-max(up, 0.) * (9. - 6.5 * rays)) * (.35 + rays);
    float haze = .04 * exp(-4. * abs(up - .08));
    return mix(hem, crown, smoothstep(.03, .42, up)) * (sheet + haze) * (.02 + 1.7 * patches * patches * patches) / far;
}

vec3 sky(vec2 p) {
    vec3 color = mix(vec3(.012, .035, .06), vec3(.002, .003, .014), smoothstep(0., .7, p.y));
    vec2 cell = floor(45. * p), star = cell + .2 + .6 * vec2(hash(cell + 100.), hash(cell - 100.));
    float pixels = length(45. * p - star) / 45. * min(iResolution.y, 700.);
    color += .8 * pow(hash(cell), 40.) * exp(-1.1 * pixels * pixels) * (.8 + .3 * sin(3. * iTime + 50. * star.x));
    for (int i = 0; i < curtains; i++) color += brightness * curtain(p, float(i));
    return color;
}

float ridge(float x, float seed) {
    float height = 0.;
    for (float detail = 1.; detail < 40.; detail *= 2.1) {
        height += abs(2. * noise(vec2(x * detail, seed)) - 1.) / detail;
    }
    return 1.6 - height;
}

vec3 scenery(vec2 p) {
    vec3 color = sky(p), glow = brightness * mix(hem, crown, .3);
    float pixel = 1.5 / iResolution.y, valley = .25 + abs(p.x - .15);
    float peaks = .13 * valley * ridge(3. * p.x, 4.) + .015;
    float snow = noise(vec2(60. * p.x + 50. * p.y, 70. * p.y)) * smoothstep(.07, 0., peaks - p.y);
    color = mix(vec3(.005, .012, .024) + glow * (.006 + .03 * snow), color, smoothstep(-pixel, pixel, p.y - peaks));
    float trees = abs(2. * fract(70. * p.x) - 1.) * noise(vec2(70. * p.x, 0));
    float shore = .07 * valley * valley * ridge(2. * p.x, 11.) + .012 * valley * trees;
    return mix(vec3(.001, .002, .004), color, smoothstep(-pixel, pixel, p.y - shore));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = 1.3 * (fragCoord - vec2(.5, .27) * iResolution.xy) / iResolution.y;
    float reflected = 1.;
    if (p.y < 0.) {  // The lake shows the same scenery, upside down and shaken by waves.
        vec2 water = vec2(p.x, 1) / (.05 - p.y);
        float wave = noise(vec2(2., 14.) * water + vec2(0, .7 * iTime)) - .5;
        p = vec2(p.x + .03 * wave * p.y, -p.y * (1.25 + .16 * wave));
        reflected = .6 - .6 * p.y;
    }
    vec3 color = 1. - exp(-1.5 * reflected * scenery(p));
    fragColor = vec4(pow(color, vec3(1. / 2.2)) + (hash(fragCoord) - .5) / 255., 1.);
}
