// The fluid lives on a grid of at most 180 rows, in the corner of its buffers, whatever the window's size.
// Positions are in cells, and velocities in cells a frame.

vec2 gridOf(vec3 resolution) {
    return floor(resolution.xy * min(1., 180. / resolution.y));
}

// Interpolates between cells, clamped to the grid.
vec4 cellAt(sampler2D field, vec2 p, vec3 resolution) {
    return textureLod(field, clamp(p, vec2(.5), gridOf(resolution) - .5) / resolution.xy, 0.);
}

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

// A stream function, whose contour lines are the eddies that drive the fluid.
float eddies(vec2 p) {
    return noise(3.1 * p + 7.) + .35 * noise(mat2(5.6, 4.2, -4.2, 5.6) * p);
}
