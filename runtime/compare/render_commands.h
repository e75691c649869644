// Writes the `mainimage render` commands that show a difference.
#pragma once

#include <string>
#include <vector>

#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

/// One side, and the words that `render` needs to load it: its SOURCE and options such as --dialect.
struct RenderedSide {
  const CompiledShader& shader;
  std::vector<std::string> words;
};

/// The commands draw the first frame that is clearly wrong. Where options cannot describe its inputs, they
/// replay a recording, which this writes to the user's cache folder. Returns nothing if no frame is wrong.
/// Throws SystemError if the recording cannot be written.
[[nodiscard]] std::optional<RenderCommands> imageCommands(const Scenario& scenario,
                                                          const Observation& observed, const Job& job,
                                                          const RenderedSide& original,
                                                          const RenderedSide& port);

/// The commands write the second of sound in which the first difference lies.
[[nodiscard]] RenderCommands soundCommands(const FirstDifference& first, const FrameInput& input,
                                           const RenderedSide& original, const RenderedSide& port);

}  // namespace mainimage::compare
