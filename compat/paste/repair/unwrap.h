// Repairs that need no knowledge of the program, since what they remove is never GLSL or HLSL.
#pragma once

#include <string_view>

#include "compat/paste/repair/pasted_text.h"

namespace mainimage {

/// All of the following, in the order in which damage is peeled off.
[[nodiscard]] PastedText unwrap(std::string_view text);

// markup.cpp

/// void f() {\n  x\*2.\n}   ->   three lines, and x*2.
void undoEscapes(PastedText& text);
/// x<em>2.</em>y<br>   ->   x*2.*y and a line break. The end of a <pre> or a <script> becomes a fence.
void removeTags(PastedText& text);
/// i &lt; 3   ->   i < 3
void decodeEntities(PastedText& text);

// characters.cpp

/// Odd spaces, dashes, curly quotes and full-width forms   ->   ASCII
void replaceOddCharacters(PastedText& text);

// margins.cpp

/// > float a;   and   12  float a;   ->   float a;
void removeMargins(PastedText& text);
/// 'void main() {' + '...\n';   ->   one template string
void joinQuotedLines(PastedText& text);

}  // namespace mainimage
