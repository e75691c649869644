#include "player/export/export_settings.h"

#include <fmt/format.h>

#include <cstring>

#include "compat/base/text.h"

namespace mainimage {

void ExportSettings::choose(const OutputFormat& newFormat, bool asSequence) {
  const bool wasStill = isStill();
  format = &newFormat;
  isSequence = asSequence && isImage();
  if (wasStill && !isStill()) startSeconds = 0;
}

const OutputFormat* ExportSettings::formatOfName() const {
  for (const OutputFormat& each : outputFormats()) {
    if (lowercase(name).ends_with(each.extension)) return &each;
  }
  return nullptr;
}

std::string ExportSettings::stem() const {
  const OutputFormat* named = formatOfName();
  const std::string rest =
      name.substr(0, name.size() - (named != nullptr ? std::strlen(named->extension) : 0));
  return rest.empty() ? "shader" : rest;
}

std::vector<std::string> renderOptionsOf(const ExportSettings& settings) {
  std::vector<std::string> options;
  const auto addIf = [&](bool applies, std::string option) {
    if (applies) options.push_back(std::move(option));
  };
  const bool hasPixels = settings.hasPixels();
  addIf(hasPixels, fmt::format("--size={}x{}", settings.size[0], settings.size[1]));
  addIf(!settings.replays, fmt::format("--start={}", settings.startSeconds));
  addIf(!settings.replays && !settings.isStill(), fmt::format("--duration={}", settings.seconds));
  addIf(hasPixels && !settings.isStill() && !settings.frameRate.empty(), "--fps=" + settings.frameRate);
  addIf(hasPixels && settings.supersampling != 1, fmt::format("--supersample={}", settings.supersampling));
  addIf(hasPixels && settings.blurSamples != 1, fmt::format("--motion-blur={}", settings.blurSamples));
  addIf(settings.canStateDpi() && settings.dotsPerInch != 0, fmt::format("--dpi={}", settings.dotsPerInch));
  addIf(settings.hasPalette() && settings.colors != ExportSettings().colors,
        fmt::format("--colors={}", settings.colors));
  addIf(settings.canLoop() && settings.loops, "--loop");
  addIf(settings.canKeepAlpha() && settings.keepsAlpha, "--alpha");
  addIf(settings.canHave16Bits() && settings.has16Bits, "--depth=16");
  addIf(hasPixels && settings.isPanorama, "--projection=equirect");
  addIf(settings.rendersAll, "--all");
  return options;
}

}  // namespace mainimage
