#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "compat/base/limits.h"
#include "runtime/export/image/image_encoder.h"
#include "runtime/export/job.h"
#include "runtime/export/spherical_video.h"

namespace mainimage {

/// The pixel format in which an encoder takes frames. YUV is BT.709 in limited range.
struct FrameLayout {
  const char* ffmpegName = "rgba";
  int depth = 8;  // The bits of each sample in the file.
  bool hasAlpha = true;
  const char* planes = "";  // For example "Y UV". RGBA has none.
  Size chromaStep;          // This many pixels share one sample of U and V.
  bool needsEvenSize = false;
  const char* encoderArguments = "";

  [[nodiscard]] PixelFormat drawnFormat() const {
    return depth > 8 ? PixelFormat::Rgba32F : PixelFormat::Rgba8;
  }
};

/// A view of a frame's pixels, or of a band of its rows.
struct Frame {
  std::int64_t number = 0;
  std::int64_t firstRow = 0;
  std::vector<Row> rows;  // These run from the top, one plane after another.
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
  std::span<const FrameLayout> layouts;  // The first that suits the job is used.
  std::unique_ptr<ImageEncoder> (*startImage)(const ImageHeader& header, std::ostream& file) = nullptr;
  int maxImageSize = limits::kMaxTiledSize;
  bool isLinear = false;                   // Readers take its values for linear light, and not for sRGB.
  const char* trailer = "";                // A complete image file ends with this.
  std::span<const VideoEncoder> encoders;  // The first that works is used.
  const char* audioArguments = nullptr;
  const char* muxerArguments = nullptr;
  const SphericalTagging* spherical = nullptr;
  bool hasPalette = false;
  int defaultCrf = 0;
  double maxDefaultFrameRate = 1e3;  // The default frame rate is capped at this.

  [[nodiscard]] bool holdsSound() const { return kind == OutputKind::Audio || audioArguments != nullptr; }
  [[nodiscard]] bool holdsAlpha() const { return std::ranges::any_of(layouts, &FrameLayout::hasAlpha); }
  /// Throws InputError if the format cannot hold the job's alpha or depth.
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
