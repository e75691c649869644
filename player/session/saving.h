// What the player writes: screenshots, recordings and pasted shaders. Nothing here replaces a file.
#pragma once

#include <filesystem>
#include <string>

#include "compat/os/child_process.h"
#include "runtime/input/recording.h"
#include "runtime/media/image/image.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// A path in `folder` that is not taken, named after the untrusted `title`: "dunes.png", then "dunes-2.png".
[[nodiscard]] std::filesystem::path freePath(const std::filesystem::path& folder, std::string_view title,
                                             const std::string& extension);

/// For a message that the user may copy into a command.
[[nodiscard]] std::string shellQuoted(const std::string& text);

/// The renderer's picture, with the top row first.
[[nodiscard]] Image screenshotOf(Renderer& renderer);

/// Writes a recording as it is made. A failure is thrown as SystemError, and spares the earlier frames.
class Recorder {
 public:
  explicit Recorder(std::filesystem::path path);

  void add(const RecordedFrame& frame);
  /// Whether more frames might make a file that cannot be read.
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
