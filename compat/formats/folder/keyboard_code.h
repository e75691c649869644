// What #iKeyboard offers, written in terms of the site's keyboard texture.
#pragma once

#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage::folder {

/// A name that the extension provides, and a line of GLSL that defines it.
struct Definition {
  std::string name;
  std::string line;
};

/// iKeyboard, the Key_ constants, isKeyDown, isKeyPressed and isKeyToggled, for a keyboard on `channel`.
[[nodiscard]] std::vector<Definition> keyboardDefinitions(int channel);

/// The site's texture has no row for releases, so a buffer remembers the keys of the last frame.
[[nodiscard]] Pass keyReleasePass(int buffer);
/// isKeyReleased, for that buffer on `channel`.
[[nodiscard]] Definition keyReleaseDefinition(int channel);

}  // namespace mainimage::folder
