#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/common/importers.h"

namespace mainimage {

Shader importWgld(const ProgramSource& source, const Origin& origin) {
  const std::vector<Formula> pointer = normalizedPointer(0.5);
  return hostedShader(source, origin,
                      {.uniforms = {{"time", {UniformSemantic::Seconds}},
                                    {"resolution", {UniformSemantic::Resolution}},
                                    {"mouse", bindingOf({pointer[0], 1 - pointer[1]})}}});
}

}  // namespace mainimage
