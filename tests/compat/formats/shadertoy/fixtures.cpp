#include "tests/compat/formats/shadertoy/fixtures.h"

#include <algorithm>
#include <random>

#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/media/stock_media.h"

namespace mainimage::test {

std::string stockPath(const std::string& name) {
  return shadertoyPathOf(*std::ranges::find(stockAssets(), name, &StockAsset::name));
}

Json inputJson(const std::string& type, const std::string& path, int channel, const Json& id) {
  return {{"type", type},
          {"filepath", path},
          {"channel", channel},
          {"id", id},
          {"sampler", {{"filter", "linear"}, {"wrap", "repeat"}, {"vflip", "false"}}}};
}

Json passJson(const std::string& type, const std::vector<Json>& inputs, const std::string& code) {
  return {{"type", type}, {"inputs", inputs}, {"outputs", Json::array()}, {"code", code}};
}

Json shaderJson(const std::vector<Json>& passes, const std::string& title) {
  return {{"ver", "0.1"},
          {"info", {{"id", "Ab1Cd2"}, {"name", title}, {"username", "author"}}},
          {"renderpass", passes}};
}

Json shaderJsonShowing(const std::string& path) {
  return shaderJson({passJson("image", {inputJson("texture", path)})});
}

Shader shaderOfJson(const Json& json, const std::filesystem::path& folder) {
  return readShadertoyJson(json.dump(), {"test.json", folder}).pick();
}

std::string plainPng(Rgba color) {
  return pngOf({1, 1}, {color});
}

std::string withPngChunk(std::string png, const std::string& type, const std::string& data) {
  constexpr std::size_t kHeaderEnd = 33;
  return png.insert(
      kHeaderEnd, std::string{0, 0, 0, static_cast<char>(data.size())} + type + data + std::string(4, '\0'));
}

Diagnostic failureOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.diagnostics().front();
  }
  return {.id = "none"};
}

std::string damaged(std::string bytes, unsigned seed) {
  std::mt19937 random(seed);
  for (unsigned count = 1 + random() % 3; count > 0 && !bytes.empty(); --count) {
    const std::size_t at = random() % bytes.size();
    switch (random() % 6) {
      case 0: bytes.resize(at); break;
      case 1: bytes.erase(at, 1 + random() % 8); break;
      default: bytes[at] = static_cast<char>(random());
    }
  }
  return bytes;
}

}  // namespace mainimage::test
