#iChannel0 "self"
#iChannel0::MinFilter "Nearest"
#iChannel0::MagFilter "Nearest"
#iChannel0::WrapMode "Clamp"
// @mainimage iChannel1 "file://media/volume.bin"
// @mainimage iChannel1::MinFilter "Nearest"
// @mainimage iChannel1::MagFilter "Nearest"
// @mainimage iChannel1::WrapMode "Clamp"
#iKeyboard
#define iChannel2 iKeyboard
#StrictCompatibility
#include "common.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    fragColor = texture(iChannel1, vec3(uv, .75));
    fragColor.b = texture(iChannel0, uv).b + STEP + texelFetch(iChannel2, ivec2(65, 0), 0).x;
}