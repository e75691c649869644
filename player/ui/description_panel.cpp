#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/shader_summary.h"
#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr float kDescriptionWidth = 440;
constexpr std::size_t kMaxDescriptionLines = 100;
constexpr std::size_t kMaxDescriptionLineLength = 2000;

}  // namespace

void drawDescriptionPanel(GuiFrame& frame, const Shader& shader, const std::string& licence) {
  const ShaderInfo& info = shader.info;
  const Panel panel(frame, "description", {0, 1}, kDescriptionWidth);
  ImGui::PushTextWrapPos();
  const auto prepared = [&](std::string_view text) {
    return frame.gui.prepare(text, kMaxDescriptionLineLength);
  };
  showText(prepared(info.title), kAccentColor);
  showDimText(prepared(info.author.empty() ? licence : fmt::format("by {}, {}", info.author, licence)));
  const std::string description = descriptionOf(shader);
  std::vector<std::string_view> lines = splitLines(description);
  lines.resize(description.empty() ? 0 : std::min(lines.size(), kMaxDescriptionLines));
  std::string text;
  for (const std::string_view line : lines) text += prepared(line) + '\n';
  if (!text.empty()) showText(text);
  if (!info.tags.empty()) showDimText(prepared(fmt::format("Tags: {}", fmt::join(info.tags, ", "))));
  ImGui::PopTextWrapPos();
  if (ImGui::SmallButton("Close")) frame.actions.commands.push_back(PlayerCommand::Description);
}

}  // namespace mainimage
