#include "common.glsl"

vec2 mainSound(int samp, float time) {
    return STEP * vec2(samp / 50 % 2, -(samp / 30 % 2));
}