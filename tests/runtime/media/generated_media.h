// Generates audio and video files for tests with ffmpeg, and reads them back.
#pragma once

#include <string>
#include <vector>

#include "runtime/media/audio/samples.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/media/image/image.h"
#include "tests/support/process.h"

namespace mainimage::test {

/// Encodes one of ffmpeg's generators into `path`, and returns the path.
std::string generate(const std::string& path, const std::string& generator, const Words& options = {});

/// Returns a generator of audio whose level at time t is `formula`. Write "left|right" for stereo.
[[nodiscard]] std::string soundOf(const std::string& formula, double seconds);

/// Returns a generator of 96x16 frames, each showing its own number as bars in its top half.
[[nodiscard]] std::string numberedFrames(double seconds, const std::string& rate = "30");
/// Reads that number from the RGBA of a row of the top half, scaled to any width.
[[nodiscard]] int numberInRow(const std::uint8_t* row, int width = 96);
/// Reads that number from a frame that has its bottom row first.
[[nodiscard]] int numberOf(const Image& frame);

[[nodiscard]] FfmpegInput liveFile(const std::string& path);

/// Returns the audio of a file, as ffmpeg decodes it.
[[nodiscard]] std::vector<StereoSample> soundIn(const std::string& path);

/// Returns the JSON of a Shadertoy shader whose Image pass has an input of that type as iChannel0.
[[nodiscard]] std::string shaderJson(const std::string& code, const std::string& inputType,
                                     const std::string& inputPath = "");

/// Writes image.glsl and sound.glsl, in which mainSound(samp, time) returns `sound`.
std::string writeSoundShader(const TempFolder& folder, const std::string& sound,
                             const std::string& image = "o = vec4(0);");

/// Shows iChannel0 texel for texel.
constexpr const char* kShowChannel =
    "void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(p), 0); }\n";

}  // namespace mainimage::test
