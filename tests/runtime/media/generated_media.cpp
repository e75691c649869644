#include "tests/runtime/media/generated_media.h"

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>

#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

constexpr int kNumberBits = 12;

std::string ffmpegOutput(Words words) {
  words.insert(words.begin(), {"ffmpeg", "-v", "error", "-y"});
  const ProcessResult outcome = run(words);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return outcome.out;
}

}  // namespace

std::string generate(const std::string& path, const std::string& generator, const Words& options) {
  Words words = {"-f", "lavfi", "-i", generator};
  words.insert(words.end(), options.begin(), options.end());
  words.push_back("file:" + path);
  ffmpegOutput(words);
  return path;
}

std::string soundOf(const std::string& formula, double seconds) {
  return fmt::format("aevalsrc='{}':d={}", formula, seconds);
}

std::string numberedFrames(double seconds, const std::string& rate) {
  return fmt::format(
      "color=s={}x2:r={}:d={},format=gray,geq='255*lt(Y,1)*mod(floor(N/pow(2,X)),2)':interpolation=nearest,"
      "scale=96:16:flags=neighbor,setsar=1,format=yuv420p",
      kNumberBits, rate, seconds);
}

int numberInRow(const std::uint8_t* row, int width) {
  int number = 0;
  for (int bit = 0; bit < kNumberBits; ++bit)
    number |= (row[4 * ((2 * bit + 1) * width / (2 * kNumberBits))] > 127 ? 1 : 0) << bit;
  return number;
}

int numberOf(const Image& frame) {
  return numberInRow(&frame.texels[4 * frame.size.width * (frame.size.height * 3 / 4)], frame.size.width);
}

FfmpegInput liveFile(const std::string& path) {
  return {path, path};
}

std::vector<StereoSample> soundIn(const std::string& path) {
  const std::string bytes = ffmpegOutput({"-i", path, "-ar", "44100", "-ac", "2", "-f", "f32le", "-"});
  std::vector<StereoSample> samples(bytes.size() / sizeof(StereoSample));
  std::memcpy(static_cast<void*>(samples.data()), bytes.data(), bytes.size());
  return samples;
}

std::string shaderJson(const std::string& code, const std::string& inputType, const std::string& inputPath) {
  return fmt::format(
      R"({{"ver": "0.1", "info": {{"id": "Abc123"}}, "renderpass": [{{"type": "image", "code": "{}", "inputs": [
          {{"channel": 0, "type": "{}", "id": "none", "filepath": "{}",
            "sampler": {{"filter": "linear", "wrap": "clamp", "vflip": "true"}}}}]}}]}})",
      code.substr(0, code.find('\n')), inputType, inputPath);
}

std::string writeSoundShader(const TempFolder& folder, const std::string& sound, const std::string& image) {
  folder.write("sound.glsl", fmt::format("vec2 mainSound(int samp, float time) {{ return {}; }}\n", sound));
  return folder.write("image.glsl", "// @mainimage pass \"Sound\" \"sound.glsl\"\n" + mainImageOf(image));
}

}  // namespace mainimage::test
