// The page that `port --to webgl` writes keeps a manifest and its files in <script> elements.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "compat/formats/common/collection.h"

namespace mainimage::manifest {

/// The element for a file. `name` needs no escaping. Text stays readable, and anything else is Base64.
[[nodiscard]] std::string elementOfJson(const std::string& name, std::string_view json);
[[nodiscard]] std::string elementOfGlsl(const std::string& name, std::string_view code);
[[nodiscard]] std::string elementOfBytes(const std::string& name, const std::string& bytes);

[[nodiscard]] bool isPortedPage(std::string_view text);
[[nodiscard]] bool isFileOfPortedPage(const std::filesystem::path& file);

/// Reads those elements. The page's own script is not run. Throws InputError.
[[nodiscard]] Shader importPortedPage(std::string_view text, const Origin& origin);

}  // namespace mainimage::manifest
