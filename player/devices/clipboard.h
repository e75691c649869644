#pragma once

#include <string>

namespace mainimage {

/// The SOURCE that means the clipboard.
constexpr const char* kClipboardSource = "clipboard:";

/// The clipboard's text. It needs a display but no window, and the main thread.
/// Throws SystemError where there is no display, and InputError if there is no text.
[[nodiscard]] std::string readClipboard();

}  // namespace mainimage
