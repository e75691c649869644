#include "common.glsl"

void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir) {
    fragColor = vec4(.5 + .5 * rayDir, 1);
}