#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/export/output_format.h"

namespace mainimage {

/// What the user has chosen in the export dialog. `render` checks the values, so that is written only once.
struct ExportSettings {
  const OutputFormat* format = &outputFormats().front();
  bool isSequence = false;  // An image format is written as one file for each frame.
  std::string name;         // It need not have the extension.
  std::array<int, 2> size = {1920, 1080};
  double startSeconds = 0;
  double seconds = 10;
  std::string frameRate;  // If it is empty, `render` chooses.
  int supersampling = 1;
  int blurSamples = 1;
  int dotsPerInch = 0;
  int colors = 256;
  bool loops = false;
  bool keepsAlpha = false;
  bool has16Bits = false;
  bool isPanorama = false;
  bool replays = false;
  bool rendersAll = false;

  /// Changes the format. A video or a sequence then starts at 0, and not at the time of the still.
  void choose(const OutputFormat& newFormat, bool asSequence);
  /// Returns the format that the extension of `name` stands for, or null.
  [[nodiscard]] const OutputFormat* formatOfName() const;
  /// Returns `name` without that extension.
  [[nodiscard]] std::string stem() const;

  [[nodiscard]] bool isImage() const { return format->kind == OutputKind::Image; }
  [[nodiscard]] bool isStill() const { return isImage() && !isSequence; }
  [[nodiscard]] bool hasPixels() const { return format->kind != OutputKind::Audio; }
  [[nodiscard]] bool canLoop() const { return hasPixels() && !isStill() && !replays; }
  [[nodiscard]] bool canKeepAlpha() const { return hasPixels() && format->holdsAlpha(); }
  [[nodiscard]] bool canHave16Bits() const { return std::string_view(format->extension) == ".png"; }
  [[nodiscard]] bool canStateDpi() const { return isImage(); }
  [[nodiscard]] bool hasPalette() const { return std::string_view(format->extension) == ".gif"; }
};

/// Returns the options of `render` for the settings that apply to the chosen format.
[[nodiscard]] std::vector<std::string> renderOptionsOf(const ExportSettings& settings);

}  // namespace mainimage
