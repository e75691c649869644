// Pond: rain on shallow water. Click for a drop, and drag to trail a finger.
// @mainimage format 1
// @mainimage title "Pond"

#iChannel0 "file://waves.glsl"
#iChannel0::WrapMode "Clamp"
#include "common.glsl"

const vec3 SUN = normalize(vec3(-.4, .5, .8));

// The slope of the water: the simulated rings, on a gentle swell.
vec2 slopeAt(vec2 p) {
    vec2 grid = gridOf(iResolution), slope = cellAt(iChannel0, p * grid.y, iResolution).zw;
    for (float i = 0.; i < 5.; i++) {
        vec2 direction = vec2(cos(2.4 * i), sin(2.4 * i));
        float phase = (21. + 6. * i) * dot(p, direction) + 1.5 * sin(5. * p.y + 3. * p.x + i);
        slope += .065 * direction * cos(phase + (1. + .2 * i) * iTime);
    }
    return slope;
}

// Each cell of a grid holds an oval pebble, and the highest one over p is seen.
vec3 pebbles(vec2 p) {
    vec3 color = vec3(.025, .022, .015);
    float top = 0.;
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(p) + vec2(i % 3, i / 3) - 1.;
        float kind = hash(cell), size = hash(cell + 50.), angle = 40. * kind;
        vec2 offset = p - cell - .15 - .7 * vec2(hash(cell + 100.), hash(cell + 200.));
        vec2 q = offset * mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * vec2(1, 1.3) / (.55 + .3 * size);
        float dome = sqrt(max(1. - dot(q, q), 0.)), height = dome * (.6 + .4 * size);
        vec3 stone = mix(vec3(.14, .17, .19), vec3(.62, .3, .13), smoothstep(.25, .6, kind));
        stone = mix(stone, vec3(.85, .76, .6), smoothstep(.6, .95, kind));
        float lit = max(dot(normalize(vec3(1.3 * offset, dome)), SUN), 0.);
        // Where two pebbles meet, both are in shade.
        float crevice = smoothstep(0., .3, abs(height - top));
        if (height > top) color = stone * (.15 + lit), top = height;
        if (dome > 0.) color *= .3 + .7 * crevice;
    }
    return color * (.75 + .3 * noise(9. * p) + .2 * noise(31. * p));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = fragCoord / iResolution.y, slope = slopeAt(p), bed = p + .035 * slope;

    // Curved water is a lens: the bed is bright where the rays from above it crowd together.
    vec2 above = bed + .03 * SUN.xy, e = vec2(.004, 0), middle = slopeAt(above);
    mat2 spread = mat2(1) + .1 / e.x * mat2(slopeAt(above + e.xy) - middle, slopeAt(above + e.yx) - middle);
    float caustic = .4 / (abs(determinant(spread)) + .1);

    float depth = .5 + 1.6 * smoothstep(0., 1.9, p.x + .6 * (1. - p.y) - .2);
    vec3 color = pebbles(10. * bed) * (.25 + vec3(1.7, 1.6, 1.3) * caustic) * exp(-depth * vec3(1., .22, .2));
    color += depth * vec3(.0, .022, .03);

    vec3 mirrored = reflect(vec3(0, 0, -1), normalize(vec3(-slope, 1)));
    float toSun = max(dot(mirrored, SUN), 0.);
    color += vec3(.04, .06, .08) * smoothstep(.85, 1., toSun) + 2. * pow(toSun, 300.);
    fragColor = vec4(pow(1. - exp(-1.3 * color), vec3(1. / 2.2)), 1.);
}
