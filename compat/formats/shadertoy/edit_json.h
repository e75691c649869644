// Changes one shader in Shadertoy's JSON. Every other field stays as it is, in its place.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "compat/model/shader.h"

namespace mainimage {

/// One shader, taken apart for editing.
struct JsonParts {
  std::string structure;                    // This is the shader's JSON without its code.
  std::map<std::string, std::string> code;  // The key is a tab of Shadertoy's editor, such as "Common".
};

/// `number` counts from 1. Returns nothing unless `json` holds such a shader.
[[nodiscard]] std::optional<JsonParts> splitShaderJson(const std::string& json, std::size_t number);

/// Returns the JSON of that shader alone.
[[nodiscard]] std::string joinShaderJson(const JsonParts& parts);

/// Puts the shader back into the `json` that it was split from, with the same indentation.
[[nodiscard]] std::string replaceShaderJson(const std::string& json, std::size_t number,
                                            const JsonParts& parts);

/// These change a JsonParts::structure.
[[nodiscard]] std::string withJsonChannel(const std::string& structure, const Pass& pass, int index);
[[nodiscard]] std::string withJsonPass(const std::string& structure, const Pass& pass);
[[nodiscard]] std::string withJsonCommon(const std::string& structure);
[[nodiscard]] std::string withoutJsonPass(const std::string& structure, const Pass& pass);

}  // namespace mainimage
