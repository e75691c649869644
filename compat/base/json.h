#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "compat/base/diagnostic.h"

namespace mainimage {

using Json = nlohmann::json;

/// Throws InputError for text that is not JSON or is nested past limits::kJsonDepth.
[[nodiscard]] Json parseJson(std::string_view text);

/// One line of ASCII, so that untrusted strings cannot steer a terminal.
[[nodiscard]] std::string toJsonLine(const Json& value);

void to_json(Json& json, const Diagnostic& diagnostic);

}  // namespace mainimage
