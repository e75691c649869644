// What the player's window remembers from one run to the next.
#pragma once

#include <optional>

#include "runtime/gl/size.h"

namespace mainimage {

/// Which panels are open, and how they share the window.
struct Layout {
  bool showsEditor = false;
  bool isEditorOverImage = false;
  double editorShare = 0.5;  // The editor takes this fraction of the window's width, on the left.
  double editorFontScale = 1;
  bool showsUniforms = true;
  bool showsDescription = false;

  bool operator==(const Layout&) const = default;
};

struct WindowState {
  std::optional<Size> size;  // In logical units.
  bool isMaximized = false;
  bool scalesAutomatically = false;
  Layout layout;

  bool operator==(const WindowState&) const = default;
};

/// Returns the defaults if nothing was stored or the file is damaged.
[[nodiscard]] WindowState loadWindowState();
/// A full or read-only disk is not an error.
void storeWindowState(const WindowState& state);

}  // namespace mainimage
