#include "compat/formats/sketch/sketch.h"

#include <fmt/format.h>
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/sketch/interpreter.h"

namespace mainimage::p5 {

Sketch readSketch(std::string_view script, const std::string& fragmentFile) {
  constexpr std::size_t kScriptBytes = std::size_t{1} << 20;
  constexpr int kMaxEvaluations = 6;
  const Node tree = parseScript(script.substr(0, kScriptBytes));
  // A variable that changes between frames may enable branches that change other variables, so the evaluation
  // repeats until the carried state stops changing.
  CarriedState carried;
  for (int round = 1;; ++round) {
    Interpreter interpreter(carried, fragmentFile);
    interpreter.run(tree);
    if (interpreter.carried() == carried || round == kMaxEvaluations) return interpreter.sketch();
    carried = interpreter.carried();
  }
}

void bindSketchUniforms(Shader& shader, const Sketch& sketch) {
  for (std::size_t index = 0; index < sketch.images.size(); ++index) {
    Channel& channel = shader.passes.front().channels[index];
    channel.kind = ChannelKind::Texture;
    channel.media = {sketch.images[index]};
  }
  const UniformTable conventional = conventionalUniforms();
  for (const auto& [name, value] : sketch.uniforms) {
    const std::vector<Formula>& numbers = value.numbers;
    if (value.image) {
      shader.uniforms[name] = {UniformSemantic::ChannelSampler, *value.image};
    } else if (!numbers.empty()) {
      const bool isCanvasSize = sketch.canvas && numbers.size() >= 2 && numbers.size() <= 3 &&
                                numbers[0].constant() == (*sketch.canvas)[0] &&
                                numbers[1].constant() == (*sketch.canvas)[1];
      shader.uniforms[name] = isCanvasSize ? UniformBinding{UniformSemantic::Resolution} : bindingOf(numbers);
    } else {
      if (const auto usual = conventional.find(name); usual != conventional.end())
        shader.uniforms.insert(*usual);
      shader.notes.push_back(
          {Severity::Note, "sketch-uniform",
           fmt::format("The value that the sketch gives {} cannot be evaluated{}.", name,
                       shader.uniforms.contains(name) ? ", so it gets the usual value for that name" : "")});
    }
  }
}

}  // namespace mainimage::p5
