#include "player/ui/gui_keyboard.h"

#include <algorithm>
#include <array>
#include <utility>

#include "player/devices/desktop.h"
#include "player/session/commands.h"

namespace mainimage {
namespace {

// A field that is given the focus takes this many frames to become active.
constexpr int kFramesToFocus = 4;

using GuiKey = std::pair<SDL_Keycode, ImGuiKey>;

constexpr auto kGuiKeys = std::to_array<GuiKey>({{SDLK_TAB, ImGuiKey_Tab},
                                                 {SDLK_LEFT, ImGuiKey_LeftArrow},
                                                 {SDLK_RIGHT, ImGuiKey_RightArrow},
                                                 {SDLK_UP, ImGuiKey_UpArrow},
                                                 {SDLK_DOWN, ImGuiKey_DownArrow},
                                                 {SDLK_HOME, ImGuiKey_Home},
                                                 {SDLK_END, ImGuiKey_End},
                                                 {SDLK_DELETE, ImGuiKey_Delete},
                                                 {SDLK_BACKSPACE, ImGuiKey_Backspace},
                                                 {SDLK_RETURN, ImGuiKey_Enter},
                                                 {SDLK_KP_ENTER, ImGuiKey_Enter},
                                                 {SDLK_ESCAPE, ImGuiKey_Escape},
                                                 {SDLK_a, ImGuiKey_A},
                                                 {SDLK_c, ImGuiKey_C},
                                                 {SDLK_v, ImGuiKey_V},
                                                 {SDLK_x, ImGuiKey_X},
                                                 {SDLK_y, ImGuiKey_Y},
                                                 {SDLK_z, ImGuiKey_Z}});

// No way of sending keys works in both old and new versions of Dear ImGui.
#if IMGUI_VERSION_NUM >= 18900
void sendKey(ImGuiKey key, bool isDown) {
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // It would hold text back after a modifier's release.
  ImGui::GetIO().AddKeyEvent(key, isDown);
}

void sendModifiers(bool withControl, bool withShift, bool withAlt) {
  sendKey(ImGuiMod_Ctrl, withControl);
  sendKey(ImGuiMod_Shift, withShift);
  sendKey(ImGuiMod_Alt, withAlt);
}
#else
void sendKey(ImGuiKey key, bool isDown) {
  ImGui::GetIO().KeyMap[key] = key;
  ImGui::GetIO().KeysDown[key] = isDown;
}

void sendModifiers(bool withControl, bool withShift, bool withAlt) {
  ImGui::GetIO().KeyCtrl = withControl;
  ImGui::GetIO().KeyShift = withShift;
  ImGui::GetIO().KeyAlt = withAlt;
}
#endif

std::optional<ImGuiKey> guiKeyOf(const SDL_Keysym& key) {
  const SDL_Keycode code = latinKeyOf(key);
  const auto* found = std::ranges::find(kGuiKeys, code, &GuiKey::first);
  const bool isLetter = code >= SDLK_a && code <= SDLK_z;
  if (found == kGuiKeys.end() || (isLetter && (key.mod & KMOD_CTRL) == 0)) return std::nullopt;
  return found->second;
}

}  // namespace

GuiKeyboard::GuiKeyboard() {
  ImGuiIO& io = ImGui::GetIO();
  io.ClipboardUserData = &clipboard_;
  io.GetClipboardTextFn = [](void* text) { return static_cast<const std::string*>(text)->c_str(); };
  io.SetClipboardTextFn = [](void*, const char* text) { SDL_SetClipboardText(text); };
}

void GuiKeyboard::setModifiers(int modifiers) {
  sendModifiers((modifiers & KMOD_CTRL) != 0, (modifiers & KMOD_SHIFT) != 0, (modifiers & KMOD_ALT) != 0);
}

void GuiKeyboard::add(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT || (event.type == SDL_KEYDOWN && guiKeyOf(event.key.keysym)))
    events_.push_back(event);
}

std::string GuiKeyboard::beginFrame() {
  framesWithoutField_ = isFieldActive_ || events_.empty() ? 0 : framesWithoutField_ + 1;
  if (framesWithoutField_ > kFramesToFocus) events_.clear();
  if (pressed_ || events_.empty() || !isFieldActive_) {
    if (pressed_) sendKey(*std::exchange(pressed_, std::nullopt), false);
    setModifiers(SDL_GetModState());
    return "";
  }
  if (events_.front().type == SDL_KEYDOWN) {
    const SDL_Keysym key = events_.front().key.keysym;
    events_.pop_front();
    pressed_ = guiKeyOf(key);
    setModifiers(key.mod);
    sendKey(*pressed_, true);
    if (pressed_ != ImGuiKey_V) return "";
    return clipboard_ = SdlString(SDL_GetClipboardText(), SDL_free).get();
  }
  std::string text;
  for (; !events_.empty() && events_.front().type == SDL_TEXTINPUT; events_.pop_front())
    text += events_.front().text.text;
  setModifiers(KMOD_NONE);
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  return text;
}

void GuiKeyboard::endFrame() {
  const bool isActive = ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive();
  // An input method would swallow the player's keys, so text input is on only while it is needed.
  if (isActive != std::exchange(isFieldActive_, isActive) && !keepsTextInput_)
    isActive ? SDL_StartTextInput() : SDL_StopTextInput();
}

}  // namespace mainimage
