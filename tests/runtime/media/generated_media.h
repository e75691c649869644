// Music and videos that tests make with ffmpeg, and ways to read them back.
#pragma once

#include <string>
#include <vector>

#include "runtime/media/audio/samples.h"
#include "runtime/media/live_file.h"
#include "tests/support/process.h"

namespace mainimage::test {

/// Encodes one of ffmpeg's generators into `path`, and returns the path.
std::string generate(const std::string& path, const std::string& generator, const Words& options = {});

/// A generator of sound whose level at time t is `formula`; "left|right" for two sides.
[[nodiscard]] std::string soundOf(const std::string& formula, double seconds);

/// A generator of 96x16 frames, each with its own number as bars in its top half.
[[nodiscard]] std::string numberedFrames(double seconds, const std::string& rate = "30");
/// Reads that number from the RGBA of a row of the top half, scaled to any width.
[[nodiscard]] int numberInRow(const std::uint8_t* row, int width = 96);
/// For a frame with its bottom row first.
[[nodiscard]] int numberOf(const Image& frame);

[[nodiscard]] LiveFile liveFile(const std::string& path);

/// The sound of a file, as ffmpeg decodes it.
[[nodiscard]] std::vector<StereoSample> soundIn(const std::string& path);

/// The JSON of a shader from the site, whose Image pass has an input of that type as iChannel0.
[[nodiscard]] std::string shaderJson(const std::string& code, const std::string& inputType,
                                     const std::string& inputPath = "");

/// A folder's image.glsl and sound.glsl, in which mainSound(samp, time) returns `sound`.
std::string writeSoundShader(const TempFolder& folder, const std::string& sound,
                             const std::string& image = "o = vec4(0);");

/// Shows iChannel0 texel for texel.
constexpr const char* kShowChannel =
    "void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(p), 0); }\n";

}  // namespace mainimage::test
