#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/export/output_format.h"

namespace mainimage {

/// What the user has chosen in the export dialog. `render` checks the values, so that is written only once.
struct ExportSettings {
  const OutputFormat* format = &outputFormats().front();
  bool isSequence = false;  // An image format is written as one file for each frame.
  std::string name;         // It need not have the extension.
  std::optional<Size> chosenSize;
  std::optional<Size> shaderSize;  // A sketch may state its own size.
  double startSeconds = 0;
  double seconds = 10;
  std::string frameRate;  // If it is empty, `render` chooses.
  int supersampling = 1;
  int blurSamples = 1;
  int dotsPerInch = 0;
  int colors = 256;
  bool loops = false;
  bool findsPeriod = true;  // A loop is as long as the shader takes to repeat.
  bool keepsAlpha = false;
  bool hasDeepColor = false;
  bool isPanorama = false;
  bool replays = false;
  bool rendersAll = false;

  /// Changes the format. A video or a sequence then starts at 0, and not at the time of the still.
  void choose(const OutputFormat& newFormat, bool asSequence);
  /// Returns the format that the extension of `name` stands for, or null.
  [[nodiscard]] const OutputFormat* formatOfName() const;
  /// Returns `name` without that extension.
  [[nodiscard]] std::string stem() const;
  [[nodiscard]] Size size() const;

  [[nodiscard]] bool isImage() const { return format->kind == OutputKind::Image; }
  [[nodiscard]] bool isStill() const { return isImage() && !isSequence; }
  [[nodiscard]] bool hasPixels() const { return format->kind != OutputKind::Audio; }
  [[nodiscard]] bool canLoop() const { return hasPixels() && !isStill() && !replays; }
  [[nodiscard]] bool canKeepAlpha() const { return hasPixels() && format->holdsAlpha(); }
  [[nodiscard]] bool hasDuration() const {
    return !replays && !isStill() && !(canLoop() && loops && findsPeriod);
  }
  /// Returns the bits that `--depth 16` gives the format, or 0 if that changes nothing.
  [[nodiscard]] int deepColorBits() const;
  [[nodiscard]] bool canStateDpi() const { return isImage(); }
};

/// Returns the options of `render` for the settings that apply to the chosen format.
[[nodiscard]] std::vector<std::string> renderOptionsOf(const ExportSettings& settings);

}  // namespace mainimage
