#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "compat/base/json.h"
#include "tests/support/display.h"

namespace mainimage::test {

constexpr Rgba kOpaqueBlue = {0, 0, 255, 255};

/// A shader that is one colour all over.
inline std::string plainShader(Rgba color) {
  return mainImageOf(fmt::format("o = vec4({}) / 255.;", fmt::join(color, ", ")));
}

/// Shadertoy JSON for a Buffer A that runs `update` on its last value `o`, with the keyboard on iChannel1 if
/// it reads that, and an Image that runs `display` on the buffer's value `o`.
inline std::string feedbackShader(const std::string& update, const std::string& display = "o /= 255.;",
                                  const std::string& common = "") {
  const Json buffer = {{"id", 257}, {"ctype", "buffer"}, {"channel", 0}};
  const Json keyboard = {{"id", 33}, {"ctype", "keyboard"}, {"channel", 1}};
  const std::string last = "o = texelFetch(iChannel0, ivec2(p), 0);\n";
  return Json{{"ver", "0.1"},
              {"info", {{"name", "Feedback"}, {"username", "Tester"}}},
              {"renderpass",
               {{{"type", "image"}, {"code", mainImageOf(last + display)}, {"inputs", Json::array({buffer})}},
                {{"type", "common"}, {"code", common}},
                {{"type", "buffer"},
                 {"code", mainImageOf(last + update)},
                 {"inputs", Json::array({buffer, keyboard})},
                 {"outputs", Json::array({Json{{"id", 257}}})}}}}}
      .dump();
}

/// For tests that drive the real program with real X events.
class WindowTest : public testing::Test {
 protected:
  static constexpr Size kSmall = {200, 100};

  /// Without the controls, unless `options` ask for them.
  PlayerWindow& play(const std::string& source, Words options = {}, Size size = kSmall) {
    options.insert(options.begin(),
                   {source, "--size", fmt::format("{}x{}", size.width, size.height), "--backend", "fragment",
                    "--gl", api(), "--save-to", folder.path().string(), "--no-controls"});
    Words variables = environment;
    variables.push_back("XDG_STATE_HOME=" + state_.path().string());  // No test gets another's layout.
    return window_.emplace(display, options, variables);
  }

  PlayerWindow& playText(const std::string& text, Words options = {}, Size size = kSmall) {
    return play(folder.write("source/shader.glsl", text), std::move(options), size);
  }

  [[nodiscard]] virtual std::string api() const { return "auto"; }

  TempFolder folder;
  VirtualDisplay display;
  Words environment;

 private:
  TempFolder state_;
  std::optional<PlayerWindow> window_;
};

class WindowTestOnEveryApi : public WindowTest, public testing::WithParamInterface<const char*> {
 protected:
  [[nodiscard]] std::string api() const override { return GetParam(); }
};

#define FOR_CORE_AND_ES(Suite)                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("core", "es"), \
                           [](const auto& tested) { return tested.param; })

}  // namespace mainimage::test
