#pragma once

#include <string_view>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

struct Repair {
  std::string_view what;  // A literal: "decoded HTML entities".
  int line = 0;           // Of the text as it was given.

  auto operator<=>(const Repair&) const = default;
};

/// Notes for those of `repairs` that lie in `code`. Where one kind has many, the later lines share a note.
[[nodiscard]] Diagnostics describeRepairs(const std::vector<Repair>& repairs, const Code& code);

}  // namespace mainimage
