#include "player/session/window_state.h"

#include <algorithm>

#include "compat/base/json.h"
#include "compat/os/files.h"

namespace mainimage {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Layout, showsEditor, isEditorOverImage, editorShare,
                                                editorFontScale, showsUniforms, showsDescription)

namespace {

constexpr const char* kWindowStateFile = "window.json";
constexpr int kMinRememberedSide = 100;
constexpr int kMaxRememberedSide = 16384;

}  // namespace

WindowState loadWindowState() try {
  if (stateFolder().empty()) return {};
  const Json json = parseJson(peekFile(stateFolder() / kWindowStateFile));
  WindowState state{.isMaximized = json.value("isMaximized", false),
                    .scalesAutomatically = json.value("scalesAutomatically", false),
                    .layout = json.value("layout", Layout())};
  const auto side = [&](int index) {
    return std::clamp<int>(json.at("size").at(index), kMinRememberedSide, kMaxRememberedSide);
  };
  if (json.contains("size")) state.size = {side(0), side(1)};
  state.layout.editorShare = std::clamp(state.layout.editorShare, 0.1, 0.9);
  state.layout.editorFontScale = std::clamp(state.layout.editorFontScale, 0.25, 4.0);
  return state;
} catch (const std::exception&) {
  return {};
}

void storeWindowState(const WindowState& state) try {
  if (stateFolder().empty()) return;
  Json json = {{"isMaximized", state.isMaximized},
               {"scalesAutomatically", state.scalesAutomatically},
               {"layout", state.layout}};
  if (state.size) json["size"] = {state.size->width, state.size->height};
  create_directories(stateFolder());
  writeFile(stateFolder() / kWindowStateFile, json.dump(2) + '\n');
} catch (const std::runtime_error&) {
  // The next window opens with the earlier state.
}

}  // namespace mainimage
