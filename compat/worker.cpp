#include "compat/worker.h"

#include "compat/formats/unity/hlsl.h"

namespace mainimage {

IsolatedTasks workerTasks() {
  return {{"glsl-to-hlsl", unity::glslToHlslTask}, {"hlsl-to-glsl", unity::hlslToGlslTask}};
}

}  // namespace mainimage
