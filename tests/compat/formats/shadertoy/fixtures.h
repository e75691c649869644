// Shaders in the layout of Shadertoy's exports, and images for them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compat/base/json.h"
#include "compat/model/shader.h"
#include "tests/support/drawing.h"

namespace mainimage::test {

/// Shows the middle of iChannel0.
constexpr const char* kShowsChannel =
    "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, vec2(.5)); }";

/// Shadertoy's path of the stock file with that name, such as "Wood".
[[nodiscard]] std::string stockPath(const std::string& name);

[[nodiscard]] Json inputJson(const std::string& type, const std::string& path, int channel = 0,
                             const Json& id = "none");
[[nodiscard]] Json passJson(const std::string& type, const std::vector<Json>& inputs = {},
                            const std::string& code = kShowsChannel);
[[nodiscard]] Json shaderJson(const std::vector<Json>& passes, const std::string& title = "Untitled");
/// Has only an Image pass, which shows one texture.
[[nodiscard]] Json shaderJsonShowing(const std::string& path);

[[nodiscard]] Shader shaderOfJson(const Json& json, const std::filesystem::path& folder = {});

/// A PNG of one pixel.
[[nodiscard]] std::string plainPng(Rgba color);

/// `png` with one more chunk after its header. Its checksum is left at 0.
[[nodiscard]] std::string withPngChunk(std::string png, const std::string& type, const std::string& data);

/// The first diagnostic of the Error that `action` throws. Its id is "none" if nothing is thrown.
[[nodiscard]] Diagnostic failureOf(const std::function<void()>& action);

/// `bytes` with a few random places overwritten, dropped or cut off.
[[nodiscard]] std::string damaged(std::string bytes, unsigned seed);

}  // namespace mainimage::test
