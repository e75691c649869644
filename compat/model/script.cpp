#include "compat/model/script.h"

#include <algorithm>
#include <cmath>

namespace mainimage {

std::array<int, 2> fitCanvas(std::array<int, 2> canvas, std::array<int, 2> image) {
  const double scale = std::min(1.0 * image[0] / canvas[0], 1.0 * image[1] / canvas[1]);
  const auto fit = [&](int side) { return std::max(1, static_cast<int>(std::floor(side * scale + .5))); };
  return {fit(canvas[0]), fit(canvas[1])};
}

UniformBinding setByScript() {
  return {UniformSemantic::Formula};
}

bool isSetByScript(const UniformBinding& binding) {
  return binding.semantic == UniformSemantic::Formula && binding.formulas.empty();
}

}  // namespace mainimage
