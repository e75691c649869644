#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tests/support/drawing.h"
#include "tests/support/process.h"

struct xcb_connection_t;

namespace mainimage::test {

/// An X server of the test's own, with real input events and a clipboard.
class VirtualDisplay {
 public:
  static constexpr Size kScreen = {800, 600};

  VirtualDisplay();

  /// For programs that are to appear on it.
  [[nodiscard]] ProcessOptions surroundings(Words environment = {}) const;
  /// Runs xdotool, whose commands can be chained, and gives its output.
  std::string xdotool(Words arguments) const;
  void setClipboard(const std::string& text);
  /// Only a window manager can make a window fill the screen.
  void startWindowManager();

  [[nodiscard]] xcb_connection_t* connection() const { return connection_.get(); }

 private:
  Process server_;
  std::string name_;
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
  std::optional<Process> clipboardOwner_;
  std::optional<Process> windowManager_;
};

/// mainimage playing on such a display. Positions count from the window's top left, as X's do.
class PlayerWindow {
 public:
  /// Returns once the window has appeared and has the keyboard.
  PlayerWindow(const VirtualDisplay& display, const Words& arguments, const Words& environment = {});

  /// For a kiosk whose renderer has been replaced.
  void findAgain();

  [[nodiscard]] Process& process() { return process_; }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] Size size() const;
  /// Top row first.
  [[nodiscard]] Image picture() const;

  /// Both poll; `x` and `y` default to the centre.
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
