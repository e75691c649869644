#pragma once

#include "compat/model/shader.h"

namespace mainimage {

/// An error for each place where code that does not compile shows that text is gone for good.
[[nodiscard]] Diagnostics findLostText(const Code& code);

}  // namespace mainimage
