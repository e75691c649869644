#include "player/export/export_dialog.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "player/ui/widgets.h"

namespace mainimage {
namespace {

constexpr float kExportDialogWidth = 560;
constexpr float kMinWidthForTwoColumns = 480;
constexpr float kFieldLabelWidth = 96;

struct SizePreset {
  const char* name;
  Size size;
};

constexpr auto kSizePresets = std::to_array<SizePreset>({{"720p", {1280, 720}},
                                                         {"1080p", {1920, 1080}},
                                                         {"4K", {3840, 2160}},
                                                         {"8K", {7680, 4320}},
                                                         {"Square", {1080, 1080}},
                                                         {"Portrait", {1080, 1920}},
                                                         {"Panorama", {3840, 1920}}});
constexpr std::array kExportFrameRates = {"",   "23.976", "24",    "25", "29.97",
                                          "30", "50",     "59.94", "60", "120"};

std::string formatLabelOf(const OutputFormat& format, bool isSequence) {
  const char* what = format.kind == OutputKind::Video   ? "video"
                     : format.kind == OutputKind::Audio ? "sound"
                     : isSequence                       ? "sequence"
                                                        : "image";
  return fmt::format("{} {}", absl::AsciiStrToUpper(format.extension + 1), what);
}

/// Starts the next cell with a label, and gives the rest of it to the next item.
void startField(const char* label, const char* tooltip = nullptr) {
  ImGui::TableNextColumn();
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  showDimText(label);
  if (tooltip != nullptr && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", tooltip);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + kFieldLabelWidth);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void numberField(const char* label, const char* tooltip, int& value, int lowest, int highest) {
  startField(label, tooltip);
  ImGui::InputInt(fmt::format("##{}", label).c_str(), &value);
  value = std::clamp(value, lowest, highest);
}

void chooseFormat(ExportSettings& settings) {
  startField("Format");
  if (!ImGui::BeginCombo("##format", formatLabelOf(*settings.format, settings.isSequence).c_str(),
                         ImGuiComboFlags_HeightLarge))
    return;
  for (const bool isSequence : {false, true}) {
    for (const OutputFormat& format : outputFormats()) {
      const bool isImage = format.kind == OutputKind::Image;
      if ((isSequence && !isImage) ||
          !ImGui::Selectable(formatLabelOf(format, isSequence).c_str(),
                             &format == settings.format && isSequence == settings.isSequence))
        continue;
      settings.name = settings.stem();
      settings.choose(format, isSequence);
    }
  }
  ImGui::EndCombo();
}

void chooseSize(ExportSettings& settings, Size window) {
  startField("Size");
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
  if (std::array sides = {settings.size().width, settings.size().height};
      ImGui::InputInt2("##size", sides.data()))
    settings.chosenSize = {std::max(sides[0], 1), std::max(sides[1], 1)};
  ImGui::SameLine();
  if (!ImGui::BeginCombo("##sizes", "", ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) return;
  const auto offer = [&](const SizePreset& preset) {
    const std::string label = fmt::format("{}  {} x {}", preset.name, preset.size.width, preset.size.height);
    if (ImGui::Selectable(label.c_str(), preset.size == settings.size())) settings.chosenSize = preset.size;
  };
  offer({"As on screen", window});
  std::ranges::for_each(kSizePresets, offer);
  ImGui::EndCombo();
}

void chooseTimes(ExportSettings& settings) {
  if (!settings.replays) {
    startField(settings.isStill() ? "Time" : "Start", "Buffers are first run from 0 up to this time");
    ImGui::InputDouble("##start", &settings.startSeconds, 0, 0, "%.3f s");
  }
  if (settings.isStill()) return;
  if (settings.hasDuration()) {
    startField("Duration");
    ImGui::InputDouble("##duration", &settings.seconds, 0, 0, "%g s");
    settings.seconds = std::max(settings.seconds, 0.001);
  }
  if (!settings.hasPixels()) return;
  const auto labelOf = [&](const std::string& rate) {
    return !rate.empty() ? rate : settings.replays ? "As recorded" : "Default";
  };
  startField("Frame rate");
  if (!ImGui::BeginCombo("##rate", labelOf(settings.frameRate).c_str(), ImGuiComboFlags_HeightLarge)) return;
  for (const char* rate : kExportFrameRates) {
    if (ImGui::Selectable(labelOf(rate).c_str(), rate == settings.frameRate)) settings.frameRate = rate;
  }
  ImGui::EndCombo();
}

void chooseQuality(ExportSettings& settings) {
  if (!settings.hasPixels()) return;
  numberField("Supersample", "Draw this many times as wide and high, for smooth edges",
              settings.supersampling, 1, 16);
  numberField("Motion blur", "Average this many points in time into each frame", settings.blurSamples, 1,
              1024);
  if (settings.canStateDpi())
    numberField("DPI", "The resolution for printing, or 0 to state none", settings.dotsPerInch, 0, 10'000);
  if (settings.format->hasPalette)
    numberField("Colours", "Fewer colours make a smaller file", settings.colors, 4, 256);
}

void chooseSwitches(ExportSettings& settings, const ExportContext& context) {
  bool isFirst = true;
  const auto offer = [&](bool applies, const std::string& label, const char* tooltip, bool& isOn) {
    if (!applies) return;
    if (!std::exchange(isFirst, false)) continueRow(buttonWidthOf(label) + ImGui::GetFrameHeight());
    ImGui::Checkbox(label.c_str(), &isOn);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", tooltip);
  };
  offer(settings.canLoop(), "Loop", "Make the end run seamlessly into the start", settings.loops);
  offer(settings.canLoop() && settings.loops, "Find the period",
        "Make the loop as long as the shader takes to repeat", settings.findsPeriod);
  offer(settings.canKeepAlpha(), "Alpha", "Keep the shader's alpha, which Shadertoy ignores",
        settings.keepsAlpha);
  offer(settings.deepColorBits() > 0, fmt::format("{} bits", settings.deepColorBits()),
        "Write this many bits for each component", settings.hasDeepColor);
  offer(settings.hasPixels(), "360 degrees", "Write an equirectangular panorama", settings.isPanorama);
  offer(context.hasInputRecording && !settings.rendersAll, "Recorded input",
        "Replay the mouse, keys and sliders that you recorded", settings.replays);
  offer(!context.collection.empty() && !settings.replays, "All shaders",
        ("Export each shader in " + context.collection + ", as it is saved").c_str(), settings.rendersAll);
}

}  // namespace

void drawExportDialog(GuiFrame& frame, ExportSettings& settings, const ExportContext& context) {
  const Panel panel(frame, "export", {0.5F, 0.4F}, kExportDialogWidth);
  showHeading(frame, "Export");
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {6, 3});
  if (ImGui::BeginTable("fields", ImGui::GetWindowWidth() < kMinWidthForTwoColumns ? 1 : 2,
                        ImGuiTableFlags_SizingStretchSame)) {
    chooseFormat(settings);
    startField("Name", "An extension chooses the format, and a path another folder");
    if (ImGui::IsWindowAppearing()) {
      ImGui::SetWindowFocus();
      ImGui::SetKeyboardFocusHere();
    }
    if (editText("##name", settings.name) && settings.formatOfName() != nullptr)
      settings.choose(*settings.formatOfName(), settings.isSequence);
    if (settings.hasPixels()) chooseSize(settings, frame.status.session->size());
    chooseTimes(settings);
    chooseQuality(settings);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  chooseSwitches(settings, context);
  ImGui::Separator();
  if (accentButton("Export")) frame.actions.callbacks.push_back(context.start);
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) frame.actions.commands.push_back(PlayerCommand::Export);
  ImGui::SameLine();
  ImGui::PushTextWrapPos();
  showDimText("to " + frame.gui.prepare(context.output, 300));
  ImGui::PopTextWrapPos();
}

}  // namespace mainimage
