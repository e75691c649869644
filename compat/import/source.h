// The way in: from a SOURCE of the command line, or from text, to shaders. Content decides the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compat/import/collection.h"

namespace mainimage {

/// `source` is a file, a folder, or "-" for standard input. Throws InputError.
[[nodiscard]] Collection openSource(const std::string& source);

/// Takes the bytes of a file or of the clipboard. Throws InputError.
[[nodiscard]] Collection importBytes(std::string_view bytes, const Origin& origin);

/// The files in and below `folder` that are named like shaders, sorted. Throws InputError if there are none.
[[nodiscard]] std::vector<std::filesystem::path> listShaderFiles(const std::filesystem::path& folder);

}  // namespace mainimage
