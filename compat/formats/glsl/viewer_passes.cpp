#include "compat/formats/glsl/viewer_passes.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/hosted_shader.h"

namespace mainimage {
namespace {

struct ViewerBuffer {
  std::string macro;  // It is empty for the scene, which is drawn with no macro defined.
  BufferSettings target;
};

/// A comment after the sampler's declaration gives a size, as in "// 16x16", or a scale, as in "// 0.5".
BufferSettings settingsOfSampler(const std::string& sampler, const std::string& text) {
  const Pattern sized(fmt::format(
      R"(^[ \t]*uniform\s+(?:\w+\s+)?sampler2D\s+{}\s*;[ \t]*//+[ \t]*(?:(\d+)x(\d+)|(\d*\.\d+|\d+))\b)",
      sampler));
  const std::optional<Match> match = sized.find(text);
  if (match && !(*match)[1].empty()) return {sampler, std::string((*match)[1]), std::string((*match)[2])};
  if (!match || leadingNumber((*match)[3]) == 0) return {sampler};
  return {sampler, fmt::format("$WIDTH * {}", (*match)[3]), fmt::format("$HEIGHT * {}", (*match)[3])};
}

/// Returns the buffers in the order in which glslViewer draws them.
std::vector<ViewerBuffer> listViewerBuffers(const std::string& text, const std::string& code) {
  std::vector<ViewerBuffer> buffers;
  const std::vector<std::string_view> words = wordsOf(code);
  for (const auto& [sampler, macro] : {std::pair<const char*, std::string_view>("u_buffer", "BUFFER_"),
                                       {"u_doubleBuffer", "DOUBLE_BUFFER_"}}) {
    std::set<std::uint32_t> numbers;
    for (const std::string_view word : words) {
      std::uint32_t number = 0;
      if (word.starts_with(macro) && absl::SimpleAtoi(std::string(word.substr(macro.size())), &number))
        numbers.insert(number);
    }
    for (const std::uint32_t number : numbers) {
      const std::string name = fmt::format("{}{}", sampler, number);
      if (buffers.size() <= kMaxBuffers && countWord(code, name) > 0)
        buffers.push_back({fmt::format("{}{}", macro, number), settingsOfSampler(name, text)});
    }
  }
  if (countWord(code, "POSTPROCESSING") > 0 && countWord(code, "u_scene") > 0)
    buffers.push_back({"", {.name = "u_scene", .format = PixelFormat::Rgba8}});
  return buffers;
}

void rejectUnsupportedBuffers(Shader& shader, const std::string& code) {
  if (code.find("PYRAMID_") == std::string::npos && code.find("FLOOD_") == std::string::npos) return;
  static const Pattern sampler(R"(\bsampler2D\s+(u_(?:pyramid|convolutionPyramid|flood)\d+)\b)");
  const std::optional<Match> match = sampler.find(code);
  if (!match) return;
  shader.faults.push_back(
      {.id = "unsupported-host",
       .message = fmt::format("glslViewer fills {} with a pyramid or a jump flood, which is not supported.",
                              (*match)[1]),
       .location = locateOffset(shader.passes.front().code, match->start)});
}

}  // namespace

void addViewerPasses(Shader& shader, const std::string& text, const std::string& code) {
  rejectUnsupportedBuffers(shader, code);
  const std::vector<ViewerBuffer> buffers = listViewerBuffers(text, code);
  if (buffers.size() > kMaxBuffers) {
    return shader.faults.push_back(
        {.id = "too-many-buffers",
         .message = fmt::format("A shader may have at most {} buffers.", kMaxBuffers)});
  }
  for (int buffer = 0; buffer < std::ssize(buffers); ++buffer) {
    if (const auto index = claimChannel(shader, buffers[buffer].target.name, kChannelCount - 1))
      shader.passes.front().channels[*index] = {.kind = ChannelKind::Buffer, .buffer = buffer};
  }
  for (int buffer = 0; buffer < std::ssize(buffers); ++buffer) {
    Pass pass = shader.passes.back();
    pass.kind = PassKind::Buffer;
    pass.buffer = buffer;
    pass.target = buffers[buffer].target;
    const std::string& macro = buffers[buffer].macro;
    if (macro.empty()) shader.passes.back().host->prelude += "#define POSTPROCESSING\n";
    if (!macro.empty()) pass.host->prelude += fmt::format("#define {}\n", macro);
    shader.passes.insert(shader.passes.end() - 1, std::move(pass));
  }
  // In glslViewer, u_resolution is the window's size even while a smaller buffer is drawn.
  if (std::ranges::any_of(buffers, &BufferSettings::isSized, &ViewerBuffer::target))
    shader.uniforms["u_resolution"] = windowSizeUniform();
}

}  // namespace mainimage
