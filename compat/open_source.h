// The way in: from a SOURCE of the command line, or from text, to shaders. Content decides the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/formats/shadertoy/downloader.h"

namespace mainimage {

struct ImportOptions {
  ShadertoyDownloader downloader;  // Offline, unless the caller brings another.
  std::string dialect;             // Empty to detect it.
};

/// `source` is a file, a folder, "-" for standard input, or else a shader's id or address. Throws Error.
[[nodiscard]] Collection openSource(const std::string& source, const ImportOptions& options = {});

/// Text that someone pasted or piped, which messages call `name`: a shader, or its id or address.
[[nodiscard]] Collection openText(std::string_view bytes, const std::string& name,
                                  const ImportOptions& options = {});

/// Takes the bytes of a file. Throws InputError.
[[nodiscard]] Collection importBytes(std::string_view bytes, const Origin& origin);

/// The files in and below `folder` that are named like shaders, sorted. Throws InputError if there are none.
[[nodiscard]] std::vector<std::filesystem::path> listShaderFiles(const std::filesystem::path& folder);

}  // namespace mainimage
