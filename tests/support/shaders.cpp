#include "tests/support/shaders.h"

#include <fmt/format.h>

#include "tests/support/drawing.h"

namespace mainimage::test {

Channel bufferChannel(char letter, Sampler sampler) {
  return {.kind = ChannelKind::Buffer, .buffer = letter - 'A', .sampler = sampler};
}

Pass imagePass(const std::string& body, const Channels& channels) {
  return {.code = {{"Image", mainImageOf(body)}}, .channels = channels};
}

Pass bufferPass(char letter, const std::string& body, const Channels& channels) {
  return {.kind = PassKind::Buffer,
          .buffer = letter - 'A',
          .code = {{std::string("Buffer ") + letter, mainImageOf(body)}},
          .channels = channels};
}

std::string feedbackJson(const std::string& bufferBody, const std::string& imageBody) {
  const auto pass = [](const char* type, const std::string& body) {
    return fmt::format(
        R"({{"type": "{}", "code": "void mainImage(out vec4 o, in vec2 p) {{ {} }}", "outputs": [{{"id": 257}}],
                           "inputs": [{{"id": 257, "ctype": "buffer", "channel": 0}}]}})",
        type, body);
  };
  return fmt::format(R"({{"ver": "0.1", "renderpass": [{}, {}]}})", pass("image", imageBody),
                     pass("buffer", bufferBody));
}

}  // namespace mainimage::test
