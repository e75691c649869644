// Moves the fluid: subtracts the pressure gradient, advects the velocity, and stirs.
// xy is the velocity. The cell in the corner also remembers the mouse, in zw.

#iChannel0 "self"
#iChannel0::WrapMode "Clamp"
#iChannel1 "file://pressure.glsl"
#iChannel1::WrapMode "Clamp"
#include "common.glsl"

const vec2 X = vec2(1, 0), Y = vec2(0, 1);

vec2 velocity(vec2 p) { return cellAt(iChannel0, p, iResolution).xy; }
float pressure(vec2 p) { return cellAt(iChannel1, p, iResolution).x; }

float spin(vec2 p) {
    return velocity(p + X).y - velocity(p - X).y - velocity(p + Y).x + velocity(p - Y).x;
}

// Three spoons stir by themselves. This is where one is, in image heights from its centre.
vec2 spoon(float index, int frame) {
    float t = float(frame) / 60.;
    return vec2(.68, .34) * sin(vec2(.53 + .11 * index, .87 - .13 * index) * t + vec2(2.1, 2.9) * index);
}

float blob(vec2 offset, float radius) {
    return exp(-dot(offset, offset) / (radius * radius));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 grid = gridOf(iResolution), at = (fragCoord - .5 * grid) / grid.y;
    fragColor = vec4(0);
    if (fragCoord.x > grid.x || fragCoord.y > grid.y) return;

    vec2 from = fragCoord - velocity(fragCoord);
    vec2 uphill = .5 * vec2(pressure(from + X) - pressure(from - X), pressure(from + Y) - pressure(from - Y));
    vec2 v = velocity(from) - uphill;

    // Vorticity confinement: a coarse grid smears small vortices away, so strengthen those that are there.
    vec2 toWhirl = vec2(abs(spin(from + X)) - abs(spin(from - X)), abs(spin(from + Y)) - abs(spin(from - Y)));
    v += .014 * spin(from) * vec2(toWhirl.y, -toWhirl.x) / (length(toWhirl) + 1e-3);

    // Eddies set the fluid going, and then drift through it and keep it going.
    vec2 p = at + vec2(.001, .0004) * float(iFrame);
    vec2 current = vec2(eddies(p + .01 * Y) - eddies(p - .01 * Y), eddies(p - .01 * X) - eddies(p + .01 * X));
    v = mix(v, .06 * grid.y * current, iFrame == 0 ? 1. : .012);
    for (float i = 0.; i < 3.; i++) {
        vec2 push = 1.6 * grid.y * (spoon(i, iFrame + 1) - spoon(i, iFrame));
        v = mix(v, push, .1 * blob(at - spoon(i, iFrame), .04));
    }
    vec2 mouse = iMouse.xy / iResolution.xy * grid, lastMouse = texelFetch(iChannel0, ivec2(0), 0).zw;
    if (iMouse.z > 0. && lastMouse.x > 0.) {
        v = mix(v, clamp(mouse - lastMouse, -4., 4.), blob(fragCoord - mouse, .05 * grid.y));
    }

    // Nothing flows through the walls.
    v *= step(1., fragCoord) * step(fragCoord, grid - 1.);
    fragColor = vec4(v, iMouse.z > 0. ? mouse : vec2(0));
}
