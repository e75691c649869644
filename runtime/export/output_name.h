#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace mainimage {

enum class OutputFormat { Png, Jpeg, Mp4, Webm, Gif, Wav, Raw };

/// The OUT of the command line.
class OutputName {
 public:
  /// Throws InputError for a name that asks for no format of ours.
  explicit OutputName(const std::string& name);

  [[nodiscard]] OutputFormat format() const { return format_; }
  [[nodiscard]] bool isImage() const { return format_ == OutputFormat::Png || format_ == OutputFormat::Jpeg; }
  [[nodiscard]] bool holdsSound() const {
    return format_ == OutputFormat::Mp4 || format_ == OutputFormat::Webm || format_ == OutputFormat::Wav;
  }
  /// A picture for every frame, as "x_%04d.png" asks.
  [[nodiscard]] bool isSequence() const { return isSequence_; }
  [[nodiscard]] bool isStill() const { return isImage() && !isSequence_; }
  [[nodiscard]] std::filesystem::path pathOf(std::int64_t frame = 0) const;

 private:
  OutputFormat format_ = OutputFormat::Raw;
  bool isSequence_ = false;
  std::string beforeNumber_;
  int digits_ = 1;
  std::string afterNumber_;
};

}  // namespace mainimage
