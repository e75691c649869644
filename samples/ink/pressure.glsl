// Where more flows in than out, the pressure rises. Each frame improves on the last frame's answer.

#iChannel0 "file://velocity.glsl"
#iChannel0::WrapMode "Clamp"
#iChannel1 "self"
#iChannel1::WrapMode "Clamp"
#include "common.glsl"

const vec2 X = vec2(1, 0), Y = vec2(0, 1);

vec2 velocity(vec2 p) { return cellAt(iChannel0, p, iResolution).xy; }
float pressure(vec2 p) { return cellAt(iChannel1, p, iResolution).x; }

float outflow(vec2 p) {
    return .5 * (velocity(p + X).x - velocity(p - X).x + velocity(p + Y).y - velocity(p - Y).y);
}

// One Jacobi iteration...
float once(vec2 p) {
    return .25 * (pressure(p + X) + pressure(p - X) + pressure(p + Y) + pressure(p - Y) - outflow(p));
}

// ...and a second on top of it.
float twice(vec2 p) {
    return .25 * (once(p + X) + once(p - X) + once(p + Y) + once(p - Y) - outflow(p));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(0);
    if (all(lessThan(fragCoord, gridOf(iResolution)))) fragColor.x = .97 * twice(fragCoord);
}
