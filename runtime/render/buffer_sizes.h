#pragma once

#include <vector>

#include "runtime/render/compiled_shader.h"
#include "runtime/render/uniform_values.h"

namespace mainimage {

struct BufferSize {
  int target = 0;
  Size size;
};

/// Returns the size in this frame of each buffer that has a size of its own. Throws InputError if a formula
/// is wrong, or the buffers are too large.
[[nodiscard]] std::vector<BufferSize> sizeBuffers(const CompiledShader& shader, Size window,
                                                  const FrameInput& input);

}  // namespace mainimage
