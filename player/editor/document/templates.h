// The code that a new shader or a new pass starts with.
#pragma once

#include <span>

#include "compat/model/shader.h"

namespace mainimage {

struct ShaderTemplate {
  const char* name;
  const char* code;
};

/// The first is the default.
[[nodiscard]] std::span<const ShaderTemplate> shaderTemplates();

[[nodiscard]] const char* templateOf(PassKind kind);

constexpr const char* kCommonTemplate = "// Every pass can use what is defined here.\n\n";

}  // namespace mainimage
