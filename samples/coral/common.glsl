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

// How wide the folds are here, in pixels between two taps of the blur.
float stride(vec2 fragCoord, vec3 resolution) {
    return resolution.y / 190. * (.5 + .9 * noise(1.8 * fragCoord / resolution.y + 3.));
}

// The weights of a narrow and of a wide bell curve, at one of the taps from -REACH to REACH.
const float REACH = 8.;
vec2 bells(float tap) {
    const vec2 WIDTHS = vec2(1.6, 3.2);
    return exp(-.5 * tap * tap / (WIDTHS * WIDTHS));
}
