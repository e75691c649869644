// GLSL Sandbox, with its surface neither panned nor zoomed: one unit high, around the origin.
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/common/importers.h"

namespace mainimage {

Shader importSandbox(const ProgramSource& source, const Origin& origin) {
  Shader shader = hostedShader(
      source, origin,
      {.uniforms = {{"time", {UniformSemantic::Seconds}},
                    {"resolution", {UniformSemantic::Resolution}},
                    {"mouse", bindingOf(normalizedPointer(0.5))},
                    {"surfaceSize", bindingOf({Formula(Quantity::Width) / Quantity::Height, 1})}},
       .prelude = vertexInputFunction("surfacePosition",
                                      "vec4((uv - .5) * vec2(iResolution.x / iResolution.y, 1), 0, 1)")});

  // The last frame lies on texture unit 0, so a sampler of any name reads it, and authors rely on that.
  static const Pattern sampler(R"(\buniform\s+(?:\w+\s+)?sampler2D\s+(\w+))");
  const std::string code = withoutComments(textOf(source.fragment));
  std::string first;
  for (const Match& match : sampler.findAll(code)) {
    const std::string name(match[1]);
    if (!first.empty()) {
      shader.uniforms[name] = shader.uniforms[first];
    } else if (countWord(code, name) > 1) {
      addFeedback(shader, {first = name}, Filter::Nearest);
    }
  }
  return shader;
}

}  // namespace mainimage
