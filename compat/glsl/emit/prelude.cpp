#include <fmt/format.h>

#include <algorithm>

#include "compat/glsl/emit/parse_pass.h"

namespace mainimage {
namespace {

// The gl_ names are ordinary variables here, which lets a compute shader fill them too.
constexpr const char* kForEveryPass = R"(
vec4 gl_FragCoord, gl_FragColor;
vec2 gl_PointCoord;
float gl_FragDepth;
bool gl_FrontFacing = true;
uniform vec3 iResolution, iChannelResolution[{0}];
uniform vec4 iMouse, iDate;
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[{0}], iGlobalTime, iGlobalDelta;
uniform int iFrame, iGlobalFrame;
)";

constexpr const char* kMainImage = "void mainImage(out vec4 color, in vec2 pixel);\n";
constexpr const char* kMainCubemap =
    "void mainCubemap(out vec4 color, in vec2 pixel, in vec3 origin, in vec3 ray);\n";
constexpr const char* kMainSound = R"(
uniform float iTimeOffset;
uniform int iSampleOffset;
vec2 mainSound(in int index, in float seconds);
)";

constexpr const char* kAssertions = R"(
int st_failed = -1;
void st_assert(bool holds, int color) { if (!holds) st_failed = max(st_failed, color < 0 ? 3 : min(color, 3)); }
void st_assert(bool holds) { st_assert(holds, 0); }
)";

// ShadertoyVR files request these with "#pragma vr". Without a headset, the camera looks along -z.
constexpr const char* kHeadset = R"(
uniform vec3 iPos;
vec3 iDir = vec3((2. * gl_FragCoord.xy - iResolution.xy) / iResolution.y, -1);
)";

constexpr const char* kForHostedPass = R"(
vec4 gl_FragData[4], gl_Position;
float gl_PointSize;
int gl_VertexID, gl_InstanceID;
)";

const char* samplerKeyword(const Channel& channel) {
  const SamplerType type = samplerTypeOf(channel.kind);
  return type == SamplerType::Cube ? "samplerCube" : type == SamplerType::Volume ? "sampler3D" : "sampler2D";
}

bool mentions(const Pass& pass, std::string_view text) {
  return std::ranges::any_of(
      pass.code, [&](const CodePiece& piece) { return piece.text.find(text) != std::string::npos; });
}

int shadertoyHeaderLines(PassKind kind) {
  switch (kind) {
    case PassKind::Buffer: return 27;
    case PassKind::Cubemap: return 30;
    case PassKind::Sound: return 20;
    default: return 53;
  }
}

}  // namespace

std::string preludeOf(const Pass& pass) {
  const int channels = channelCountOf(pass);
  std::string text = fmt::format(kForEveryPass, channels);
  for (int i = 0; i < channels; ++i) {
    const std::string sampler = samplerKeyword(pass.channels[i]);
    text += fmt::format("uniform {} iChannel{};\n", sampler, i);
    if (pass.kind != PassKind::Image || pass.host || i >= kChannelCount) continue;
    text += fmt::format("uniform struct {{ {} sampler; vec3 size; float time; int loaded; }} iCh{};\n",
                        sampler, i);
  }
  if (mentions(pass, kLiveUniform)) text += fmt::format("uniform vec4 {};\n", kLiveUniform);
  if (pass.host) return text + kForHostedPass + pass.host->prelude;
  if (mentions(pass, "#pragma vr")) text += kHeadset;
  if (pass.kind == PassKind::Image) text += kAssertions;
  return text + (pass.kind == PassKind::Sound     ? kMainSound
                 : pass.kind == PassKind::Cubemap ? kMainCubemap
                                                  : kMainImage);
}

glsl::PreprocessorOptions shadertoyPreprocessorOptions(PassKind kind) {
  return {.predefined = {{"GL_ES", "1"},
                         {"GL_FRAGMENT_PRECISION_HIGH", "1"},
                         {"HW_PERFORMANCE", "1"},
                         {"__FILE__", "0"},
                         {"__VERSION__", "300"}},
          .firstLineNumber = shadertoyHeaderLines(kind) + 1,
          .firstCountedPiece = 1};
}

}  // namespace mainimage
