#pragma once

#include <SDL_events.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "player/editor/live/live_literal.h"
#include "player/editor/live/previews.h"
#include "player/editor/panel/channel_bar.h"
#include "player/editor/panel/code_assist.h"
#include "player/editor/panel/editor_commands.h"
#include "player/editor/panel/preview_bar.h"
#include "player/editor/text/text_commands.h"

namespace mainimage {

/// The editor's part of the window: the tabs, the code and the bars around it. Its functions throw Error.
class EditorPanel {
 public:
  EditorPanel(Window& window, Workspace& workspace, Layout& layout);

  /// Takes a key or text. Returns false for Escape if there is nothing to close. `gui` is null before the
  /// first frame.
  bool handle(const SDL_Event& event, Gui* gui);
  /// Keys have to wait while the keyboard moves to a text field.
  [[nodiscard]] bool isMovingFocus() const { return framesToFocus_ > 0; }
  /// Binds a media file to the channel that is being chosen, or else to the likeliest of the tab's.
  bool bindDropped(const std::filesystem::path& file);

  /// Call this before the shader's frame. Returns whether there is something new to show.
  bool update(PlaybackSession* session);
  /// Draws the previews, after the shader's frame. Returns whether one has changed.
  bool advance(PlaybackSession& session, Renderer::TimePoint deadline) {
    return previews_.advance(session, deadline);
  }
  [[nodiscard]] bool isInFrame() const { return previews_.isInFrame(); }
  void draw(GuiFrame& frame, bool hasFocus);
  /// Ends what needs the editor to be on the screen.
  void hide();

 private:
  enum class Field { None, Find, Replacement, Prompt };

  /// Asks for one line of text.
  struct Prompt {
    std::string label;
    std::string text;
    std::function<void(const std::string&)> accept;
  };

  static constexpr int kFramesToFocus = 3;

  // These are in editor_panel.cpp.
  [[nodiscard]] Document& document() const { return *workspace_.document(); }
  [[nodiscard]] const DocumentTab& tab() const;
  [[nodiscard]] TextBuffer& buffer() const { return part_->buffer; }
  [[nodiscard]] CodePlace placeAt(std::size_t offset) const;
  [[nodiscard]] DocumentPart* partOf(const Diagnostic& problem) const;
  /// Follows a change of document, and a tab that has gone.
  void findTab();
  void showTab(DocumentPart& part);
  void drawContents(GuiFrame& frame, float width, bool hasFocus);
  void drawCode(GuiFrame& frame, ImVec2 size, bool hasFocus);
  void handlePointer(GuiFrame& frame, const CodePointer& pointer);
  void drawColorPicker();
  void drawSplitter(float width);

  // These are in editor_bars.cpp.
  void drawTabs(GuiFrame& frame, float width, bool hasFocus);
  void drawMenu(GuiFrame& frame);
  void drawMenuItems(GuiFrame& frame, std::string_view menu);
  void drawNotices(GuiFrame& frame);
  void drawFindBar();
  void drawPrompt();
  void drawField(Field field, std::string& text, const char* hint, float width);
  void drawProblems(GuiFrame& frame, ImVec2 corner, ImVec2 size);
  void drawStatus(GuiFrame& frame, ImVec2 corner, float width, bool hasFocus);
  /// Runs the command after the frame, since it may change the tabs.
  void performLater(GuiFrame& frame, EditorCommand command);

  // These are in editor_actions.cpp.
  bool handleKeyInField(const SDL_Event& event, Gui& gui);
  void handleKeyInCode(const SDL_Keysym& key);
  void updateAssist(bool isRequested = false);
  bool dismiss();
  void perform(EditorCommand command);
  void performOnText(EditorCommand command);
  [[nodiscard]] bool isAvailable(EditorCommand command) const;
  void focusField(Field field);
  void jumpTo(DocumentPart& part, std::size_t offset);
  void goToDefinition(std::size_t offset);
  void goToProblem(const Diagnostic& problem);
  void goToNextProblem();
  void stepNumber(int steps);
  /// `channel` is the one of this tab's pass that gets a new buffer. By default, that is a free one of Image.
  void addPass(PassKind kind, std::optional<int> channel = {});
  void copyForShadertoy();

  const Window& window_;
  Workspace& workspace_;
  Layout& layout_;
  TextureProbe probe_;
  LiveLiteral live_;
  Previews previews_;
  PreviewBar previewBar_;
  ChannelBar channels_;
  CodeAssist assist_;

  int documentNumber_ = 0;
  DocumentPart* part_ = nullptr;
  std::map<const DocumentPart*, CodeView> views_;
  std::vector<std::pair<DocumentPart*, std::size_t>> jumps_;  // GoBack returns to the last of these.
  int assistedVersion_ = 0;

  TextSearch search_;
  std::string replacement_;
  bool showsFind_ = false;
  bool showsReplacement_ = false;
  std::optional<Prompt> prompt_;
  Field field_ = Field::None;  // This has the keyboard, unless the code does.
  int framesToFocus_ = 0;      // Dear ImGui takes a few frames to activate a field.
  int fieldGeneration_ = 0;
  SDL_Rect inputPlace_{};

  std::optional<TextRange> underlined_;
  const char* hint_ = "";
  std::array<float, 4> pickedColor_{};
  std::optional<double> draggedValue_;
  bool hasPopup_ = false;
  bool closesPopups_ = false;

  VariantCompiler compiler_;
};

}  // namespace mainimage
