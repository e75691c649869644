#include "compat/worker.h"

#include "compat/formats/unity/glsl_to_hlsl.h"
#include "compat/formats/unity/hlsl_to_glsl.h"

namespace mainimage {

IsolatedTasks workerTasks() {
  return {{"glsl-to-hlsl", porting::glslToHlslTask}, {"hlsl-to-glsl", unity::hlslToGlslTask}};
}

}  // namespace mainimage
