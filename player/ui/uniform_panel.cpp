#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"
#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr float kUniformPanelWidth = 300;
constexpr float kUniformNameWidth = 105;
constexpr std::size_t kMaxLabelLength = 40;

bool adjustColor(std::span<double> components) {
  std::array<float, 4> color = {0, 0, 0, 1};
  std::ranges::copy(components, color.begin());
  const ImGuiColorEditFlags flags =
      ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
      ImGuiColorEditFlags_Float |
      (components.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
  if (ImGui::ColorButton("##color", {color[0], color[1], color[2], color[3]}, flags,
                         {ImGui::GetContentRegionAvail().x, 0}))
    ImGui::OpenPopup("picker");
  if (!ImGui::BeginPopup("picker")) return false;
  const bool hasChanged = ImGui::ColorPicker4("##picker", color.data(), flags);
  ImGui::EndPopup();
  if (hasChanged) std::copy_n(color.begin(), components.size(), components.begin());
  return hasChanged;
}

bool chooseFrom(const std::vector<UniformChoice>& choices, double& value) {
  const auto current = std::ranges::find(choices, value, &UniformChoice::value);
  const auto labelOf = [](const std::string& text) {
    return absl::StrReplaceAll(printable(text), {{"##", "# #"}});
  };
  if (!ImGui::BeginCombo("##value",
                         labelOf(current == choices.end() ? fmt::to_string(value) : current->label).c_str()))
    return false;
  const double before = value;
  for (const UniformChoice& choice : choices) {
    ImGui::PushID(static_cast<int>(&choice - choices.data()));
    if (ImGui::Selectable(labelOf(choice.label).c_str(), choice.value == before)) value = choice.value;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return value != before;
}

bool adjustNumber(const UniformControl& control, double initial, double& value) {
  if (!control.hint.choices.empty()) return chooseFrom(control.hint.choices, value);
  if (control.hint.isEvent) {
    if (!ImGui::Button("Trigger", {ImGui::CalcItemWidth(), 0})) return false;
    value = 1;
    return true;
  }
  if (control.kind == UniformControl::Kind::Boolean) {
    bool isOn = value != 0;
    if (!ImGui::Checkbox("##value", &isOn)) return false;
    value = isOn ? 1 : 0;
    return true;
  }
  const UniformHint& hint = control.hint;
  const bool isInteger = control.kind == UniformControl::Kind::Integer;
  const char* format = isInteger ? "%.0f" : "%.3f";
  // Dear ImGui asserts on ranges near the limits of the type.
  const bool hasRange =
      hint.lowest != hint.highest && std::abs(hint.lowest) + std::abs(hint.highest) < FLT_MAX;
  const auto dragSpeed = static_cast<float>(isInteger ? 0.1 : std::max(std::abs(initial), 1.0) / 200);
  const bool hasChanged =
      hasRange
          ? ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &hint.lowest, &hint.highest, format,
                                ImGuiSliderFlags_NoInput | (isInteger ? 0 : ImGuiSliderFlags_NoRoundToFormat))
          : ImGui::DragScalar("##value", ImGuiDataType_Double, &value, dragSpeed, nullptr, nullptr, format,
                              ImGuiSliderFlags_NoInput);
  if (hasChanged && hasRange && hint.step > 0) {
    const double stepped = hint.lowest + std::round((value - hint.lowest) / hint.step) * hint.step;
    value = std::clamp(stepped, std::min(hint.lowest, hint.highest), std::max(hint.lowest, hint.highest));
  }
  return hasChanged;
}

/// Draws the row for the array element of `value` that starts at component `first`.
bool adjustElement(const UniformControl& control, UniformValue& value, int first) {
  const bool isArray = std::ssize(value) > control.components;
  ImGui::AlignTextToFramePadding();
  const std::string name =
      control.hint.label.empty() ? control.name : printable(control.hint.label, kMaxLabelLength);
  showText(isArray ? fmt::format("{}[{}]", name, first / control.components) : name);
  if (ImGui::GetItemRectSize().x < kUniformNameWidth - 2 * kPanelMargin) ImGui::SameLine(kUniformNameWidth);
  if (control.hint.isColor) return adjustColor(std::span(value).subspan(first, control.components));

  constexpr float kGap = 3;
  const float width =
      (ImGui::GetContentRegionAvail().x + kGap) / static_cast<float>(control.components) - kGap;
  bool hasChanged = false;
  for (int i = first; i < first + control.components; ++i) {
    if (i > first) ImGui::SameLine(0, kGap);
    ImGui::PushID(i);
    ImGui::SetNextItemWidth(width);
    hasChanged |= adjustNumber(control, control.initial[i], value[i]);
    ImGui::PopID();
  }
  return hasChanged;
}

std::string asOptions(const UniformValues& values) {
  std::string options;
  for (const auto& [name, value] : values) {
    const std::vector<float> rounded(value.begin(), value.end());  // GL receives floats as well.
    options += fmt::format("{}--set {}={}", options.empty() ? "" : " ", name, fmt::join(rounded, ","));
  }
  return options;
}

}  // namespace

void drawUniformPanel(GuiFrame& frame, PlaybackSession& session,
                      const std::vector<UniformControl>& controls) {
  const Panel panel(frame, "uniforms", {1, 0}, kUniformPanelWidth);
  UniformValues values = session.uniforms();
  for (const UniformControl& control : controls) {
    UniformValue value = values.contains(control.name) ? values[control.name] : control.initial;
    value.resize(control.initial.size());
    for (int first = 0; first < std::ssize(value); first += control.components) {
      ImGui::PushID(fmt::format("{} {}", control.name, first).c_str());
      if (adjustElement(control, value, first)) values[control.name] = value;
      ImGui::PopID();
    }
  }
  if (!values.empty()) {
    if (ImGui::Button("Reset")) values.clear();
    ImGui::SameLine();
    if (ImGui::Button("Copy as --set")) SDL_SetClipboardText(asOptions(values).c_str());
  }
  if (values != session.uniforms()) session.setUniforms(values);
  // In a narrow window, messages go below this panel, because they would be unreadable beside it.
  if (frame.freeTo.x - frame.freeFrom.x < 2 * kUniformPanelWidth) {
    frame.freeFrom.y += ImGui::GetWindowHeight() + kPanelMargin;
  } else {
    frame.freeTo.x -= ImGui::GetWindowWidth() + kPanelMargin;
  }
}

}  // namespace mainimage
