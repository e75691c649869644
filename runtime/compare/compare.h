// Checks that a port draws what its original draws, and diagnoses any difference.
#pragma once

#include <chrono>
#include <filesystem>

#include "runtime/compare/explore/input_space.h"
#include "runtime/compare/measure/comparison.h"
#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage::compare {

/// The default size is small for speed. It is neither square nor 16:9, so that a wrong aspect ratio shows.
constexpr Size kDefaultSize = {200, 120};
constexpr int kDefaultFrameCount = 24;

struct Options {
  MediaLibrary media;
  DiskCache cache;
  /// For two shaders, the job gives the frames that run before the simulated time skips and mouse input. For
  /// a capture, it describes how the capture was made: an image shows the last frame, and a video is compared
  /// for at most `frameCount` frames.
  Job job = {.size = kDefaultSize, .frameCount = kDefaultFrameCount};
  /// This limits the search for causes.
  std::chrono::duration<double> timeout = std::chrono::seconds(30);
  /// This scales the work that goes into exploring two shaders' inputs. With 0, only the job's frames and a
  /// short script after them are compared.
  double effort = 1;
  FixedInputs fixed;
  bool needsImages = false;  // Otherwise, identical shaders are not drawn.
  /// These words load each side in `render`. Without them, a difference comes with no commands.
  std::vector<std::string> originalWords;
  std::vector<std::string> portWords;
  std::vector<std::string> wordsToLendChannels;  // They follow `portWords` if the port inherits channels.
};

/// Both functions need a current GL context. They throw ShaderError if the original does not compile, and
/// InputError if a file cannot be read.
[[nodiscard]] Comparison compareShaders(const gl::Device& device, Shader original, Shader port,
                                        Options options);
[[nodiscard]] Comparison compareWithCapture(const gl::Device& device, const Shader& original,
                                            const std::filesystem::path& capture, const Options& options);

}  // namespace mainimage::compare
