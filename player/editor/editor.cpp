#include "player/editor/editor.h"

#include "player/editor/document/templates.h"
#include "player/editor/panel/editor_panel.h"

namespace mainimage {
namespace {

/// AltGr types characters, and some systems report it as Ctrl with the right Alt.
bool isShortcut(const SDL_Keysym& key) {
  const bool isAltGr = (key.mod & KMOD_RALT) != 0 && (key.mod & KMOD_CTRL) != 0;
  return (key.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) != 0 && !isAltGr;
}

/// The player keeps its shortcuts and its function keys, except those that the editor has a use for.
bool isPlayerKey(const SDL_Keysym& key) {
  const bool isFunctionKey = key.sym >= SDLK_F1 && key.sym <= SDLK_F12;
  return (isShortcut(key) || isFunctionKey) && !editorCommandFor(key) && commandFor(key, false, false);
}

}  // namespace

Editor::Editor(Window& window, ShaderLoader& loader, Layout& layout, EditorHost host)
    : window_(window), layout_(layout), workspace_(loader, std::move(host)) {}

Editor::~Editor() = default;

EditorPanel& Editor::panel() {
  if (!panel_) panel_ = std::make_unique<EditorPanel>(window_, workspace_, layout_);
  return *panel_;
}

void Editor::setFocus(bool hasFocus) {
  if (hasFocus == std::exchange(hasFocus_, hasFocus)) return;
  hasFocus ? SDL_StartTextInput() : SDL_StopTextInput();
  if (gui_ != nullptr) gui_->keepTextInput(hasFocus);
}

void Editor::setCursor(SDL_SystemCursor shape) {
  if (shape == std::exchange(cursorShape_, shape)) return;
  SDL_Cursor* next = SDL_CreateSystemCursor(shape);
  SDL_SetCursor(next);
  cursor_.reset(next);
}

bool Editor::canTakeKey() const {
  return workspace_.document() != nullptr && !(panel_ && panel_->isMovingFocus()) &&
         (gui_ == nullptr || (!gui_->hasClicksWaiting() && !gui_->hasKeysWaiting()));
}

bool Editor::takeWaitingKeys() {
  bool hasTaken = false;
  for (; !waitingKeys_.empty() && canTakeKey(); hasTaken = true) {
    const SDL_Event event = waitingKeys_.front();
    waitingKeys_.pop_front();
    panel().handle(event, gui_);
  }
  return hasTaken;
}

bool Editor::handle(const SDL_Event& event) {
  if (!layout_.showsEditor) return false;
  if (event.type == SDL_MOUSEBUTTONDOWN && gui_ != nullptr) {
    const Size units = window_.logicalSize();
    const Point at = {(event.button.x + 0.5) / units.width, (event.button.y + 0.5) / units.height};
    if (at.x < layout_.editorShare || !gui_->covers(at)) setFocus(at.x < layout_.editorShare);
  }
  if (!hasFocus_ || (event.type != SDL_KEYDOWN && event.type != SDL_TEXTINPUT)) return false;
  if (event.type == SDL_KEYDOWN) {
    // Some systems send the letter of a shortcut as text too.
    ignoresText_ = isShortcut(event.key.keysym) && (event.key.keysym.mod & KMOD_RALT) == 0;
    if (isPlayerKey(event.key.keysym)) return false;
  } else if (std::exchange(ignoresText_, false)) {
    return true;
  }
  if (waitingKeys_.empty() && canTakeKey()) return panel().handle(event, gui_);
  waitingKeys_.push_back(event);
  return true;
}

void Editor::perform(PlayerCommand command) {
  takeWaitingKeys();
  if (command == PlayerCommand::Save) return workspace_.save();
  if (command == PlayerCommand::New && !workspace_.prepareToLeave()) return;
  if (command == PlayerCommand::New) workspace_.startNew(shaderTemplates().front().code);
  layout_.showsEditor = command == PlayerCommand::New || !layout_.showsEditor;
  setFocus(layout_.showsEditor);
  if (layout_.showsEditor) return;
  waitingKeys_.clear();
  setCursor(SDL_SYSTEM_CURSOR_ARROW);
  panel().hide();
}

bool Editor::bindDropped(const std::filesystem::path& file) {
  return showsDocument() && panel().bindDropped(file);
}

bool Editor::update(PlaybackSession* session) {
  const int documentNumber = workspace_.documentNumber();
  try {
    if (layout_.showsEditor) workspace_.open();
  } catch (const Error&) {
    if (workspace_.document() == nullptr) perform(PlayerCommand::Edit);
    throw;
  }
  const bool hasTakenKeys = takeWaitingKeys();
  const bool hasPanelChanged = (panel_ || layout_.showsEditor) && panel().update(session);
  return workspace_.update() || hasPanelChanged || hasTakenKeys ||
         documentNumber != workspace_.documentNumber();
}

bool Editor::advance(PlaybackSession& session, Renderer::TimePoint deadline) {
  return showsDocument() && panel().advance(session, deadline);
}

bool Editor::isInFrame() const {
  return showsDocument() && panel_ && panel_->isInFrame();
}

void Editor::draw(GuiFrame& frame) {
  gui_ = &frame.gui;
  gui_->keepTextInput(hasFocus_);
  panel().draw(frame, hasFocus_);
  const ImGuiMouseCursor wanted = ImGui::GetMouseCursor();
  setCursor(wanted == ImGuiMouseCursor_TextInput  ? SDL_SYSTEM_CURSOR_IBEAM
            : wanted == ImGuiMouseCursor_ResizeEW ? SDL_SYSTEM_CURSOR_SIZEWE
            : wanted == ImGuiMouseCursor_Hand     ? SDL_SYSTEM_CURSOR_HAND
                                                  : SDL_SYSTEM_CURSOR_ARROW);
}

std::optional<std::chrono::milliseconds> Editor::timeout() const {
  const bool hasWork = isInFrame() || (!waitingKeys_.empty() && canTakeKey());
  return hasWork ? std::chrono::milliseconds(0) : workspace_.timeout();
}

}  // namespace mainimage
