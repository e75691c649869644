// Turns a SOURCE of the command line, or text, into shaders. The content decides the format.
#pragma once

#include <string>
#include <string_view>

#include "compat/formats/common/collection.h"
#include "compat/formats/shadertoy/downloader.h"

namespace mainimage {

struct ImportOptions {
  ShadertoyDownloader downloader;  // The default one is offline.
  std::string dialect;             // If it is empty, the dialect is detected.
  std::filesystem::path root;      // A shader may read files below this folder, and not only below its own.
};

/// `source` is a file, a folder, "-" for standard input, or a shader's id or URL. Throws Error.
[[nodiscard]] Collection openSource(const std::string& source, const ImportOptions& options = {});

/// Reads pasted or piped text, which may be a shader, its id or its URL. Messages call it `name`.
[[nodiscard]] Collection openText(std::string_view bytes, const std::string& name,
                                  const ImportOptions& options = {});

/// Reads the contents of a file. Throws InputError.
[[nodiscard]] Collection importBytes(std::string_view bytes, const Origin& origin);

}  // namespace mainimage
