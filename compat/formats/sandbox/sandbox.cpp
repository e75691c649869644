// Reads GLSL Sandbox shaders. The surface is never panned or zoomed: it is one unit high and centred on the
// origin.
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"

namespace mainimage {
namespace {

Shader readSandbox(const ProgramSource& source, const Origin& origin) {
  Shader shader = hostedShader(
      source, origin,
      {.uniforms = {{"time", {UniformSemantic::Seconds}},
                    {"resolution", {UniformSemantic::Resolution}},
                    {"mouse", bindingOf(normalizedPointer(0.5))},
                    {"surfaceSize", bindingOf({Formula(Quantity::Width) / Quantity::Height, 1})}},
       .prelude = vertexInputFunction("surfacePosition",
                                      "vec4((uv - .5) * vec2(iResolution.x / iResolution.y, 1), 0, 1)")});

  // The previous frame is on texture unit 0, so a sampler of any name reads it. Authors rely on that.
  static const Pattern sampler(R"(\buniform\s+(?:\w+\s+)?sampler2D\s+(\w+))");
  const std::string code = withoutComments(textOf(source.fragment));
  std::vector<std::string> samplers;
  for (const Match& match : sampler.findAll(code)) {
    if (countWord(code, match[1]) > 1) samplers.emplace_back(match[1]);
  }
  if (samplers.empty()) return shader;
  addFeedback(shader, {samplers.front()}, Filter::Nearest);
  for (const std::string& name : samplers) shader.uniforms[name] = shader.uniforms[samplers.front()];
  shader.passes.front().host->defaultedSamplers = std::move(samplers);
  return shader;
}

Guess detectSandbox(const Clues& clues) {
  if (!clues.usesWebsiteUniforms()) return {};
  if (countWord(clues.code, "surfacePosition") + countWord(clues.code, "surfaceSize") > 0)
    return {Guess::Certain, "it uses GLSL Sandbox's surface"};
  static const Pattern boilerplate(R"(#\s*ifdef\s+GL_ES|#\s*extension)");
  if (boilerplate.isIn(clues.code))
    return {Guess::Likely, "it starts as GLSL Sandbox's shaders do (the mouse has y up)"};
  return {Guess::Fallback, "it uses time, mouse or resolution (the mouse has y up)"};
}

}  // namespace

extern const Format kSandboxFormat = {.name = "sandbox",
                                      .traits = {.glsl = HostTraits::Glsl::WebGl1, .showsAlpha = true},
                                      .detect = detectSandbox,
                                      .read = readSandbox,
                                      .website = "glsl ?sandbox",
                                      .feedsWellKnownUniforms = true};

}  // namespace mainimage
