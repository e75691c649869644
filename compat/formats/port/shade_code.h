// The translator's mi_shade(), which calls the author's entry point, as the body of a port's own function.
#pragma once

#include <string>
#include <string_view>

#include "compat/formats/port/port_names.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::porting {

struct ShadeCode {
  std::string helpers;     // Whatever must precede the function.
  std::string statements;  // They leave the result in `color`.
  std::string color;
};

/// The names that `shade` takes from a stage, without their prefixes.
[[nodiscard]] NameSet namesUsedBy(std::string_view shade, StageKind stage = StageKind::Fragment);

/// `shade` is the text of shadeFunction() or hostedShadeFunction().
[[nodiscard]] ShadeCode shadeCodeOf(std::string_view shade, const PortNames& fragment,
                                    const PortNames* vertex = nullptr);

}  // namespace mainimage::porting
