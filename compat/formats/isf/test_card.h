#pragma once

#include <string>

namespace mainimage::isf {

/// Returns a TGA file with hues, greys, edges and a disc, on which most filters show their effect. Each
/// `variant` has other colours and squares.
[[nodiscard]] std::string testCard(int variant, bool isSquare);

}  // namespace mainimage::isf
