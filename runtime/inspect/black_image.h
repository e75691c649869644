// Answers "why is it black?" in words.
#pragma once

#include "runtime/inspect/pixel_stats.h"

namespace mainimage {

/// An "unbound-channel" for each channel that a pass samples and that holds nothing with that input.
[[nodiscard]] Diagnostics findEmptyChannels(const CompiledShader& compiled, const FrameInput& input);

/// A "nan-in-buffer" or a "nan-in-picture", at the line of `source` if that is known. None where the code
/// packs bits into floats, which often spell NaN.
[[nodiscard]] Diagnostics explainNan(const CompiledShader& compiled, const NanOccurrence& nan,
                                     const std::optional<Diagnostic>& source);

/// A "black-picture" that names its likely causes among `findings`, or an "alpha-below-one"; or none.
[[nodiscard]] Diagnostics explainBlackImage(const CompiledShader& compiled, const PixelStats& survey,
                                            const Diagnostics& findings);

}  // namespace mainimage
