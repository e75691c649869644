// Proves a port right, or says what is wrong with it. docs/guides/comparing.md has the method.
#pragma once

#include <chrono>
#include <filesystem>

#include "runtime/compare/measure/comparison.h"
#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage::compare {

/// Small, to be quick; neither square nor 16:9, to show a wrong or a fixed aspect.
constexpr Size kDefaultSize = {200, 120};
constexpr int kDefaultFrameCount = 24;
/// A fixed date lets a verdict be had again.

struct Options {
  MediaLibrary media;
  DiskCache cache;
  /// For two shaders, the frames that run before time jumps and the mouse acts. For a capture, how it was
  /// made: a picture shows the last of the frames, and a video is compared for that many at most.
  Job job = {.size = kDefaultSize, .frameCount = kDefaultFrameCount};
  /// The search for causes ends after this long.
  std::chrono::duration<double> timeout = std::chrono::seconds(30);
};

/// Both need a current context. They throw ShaderError if the original does not compile, and InputError for
/// a file that cannot be read.
[[nodiscard]] Comparison compareShaders(const gl::Device& device, const Shader& original, Shader port,
                                        const Options& options);
[[nodiscard]] Comparison compareWithCapture(const gl::Device& device, const Shader& original,
                                            const std::filesystem::path& capture, const Options& options);

}  // namespace mainimage::compare
