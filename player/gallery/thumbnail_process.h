// Thumbnails are drawn by another process, so that a shader which hangs or crashes the driver harms nothing.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "compat/os/child_process.h"
#include "compat/shader_summary.h"
#include "runtime/gl/headless_context.h"
#include "runtime/media/image/image.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

constexpr Size kGalleryThumbnailSize = {320, 180};

struct ThumbnailFrame {
  std::optional<Image> image;  // Its top row comes first.
  std::string error;           // This says why there is no image.
  bool isStill = false;        // The image is the same as the one before.
  bool hasCrashed = false;     // The process has crashed or hung, and was ended.
};

/// The player's end of the process, which is started on demand and again after a failure.
class ThumbnailProcess {
 public:
  /// `command` must start a process that calls serveThumbnails().
  explicit ThumbnailProcess(std::vector<std::string> command,
                            std::chrono::milliseconds timeout = std::chrono::seconds(30))
      : command_(std::move(command)), timeout_(timeout) {}

  /// Both wait for the frame. If `stop` is requested meanwhile, they end the process and return nothing.
  [[nodiscard]] std::optional<ThumbnailFrame> firstFrame(const ShaderAddress& shader,
                                                         const std::stop_token& stop);
  /// Draws the same shader `seconds` later.
  [[nodiscard]] std::optional<ThumbnailFrame> nextFrame(double seconds, const std::stop_token& stop);
  void end() { process_.reset(); }

 private:
  std::optional<ThumbnailFrame> ask(const Json& request, const std::stop_token& stop);
  void start();

  std::vector<std::string> command_;
  std::chrono::milliseconds timeout_;
  FileDescriptor requests_;
  FileDescriptor replies_;
  std::optional<ChildProcess> process_;
};

struct ThumbnailServerOptions {
  gl::ContextOptions context;
  std::function<Shader(const ShaderAddress&)> load;
  std::function<CompileOptions(const gl::Device&)> compiling;
};

/// Answers the requests of a ThumbnailProcess until that closes its pipe.
void serveThumbnails(const ThumbnailServerOptions& options);

}  // namespace mainimage
