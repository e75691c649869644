#pragma once

#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "runtime/media/live_file.h"

namespace mainimage {

/// The one way in which ffmpeg and ffprobe are given a media file. They read it only as a format
/// that holds its own data, so a playlist or a script in disguise opens no other file and no host.
class FfmpegInput {
 public:
  using Words = std::vector<std::string>;

  explicit FfmpegInput(LiveFile file) : file_(std::move(file)) {}

  /// `before` starts with the program.
  [[nodiscard]] Words command(Words before, const Words& after) const;

  /// Says that the file cannot be played, and why. `reason` may be what ffmpeg printed.
  [[nodiscard]] InputError failure(const std::string& reason) const;
  /// Says that some of it could not be decoded.
  [[nodiscard]] Diagnostic damage(const std::string& errorText) const;

 private:
  [[nodiscard]] std::string url() const { return "file:" + file_.path.string(); }
  [[nodiscard]] std::string plainly(const std::string& errorText) const;

  LiveFile file_;
};

}  // namespace mainimage
