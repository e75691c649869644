// The wave equation: water that lies below its neighbours is pulled up, and overshoots.
// x is the height and y its speed. zw is the slope, for the Image pass.

#iChannel0 "self"
#iChannel0::WrapMode "Clamp"
#include "common.glsl"

// A dent with a rim around it, so that no water is added or lost.
float drop(vec2 offset, float radius) {
    float r = dot(offset, offset) / (radius * radius);
    return (r - 1.) * exp(-r);
}

vec2 rainAt(float number, vec2 grid) {
    return grid * vec2(hash(vec2(number, 1)), hash(vec2(number, 2)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 grid = gridOf(iResolution);
    fragColor = vec4(0);
    if (fragCoord.x > grid.x || fragCoord.y > grid.y) return;

    vec2 water = cellAt(iChannel0, fragCoord, iResolution).xy, around = vec2(0), slope = vec2(0);
    for (int i = 0; i < 4; i++) {  // Each bilinear lookup averages four cells.
        vec2 corner = vec2(i % 2, i / 2) - .5, neighbour = cellAt(iChannel0, fragCoord + corner, iResolution).xy;
        around += .25 * neighbour;
        slope += neighbour.x * corner;
    }
    water.y = .996 * mix(water.y, around.y, .06) + 1.5 * (around.x - water.x);

    // A drop makes the water bob a few times, which sends out a train of rings.
    for (int i = 0; i < 2; i++) {
        float age = float(iFrame % 32 + 32 * i), number = float(iFrame / 32 - i);
        water.y += .5 * drop(fragCoord - rainAt(number, grid), 3.) * sin(.42 * age) * exp(-.06 * age);
    }
    if (iMouse.z > 0.) {
        vec2 finger = iMouse.xy / iResolution.xy * grid;
        water.y += .3 * drop(fragCoord - finger, 4.) * (iMouse.w > 0. ? 6. : sin(.35 * float(iFrame)));
    }
    water.x = .999 * water.x + water.y;

    if (iFrame == 0) {  // It has been raining for a while.
        for (float i = 0.; i < 5.; i++) {
            float r = distance(fragCoord, rainAt(-3. - i, grid)) - 15. - 13. * i;
            water += .9 / (2. + i) * exp(-r * r / 200.) * vec2(sin(.6 * r), -.36 * cos(.6 * r));
        }
    }
    fragColor = vec4(water, slope);
}
