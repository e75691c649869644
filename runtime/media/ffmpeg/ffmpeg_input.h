#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "runtime/gl/size.h"

namespace mainimage {

constexpr int kMaxVideoSize = 8192;

/// Says whether a read waits for the decoder. Exports wait, and the player takes what is ready.
enum class ReadMode { Blocking, NonBlocking };

struct VideoInfo {
  Size size;  // This is the displayed size: after rotation, and with square pixels.
  double seconds = 0;
  std::string codec;
  std::string pixelFormat;
  bool hasAlpha = false;
  bool isHdr = false;
  std::vector<std::string> inputOptions;  // These choose a decoder that keeps the alpha.
  std::string filters;                    // These scale a decoded frame to `size` and tone-map HDR.
};

struct AudioInfo {
  std::string container;
  std::string codec;   // This is empty if the file has no audio.
  double seconds = 0;  // This is what the file declares, if anything.
};

/// An untrusted media file, and the only way in which one is passed to ffmpeg or ffprobe. They may only read
/// it as a self-contained format, so a disguised playlist or script cannot open other files or hosts.
struct FfmpegInput {
  using Arguments = std::vector<std::string>;

  std::filesystem::path path;
  std::string name;  // Messages use this, because the path of an embedded file means nothing to the user.

  /// Returns the command line that reads this file. `before` starts with the program's name.
  [[nodiscard]] Arguments command(Arguments before, const Arguments& after) const;

  /// Runs ffmpeg on this file to the end, and returns its standard output. Throws InputError.
  [[nodiscard]] std::string convert(Arguments inputOptions, const Arguments& outputOptions) const;

  /// Throws InputError if the file has no playable video.
  [[nodiscard]] VideoInfo probeVideo(const std::stop_token& stop) const;
  /// Throws InputError.
  [[nodiscard]] AudioInfo probeAudio() const;

  /// Returns the error for a file that cannot be played. `reason` is a sentence.
  [[nodiscard]] InputError failure(const std::string& reason) const;
  /// Turns what ffmpeg or ffprobe printed into a sentence for the user.
  [[nodiscard]] std::string explain(const std::string& errorText) const;
};

/// Returns the filters that turn BT.2020 video with the PQ or HLG transfer function into sRGB. They need no
/// optional library, so every ffmpeg gives the same colours.
[[nodiscard]] std::string toneMapFilters(bool isPq);
/// Returns the filters that turn premultiplied linear light, as in EXR, into sRGB that is clipped at white.
[[nodiscard]] std::string linearToSrgbFilters();

}  // namespace mainimage
