#include "runtime/render/precompute_pass.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/glsl/optimize/optimizations.h"

namespace mainimage {
namespace {

// Each value takes a quad of 2x2 pixels, so that its derivatives are 0, as they are in the original pass.
constexpr int kValuesPerRow = kWorkGroupSide / 2;

constexpr const char* kPrecomputeShade = R"(vec4 mi_shade(vec4 fragCoord) {{
  int mi_index = int(fragCoord.x) / 2 + {} * (int(fragCoord.y) / 2), mi_element = 0;
{}{}  vec4 color = vec4(0);
{}  return color;
}}
)";

TranslatedPass withPrecomputeBody(TranslatedPass pass, const std::vector<gl::ActiveUniform>& outputs) {
  std::string findElement;
  std::string pickValue;
  int start = 0;
  for (const gl::ActiveUniform& output : outputs) {
    if (output.count > 1) {
      findElement += fmt::format("  if (mi_index >= {0}) mi_element = min(mi_index - {0}, {1});\n", start,
                                 output.count - 1);
    }
    pickValue += fmt::format("  if (mi_index >= {}) color = {};\n", start, output.name);
    start += output.count;
  }
  pass.body.resize(pass.precomputation.sharedBytes);
  pass.body +=
      fmt::format(kPrecomputeShade, kValuesPerRow, findElement, pass.precomputation.statements, pickValue);
  return pass;
}

Size sizeForValues(const std::vector<gl::ActiveUniform>& outputs) {
  int count = 0;
  for (const gl::ActiveUniform& output : outputs) count += output.count;
  return {2 * kValuesPerRow, 2 * ((count + kValuesPerRow - 1) / kValuesPerRow)};
}

}  // namespace

std::vector<gl::ActiveUniform> PrecomputePass::outputsFor(const gl::FullscreenProgram& consumer) {
  std::vector<gl::ActiveUniform> outputs = consumer.uniforms();
  std::erase_if(outputs, [](const gl::ActiveUniform& uniform) {
    return !uniform.name.starts_with(glsl::kPrecomputedPrefix);
  });
  return outputs;
}

PrecomputePass::PrecomputePass(const gl::Device& device, const DiskCache& cache, TranslatedPass pass,
                               const gl::FullscreenProgram& consumer)
    : outputs_(outputsFor(consumer)),
      program_(device, cache, withPrecomputeBody(std::move(pass), outputs_),
               {.stage = consumer.stage(), .format = PixelFormat::Rgba32F}),
      values_({.size = sizeForValues(outputs_), .format = PixelFormat::Rgba32F}) {
  const std::vector<CompilerMessage> errors = program_.finish();
  if (!errors.empty()) throw ShaderError("compile", errors.front().text);
}

void PrecomputePass::run(const gl::Canvas& canvas, const gl::FullscreenProgram& consumer) const {
  canvas.paint(program_, values_);
  const std::vector<float> quads = canvas.readFloats(values_);
  consumer.use();
  int index = 0;
  for (const gl::ActiveUniform& output : outputs_) {
    std::vector<float> values;
    for (const int end = index + output.count; index < end; ++index) {
      const std::size_t pixel = 2 * (index % kValuesPerRow + index / kValuesPerRow * values_.size().width);
      std::copy_n(&quads[gl::kReadbackChannels * pixel], gl::kReadbackChannels, std::back_inserter(values));
    }
    glUniform4fv(output.location, output.count, values.data());
  }
}

}  // namespace mainimage
