#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "runtime/export/image_encoders.h"
#include "runtime/export/job.h"
#include "runtime/gl/texture.h"

namespace mainimage {

/// The pixel format in which an encoder takes frames. YUV is BT.709 in limited range.
struct FrameLayout {
  const char* ffmpegName = "rgba";
  PixelFormat format = PixelFormat::Rgba8;  // The image is drawn and read back in this format.
  const char* planes = "";                  // For example "Y UV". RGBA has none.
  int chromaSubsampling = 1;
};

/// ffmpeg's arguments are separated by spaces. {crf}, {preset} and {bitrate} in them are filled in.
struct VideoEncoder {
  const char* name;
  const char* arguments;
};

enum class OutputKind { Image, Video, Audio, Raw };

/// A row of the table of the formats that can be exported.
struct OutputFormat {
  const char* extension;
  OutputKind kind;
  FrameLayout layout;
  std::optional<FrameLayout> alphaLayout;  // A format without one cannot hold alpha.
  std::optional<FrameLayout> oddSizeLayout;
  std::string (*encodeImage)(const Frame& frame, bool withAlpha, int quality) = nullptr;
  const char* trailer = "";                // A complete image file ends with this.
  std::span<const VideoEncoder> encoders;  // The first that works is used.
  const char* audioArguments = nullptr;
  const char* muxerArguments = nullptr;
  int defaultCrf = 0;
  double maxDefaultFrameRate = 1e3;  // The default frame rate is capped at this.

  [[nodiscard]] bool holdsSound() const { return kind == OutputKind::Audio || audioArguments != nullptr; }
  [[nodiscard]] FrameLayout layoutFor(const Job& job) const;
};

[[nodiscard]] std::span<const OutputFormat> outputFormats();

/// The value of --output: a file's name, a pattern such as "x_%04d.png", or "-".
class OutputName {
 public:
  /// Throws InputError for an unknown extension.
  explicit OutputName(const std::string& name);

  [[nodiscard]] const OutputFormat& format() const { return *format_; }
  [[nodiscard]] OutputKind kind() const { return format_->kind; }
  [[nodiscard]] bool isSequence() const { return digits_ > 0; }
  [[nodiscard]] bool isStill() const { return kind() == OutputKind::Image && !isSequence(); }
  [[nodiscard]] std::filesystem::path pathOf(std::int64_t frame = 0) const;
  /// Returns the numbers of the sequence's files that exist, in order.
  [[nodiscard]] std::set<std::int64_t> existingFrames() const;

 private:
  const OutputFormat* format_;
  std::string beforeNumber_;
  int digits_ = 0;
  std::string afterNumber_;
};

}  // namespace mainimage
