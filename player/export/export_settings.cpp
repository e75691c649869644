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

Size ExportSettings::size() const {
  if (chosenSize) return *chosenSize;
  return isPanorama ? Size{3840, 1920}
                    : shaderSize.value_or(format->hasPalette ? Size{640, 360} : Size{1920, 1080});
}

int ExportSettings::deepColorBits() const {
  for (const FrameLayout& layout : format->layouts) {
    const bool hasAlphaIfNeeded = layout.hasAlpha || !keepsAlpha || !canKeepAlpha();
    if (hasPixels() && hasAlphaIfNeeded && layout.depth != format->layouts.front().depth) return layout.depth;
  }
  return 0;
}

std::vector<std::string> renderOptionsOf(const ExportSettings& settings) {
  std::vector<std::string> options;
  const auto addIf = [&](bool applies, std::string option) {
    if (applies) options.push_back(std::move(option));
  };
  const bool hasPixels = settings.hasPixels();
  addIf(hasPixels, fmt::format("--size={}x{}", settings.size().width, settings.size().height));
  addIf(!settings.replays, fmt::format("--start={}", settings.startSeconds));
  addIf(settings.hasDuration(), fmt::format("--duration={}", settings.seconds));
  addIf(hasPixels && !settings.isStill() && !settings.frameRate.empty(), "--fps=" + settings.frameRate);
  addIf(hasPixels && settings.supersampling != 1, fmt::format("--supersample={}", settings.supersampling));
  addIf(hasPixels && settings.blurSamples != 1, fmt::format("--motion-blur={}", settings.blurSamples));
  addIf(settings.canStateDpi() && settings.dotsPerInch != 0, fmt::format("--dpi={}", settings.dotsPerInch));
  addIf(settings.format->hasPalette && settings.colors != ExportSettings().colors,
        fmt::format("--colors={}", settings.colors));
  addIf(settings.canLoop() && settings.loops, "--loop");
  addIf(settings.canKeepAlpha() && settings.keepsAlpha, "--alpha");
  addIf(settings.deepColorBits() > 0 && settings.hasDeepColor, "--depth=16");
  addIf(hasPixels && settings.isPanorama, "--projection=equirect");
  addIf(settings.rendersAll, "--all");
  return options;
}

}  // namespace mainimage
