// @mainimage format 1
// @mainimage title "Every input"
// @mainimage author "mainimage"
// @mainimage id "Stored"
// @mainimage description "Each column shows one input."
// @mainimage tags "test"
// @mainimage licence "As the code says, or else the site's default, CC BY-NC-SA 3.0"
// @mainimage pass "Buffer A" "buffer-a.glsl"
// @mainimage pass "Cube A" "cube-a.glsl"
// @mainimage pass "Sound" "sound.glsl"
#iChannel0 "file://buffer-a.glsl"
#iChannel0::MinFilter "Nearest"
#iChannel0::MagFilter "Nearest"
#iChannel0::WrapMode "Clamp"
#iChannel1 "file://media/quarters.png"
#iChannel1::MinFilter "Nearest"
#iChannel1::MagFilter "Nearest"
#iChannel2 "file://media/cubemaps/sky_{}.png"
#iChannel2::Type "CubeMap"
#iChannel2::MinFilter "Nearest"
#iChannel2::MagFilter "Nearest"
// @mainimage iChannel3 "Cube A"
#StrictCompatibility
#include "common.glsl"

// SPDX-License-Identifier: MIT
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy, cell = fract(uv * vec2(4, 1));
    vec3 ray = vec3(4. * cell - 2., 1);
    if (uv.x < .25) fragColor = texture(iChannel0, cell);
    else if (uv.x < .5) fragColor = texture(iChannel1, 2. * cell);
    else if (uv.x < .75) fragColor = texture(iChannel2, ray);
    else fragColor = texture(iChannel3, ray);
}