#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "player/devices/window.h"
#include "player/session/commands.h"
#include "player/session/playback_session.h"
#include "player/session/selection.h"
#include "player/session/uniform_controls.h"
#include "player/session/window_state.h"

namespace mainimage {

class Gui;
class Inspector;
struct GuiFrame;

struct MessageButton {
  std::string label;
  std::function<void()> action;
};

/// A recording or an export that is in progress.
struct PlayerTask {
  std::string text;
  std::optional<double> progress;  // It runs from 0 to 1. A recording has none.
  MessageButton stop;
};

/// As a render scale, this means that the scale follows the frame rate.
constexpr double kAutomaticScale = 0;

/// The state of the player that the overlay shows.
struct PlayerStatus {
  PlaybackSession* session = nullptr;  // Null until a shader has compiled. The controls change it directly.
  std::size_t number = 1;
  std::size_t count = 1;
  std::string activity;  // This describes a slow operation in progress, or is empty.
  std::vector<PlayerTask> tasks;
  std::string licence;
  bool showsWelcome = false;
  double renderScale = 1;
  double volume = 1;
  std::set<PlayerCommand> unavailable;
  std::set<PlayerCommand> active;
  std::string permissionPrompt;  // Empty if there is none. PlayerCommand::AllowDevices accepts it.
  /// Draws the editor, which takes the layout's share of the window. It is empty while the editor is closed.
  std::function<void(GuiFrame&)> drawEditor;
  /// While one of these is set, it takes the place of the panels. The gallery also hides the editor.
  std::function<void(GuiFrame&)> drawGallery;
  std::function<void(GuiFrame&)> drawDialog;
};

/// What the user has asked for in one frame of the overlay.
struct UiActions {
  std::vector<PlayerCommand> commands;
  std::vector<std::function<void()>> callbacks;  // These run after the frame, and may throw Error.
  std::optional<double> renderScale;
  std::optional<double> volume;
};

/// The messages that are on the screen.
struct OverlayMessages {
  Diagnostics errors;
  std::vector<MessageButton> errorButtons;
  Diagnostics warnings;
  std::vector<MessageButton> warningButtons;
  std::string announcement;
  std::vector<MessageButton> announcementButtons;

  [[nodiscard]] bool hasDiagnostics() const { return !errors.empty() || !warnings.empty(); }
};

/// Everything that is drawn over the shader. The controls appear when the pointer moves and hide when it
/// rests. While nothing is visible, the overlay takes no clicks and costs no time.
class Overlay {
 public:
  /// `layout` must outlive the overlay, which changes it.
  Overlay(const Window& window, Layout& layout, bool showsControls);
  ~Overlay();

  /// Returns whether the overlay has consumed a mouse event, which the shader must then not see.
  bool handle(const SDL_Event& event);
  /// Sends a key or text to the text field that has the keyboard, or is about to get it.
  void type(const SDL_Event& event);
  [[nodiscard]] bool isTyping() const;
  /// Returns false for a command that is not the overlay's, or if there is nothing to dismiss.
  bool perform(PlayerCommand command);
  /// Shows the controls for a moment, unless the user keeps them hidden.
  void reveal();

  /// Shows `text` for a few seconds.
  void announce(std::string text, std::vector<MessageButton> buttons = {});
  /// Errors and warnings stay until they are replaced or the user closes them. setErrors() returns whether
  /// the errors have changed.
  bool setErrors(const Diagnostics& errors, std::vector<MessageButton> buttons = {});
  void setWarnings(const Diagnostics& warnings, std::vector<MessageButton> buttons);

  [[nodiscard]] bool isInspecting() const { return isInspecting_; }
  [[nodiscard]] std::optional<ChannelSlot> inspectedChannel() const;
  [[nodiscard]] bool showsControls() const { return showedControls_; }

  /// Call this when the player's status has changed.
  void invalidate();
  /// This costs less, and is enough when only an image has changed.
  void redraw() { framesToSettle_ = std::max(framesToSettle_, 1); }
  /// Returns how long the caller may sleep before the overlay needs drawing again. Zero means now.
  [[nodiscard]] std::chrono::milliseconds timeout() const;
  /// Draws over what is in the window.
  [[nodiscard]] UiActions draw(PlayerStatus status);

 private:
  using Clock = std::chrono::steady_clock;
  enum class DragOwner { None, Shader, Overlay };

  [[nodiscard]] bool isPointerOnEditor() const;
  [[nodiscard]] Point fractionOf(int x, int y) const;
  bool handleButton(const SDL_MouseButtonEvent& event);
  void drawPanels(GuiFrame& frame, const std::vector<UniformControl>& controls);

  const Window& window_;
  Layout& layout_;
  std::unique_ptr<Gui> gui_;  // This is created when something is first shown.
  std::unique_ptr<Inspector> inspector_;
  OverlayMessages messages_;
  Diagnostics lastWarnings_;  // Remembered so that warnings which the user has closed stay closed.
  std::optional<Point> pointer_;
  DragOwner drag_ = DragOwner::None;
  bool allowsControls_;
  bool showsHelp_ = false;
  bool isInspecting_ = false;
  bool showedAnything_ = false;
  bool showedControls_ = false;
  Clock::time_point controlsUntil_;
  Clock::time_point announcementUntil_;
  int framesToSettle_ = 0;
};

}  // namespace mainimage
