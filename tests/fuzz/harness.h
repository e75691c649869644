// What the fuzz targets share. Each other .cpp file in this folder is one target; tools/fuzz runs them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/collection.h"

namespace mainimage::fuzz {

/// Each target defines this. It may throw Error; any other exception is a find.
void feed(std::string_view input);

/// Runs a step that may refuse its input, and checks that the refusal is fit for a terminal.
void attempt(const std::function<void()>& step);

/// Stops the run, so that libFuzzer keeps the input.
void require(bool holds, const char* promise);

struct NamedPart {
  std::string name;  // Empty for the first.
  std::string_view text;
};

/// One input as several files: each line "@@ NAME" starts another.
[[nodiscard]] std::vector<NamedPart> splitIntoParts(std::string_view input);

/// Does all that needs no driver with the first few shaders.
void translateAll(const Collection& collection);
void translateAll(const Shader& shader);

}  // namespace mainimage::fuzz
