#include "runtime/media/live_file.h"

#include "runtime/media/live_overrides.h"

namespace mainimage {

std::optional<LiveFile> findLiveFile(const MediaLibrary& library, const Shader& shader,
                                     const LiveSource& source) {
  if (!isFileSource(source)) return std::nullopt;
  const std::vector<std::filesystem::path> files =
      library.find(shader, {.kind = source.kind, .media = source.media});
  return files.empty() ? std::nullopt : std::optional(LiveFile{files.front(), source.media.path});
}

}  // namespace mainimage
