#include "tests/support/drawing.h"

#include "compat/formats/common/collection.h"
#include "compat/os/files.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage::test {

std::string mainImageOf(const std::string& body) {
  return "void mainImage(out vec4 o, in vec2 p) { " + body + " }\n";
}

std::string greenIf(const std::string& condition, const std::string& statements) {
  return mainImageOf(statements + " o = (" + condition + ") ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);");
}

Shader snippetOf(const std::string& code) {
  return importSnippet(code, {"test.glsl"});
}

Rgba pixelOf(const Image& image, int x, int y) {
  const std::size_t at = 4 * (static_cast<std::size_t>(y) * image.size.width + x);
  return {image.texels.at(at), image.texels.at(at + 1), image.texels.at(at + 2), image.texels.at(at + 3)};
}

Image imageOf(Renderer& renderer) {
  return {.size = renderer.size(), .texels = renderer.canvas().readBytes(renderer.image())};
}

Image readImageFile(const std::string& path) {
  return decodeImage(readFile(path), path);
}

std::string pngOf(Size size, const std::vector<Rgba>& pixels) {
  std::vector<std::uint8_t> bytes;
  for (const Rgba& pixel : pixels) bytes.insert(bytes.end(), pixel.begin(), pixel.end());
  return encodePng(Image{.size = size, .texels = bytes}, true);
}

std::shared_ptr<const CompiledShader> DrawingTest::compile(Shader shader) const {
  return compileShader(context.device(), std::move(shader), options);
}

Renderer DrawingTest::rendererOf(Shader shader, Size size) const {
  return {compile(std::move(shader)), size};
}

Rgba DrawingTest::colorOf(Shader shader, const FrameInput& input) const {
  Renderer renderer = rendererOf(std::move(shader));
  renderer.draw(input);
  gl::checkErrors("drawing");
  return pixelOf(imageOf(renderer));
}

}  // namespace mainimage::test
