#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "compat/media/media_library.h"
#include "runtime/media/live_input.h"

namespace mainimage {

/// A song or a film. Its contents are untrusted.
struct LiveFile {
  std::filesystem::path path;
  std::string name;  // For messages. The path of a file that is embedded in a shader says nothing.
};

/// Whether a call waits for the decoder. Exports do; the player takes what there is.
enum class ReadMode { Blocking, NonBlocking };

[[nodiscard]] std::optional<LiveFile> findLiveFile(const MediaLibrary& library, const Shader& shader,
                                                   const LiveSource& source);

}  // namespace mainimage
