#include "player/editor/document/templates.h"

#include <array>

namespace mainimage {
namespace {

constexpr const char* kRingsTemplate = R"(void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // p is 0 in the centre, and 1 at the top.
    vec2 p = (2. * fragCoord - iResolution.xy) / iResolution.y;

    float wave = .5 + .5 * sin(12. * length(p) - 2. * iTime);
    vec3 dark = vec3(.08, .1, .25);
    vec3 light = vec3(1., .55, .2);

    fragColor = vec4(mix(dark, light, wave), 1);
}
)";

constexpr const char* kRayMarcherTemplate = R"(// Returns the distance to the nearest surface.
float scene(vec3 p) {
    float ball = length(p - vec3(0, .3 * sin(iTime), 0)) - .7;
    return min(ball, p.y + 1.);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(.001, 0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0, 0, 3), ray = normalize(vec3(uv, -2));

    float t = 0.;
    for (int i = 0; i < 64 && t < 20.; i++) t += scene(eye + t * ray);

    float light = .2 + .8 * max(dot(normalAt(eye + t * ray), normalize(vec3(3, 4, 3))), 0.);
    vec3 color = mix(light * vec3(.9, .4, .15), vec3(.3, .45, .7), smoothstep(3., 20., t));
    fragColor = vec4(sqrt(color), 1);
}
)";

constexpr const char* kPaintTemplate = R"(#iChannel0 "self"

// Drag to paint. iChannel0 is this image, one frame ago.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 previous = texture(iChannel0, (fragCoord - vec2(0, 1)) / iResolution.xy);
    vec2 brush = iMouse.z > 0. ? iMouse.xy : iResolution.xy * vec2(.5 + .3 * sin(2. * iTime), .1);
    float paint = 1. - smoothstep(10., 20., distance(fragCoord, brush));
    fragColor = mix(.995 * previous, .6 + .4 * cos(iTime + vec4(0, 2, 4, 0)), paint);
}
)";

constexpr const char* kBufferTemplate = R"(void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // iChannel0 is this buffer, one frame ago.
    vec4 previous = texture(iChannel0, fragCoord / iResolution.xy);

    vec2 p = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec2 centre = .6 * vec2(cos(2. * iTime), sin(3. * iTime));
    float spot = 1. - smoothstep(.05, .07, distance(p, centre));

    fragColor = max(.98 * previous, vec4(spot));
}
)";

constexpr const char* kCubemapTemplate =
    R"(void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir) {
    fragColor = vec4(.5 + .5 * rayDir, 1);
}
)";

constexpr const char* kSoundTemplate = R"(// Returns the left and right sample, from -1 to 1.
vec2 mainSound(int samp, float time) {
    return vec2(.2 * sin(6.2832 * 330. * time) * exp(-4. * fract(time)));
}
)";

constexpr auto kShaderTemplates = std::to_array<ShaderTemplate>({{"Pattern", kRingsTemplate},
                                                                 {"Ray marcher", kRayMarcherTemplate},
                                                                 {"Painting with feedback", kPaintTemplate}});

}  // namespace

std::span<const ShaderTemplate> shaderTemplates() {
  return kShaderTemplates;
}

const char* templateOf(PassKind kind) {
  return kind == PassKind::Sound     ? kSoundTemplate
         : kind == PassKind::Cubemap ? kCubemapTemplate
                                     : kBufferTemplate;
}

}  // namespace mainimage
