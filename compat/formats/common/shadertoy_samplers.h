#pragma once

#include <array>

#include "compat/model/shader.h"

namespace mainimage {

/// The site keeps one wrap mode for each buffer: that of the last input to name it.
using BufferWraps = std::array<Wrap, kBufferCount>;

/// The part of a channel's sampler that the site honours for that kind of input.
[[nodiscard]] Sampler usableSampler(const Channel& channel);

/// Replaces the samplers that a file asks for by those that the site ends up using, so that the
/// runtime can take each channel at its word.
void applyShadertoySamplerRules(Shader& shader, const BufferWraps& wraps);

}  // namespace mainimage
