// Reads shaders from the GLSL editor of wgld.org, where the mouse's y axis points down.
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"

namespace mainimage {
namespace {

Shader readWgld(const ProgramSource& source, const Origin& origin) {
  const std::vector<Formula> pointer = normalizedPointer(0.5);
  return hostedShader(source, origin,
                      {.uniforms = {{"time", {UniformSemantic::Seconds}},
                                    {"resolution", {UniformSemantic::Resolution}},
                                    {"mouse", bindingOf({pointer[0], 1 - pointer[1]})}}});
}

Guess detectWgld(const Clues& clues) {
  if (!clues.usesWebsiteUniforms()) return {};
  if (countWord(clues.code, "backbuffer") > 0) return {Guess::Fallback};
  static const Pattern flipsMouse(R"([(,=]\s*(1\.0*\s*)?-\s*\(?\s*mouse\.y)");
  if (flipsMouse.isIn(clues.code)) return {Guess::Likely, "it flips mouse.y (the mouse has y down)"};
  return {Guess::Fallback};
}

}  // namespace

extern const Format kWgldFormat = {.name = "wgld",
                                   .traits = {.glsl = HostTraits::Glsl::WebGl1, .showsAlpha = true},
                                   .detect = detectWgld,
                                   .read = readWgld,
                                   .website = R"(wgld\.org)",
                                   .feedsWellKnownUniforms = true};

}  // namespace mainimage
