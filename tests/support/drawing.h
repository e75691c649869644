#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "runtime/gl/headless_context.h"
#include "runtime/media/image/image.h"
#include "runtime/render/renderer.h"

namespace mainimage::test {

using Rgba = std::array<int, 4>;

constexpr Rgba kBlack = {0, 0, 0, 255};
constexpr Rgba kGreen = {0, 255, 0, 255};
constexpr Rgba kRed = {255, 0, 0, 255};

/// A mainImage with that body, whose parameters are `o` and `p`.
[[nodiscard]] std::string mainImageOf(const std::string& body);

/// A mainImage that runs `statements`, and is green where `condition` then holds and red elsewhere.
[[nodiscard]] std::string greenIf(const std::string& condition, const std::string& statements = "");

[[nodiscard]] Shader snippetOf(const std::string& code);

/// x and y count from the start of the texels: the top left of a file, the bottom left of a texture.
[[nodiscard]] Rgba pixelOf(const Image& image, int x = 0, int y = 0);
[[nodiscard]] Image imageOf(Renderer& renderer);
[[nodiscard]] Image readImageFile(const std::string& path);

/// A PNG of these pixels, top row first.
[[nodiscard]] std::string pngOf(Size size, const std::vector<Rgba>& pixels);

struct Driver {
  const char* name;
  gl::ApiChoice api;
  Stage stage;
};

/// For tests that must hold on both GL APIs and both back ends; see FOR_EVERY_DRIVER.
class DrawingTest : public testing::TestWithParam<Driver> {
 protected:
  [[nodiscard]] std::shared_ptr<const CompiledShader> compile(Shader shader) const;
  [[nodiscard]] Renderer rendererOf(Shader shader, Size size = {4, 4}) const;
  /// The bottom left pixel of the first frame.
  [[nodiscard]] Rgba colorOf(Shader shader, const FrameInput& input = {}) const;
  [[nodiscard]] Rgba colorOf(const std::string& code) const { return colorOf(snippetOf(code)); }

  gl::HeadlessContext context{GetParam().api};
  CompileOptions options{.stage = GetParam().stage};
};

#define FOR_EVERY_DRIVER(Suite)                                                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                                 \
                           testing::Values(Driver{"Core", gl::ApiChoice::Core, Stage::Fragment},    \
                                           Driver{"Es", gl::ApiChoice::Es, Stage::Fragment},        \
                                           Driver{"Compute", gl::ApiChoice::Core, Stage::Compute}), \
                           [](const auto& tested) { return tested.param.name; })

}  // namespace mainimage::test
