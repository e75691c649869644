#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tests/support/drawing.h"
#include "tests/support/process.h"

struct xcb_connection_t;

namespace mainimage::test {

struct WestonOptions {
  int scale = 1;
  bool hasXwayland = false;
};

/// A private X server, with real input events and a clipboard.
class VirtualDisplay {
 public:
  static constexpr Size kScreen = {800, 600};

  VirtualDisplay();

  /// Makes a program appear on this display.
  [[nodiscard]] ProcessOptions processOptions(Words environment = {}) const;
  /// Runs xdotool, whose commands can be chained, and gives its output.
  std::string xdotool(Words arguments) const;
  void setClipboard(const std::string& text);
  /// Only a window manager can make a window fill the screen.
  void startWindowManager();
  /// Covers the screen with a Wayland compositor, which programs and the clipboard use from then on.
  /// SDL 2.26 crashes under Weston's headless back end, and this way xdotool still sends the events.
  void startWeston(const WestonOptions& options = {});

  /// Empty unless Weston runs.
  [[nodiscard]] const std::string& westonWindow() const { return westonWindow_; }

  [[nodiscard]] xcb_connection_t* connection() const { return connection_.get(); }

 private:
  Process server_;
  std::string name_;
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
  TempFolder westonFolder_;
  Words clientEnvironment_;
  std::string westonWindow_;
  std::optional<Process> windowManager_;
  std::optional<Process> clipboardOwner_;
};

/// Runs mainimage on a VirtualDisplay. Positions count from the window's top left, as in X11.
/// Under Weston, which tells nobody where a window is, they count from the screen's.
class PlayerWindow {
 public:
  /// Returns once the window has appeared and has the keyboard.
  PlayerWindow(const VirtualDisplay& display, const Words& arguments, const Words& environment = {});

  /// Finds the new window of a kiosk whose renderer has been restarted.
  void findAgain();

  [[nodiscard]] Process& process() { return process_; }
  /// Signals the process that the window belongs to, which for a kiosk is the renderer.
  void signalOwner(int signal) const;
  [[nodiscard]] std::string title() const;
  [[nodiscard]] Size size() const;
  /// The top row comes first.
  [[nodiscard]] Image screenshot() const;

  /// These two poll until a timeout. `x` and `y` default to the centre.
  [[nodiscard]] testing::AssertionResult eventuallyShows(Rgba color, std::optional<int> x = {},
                                                         std::optional<int> y = {}) const;
  [[nodiscard]] testing::AssertionResult eventuallyPrints(const std::string& text) const;

  void moveTo(int x, int y) const;
  void click(int x, int y) const;
  /// Presses and releases a key, as xdotool names it: "space", "ctrl+v".
  void type(const std::string& key) const;
  void resize(Size size) const;
  /// Drags a file in from another program.
  void drop(const std::string& path) const;

 private:
  const VirtualDisplay& display_;
  Process process_;
  Words search_;
  std::string id_;
};

}  // namespace mainimage::test
