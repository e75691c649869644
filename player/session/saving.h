// What the player writes: screenshots, recordings and pasted shaders. Nothing here replaces a file.
#pragma once

#include <filesystem>
#include <string>

#include "compat/os/child_process.h"
#include "runtime/input/recording.h"
#include "runtime/media/image/image.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// Returns an unused path in `folder`, named after the untrusted `title`: "dunes.png", then "dunes-2.png".
[[nodiscard]] std::filesystem::path freePath(const std::filesystem::path& folder, std::string_view title,
                                             const std::string& extension);

/// Works like freePath() for a name that the user has chosen, and that is kept as it is.
[[nodiscard]] std::filesystem::path freePathNamed(const std::filesystem::path& stem,
                                                  const std::string& extension);

/// Returns the renderer's image with the top row first.
[[nodiscard]] Image screenshotOf(Renderer& renderer);

/// Writes a recording frame by frame. A failure throws SystemError and keeps the earlier frames.
class Recorder {
 public:
  explicit Recorder(std::filesystem::path path);

  void add(const RecordedFrame& frame);
  /// Returns whether more frames could make the file too large to be read back.
  [[nodiscard]] bool isFull() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t frameCount() const { return frameCount_; }

 private:
  std::filesystem::path path_;
  FileDescriptor file_;
  RecordingEncoder encoder_;
  std::size_t frameCount_ = 0;
  std::size_t byteCount_ = 0;
};

}  // namespace mainimage
