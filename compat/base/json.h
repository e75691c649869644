#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "compat/base/diagnostic.h"

namespace mainimage {

using Json = nlohmann::json;

/// Throws InputError for text that is not JSON, or is past limits::kMaxJsonDepth or limits::kMaxJsonValues.
[[nodiscard]] Json parseJson(std::string_view text);

/// This form lets several texts share the limit on values. It adds those of this text to `valueCount`.
[[nodiscard]] Json parseJson(std::string_view text, std::size_t& valueCount);

/// Returns one line of ASCII, so that untrusted strings cannot control a terminal.
[[nodiscard]] std::string toJsonLine(const Json& value);

/// Unlike JSON text, CBOR can carry strings that are not UTF-8, such as the names of files.
[[nodiscard]] std::string toCbor(const Json& value);

void to_json(Json& json, const Diagnostic& diagnostic);

}  // namespace mainimage
