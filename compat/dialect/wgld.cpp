#include "compat/dialect/hosted_shader.h"
#include "compat/dialect/importers.h"

namespace mainimage {

Shader importWgld(const Draft& draft, const Origin& origin) {
  const std::vector<Formula> pointer = unitPointer(0.5);
  return hostedShader(draft, origin,
                      {.uniforms = {{"time", {Meaning::Seconds}},
                                    {"resolution", {Meaning::Resolution}},
                                    {"mouse", bindingOf({pointer[0], 1 - pointer[1]})}}});
}

}  // namespace mainimage
