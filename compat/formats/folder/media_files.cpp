#include "compat/formats/folder/media_files.h"

#include <algorithm>

#include "compat/formats/folder/channel_directives.h"
#include "compat/media/media_library.h"
#include "compat/media/stock_media.h"
#include "compat/os/embedded_file.h"

namespace mainimage::folder {
namespace {

constexpr std::string_view kWildcard = "{}";

/// The name of the first face as the site would have it: sky.png for sky_{}.png.
std::string nameWithoutWildcard(std::string pattern) {
  const std::size_t at = pattern.find("_{}.");
  return at == std::string::npos ? faceFile(pattern, "cube") : pattern.erase(at, 3);
}

void embedFaces(Channel& channel, const Directive& cause, FolderFiles& files, Shader& shader) {
  const std::string pattern = channel.media.path;
  channel.media.path = nameWithoutWildcard(files.resolve(cause, pattern));
  for (const auto& faces : kFaceNames) {
    const auto fileOf = [&](std::string_view face) { return files.resolve(cause, faceFile(pattern, face)); };
    if (!std::ranges::all_of(faces, [&](std::string_view face) { return files.exists(fileOf(face)); }))
      continue;
    for (int face = 0; face < std::ssize(faces); ++face) {
      auto& bytes = shader.embedded[cubemapFace(channel.media.path, face).string()];
      if (!bytes) bytes = std::make_shared<const EmbeddedFile>(files.bytesOf(fileOf(faces[face])));
    }
    return;
  }
}

}  // namespace

bool isUrl(const std::string& source) {
  return source.starts_with("https://") || source.starts_with("http://");
}

std::string faceFile(std::string pattern, std::string_view face) {
  const std::size_t at = pattern.find(kWildcard);
  return at == std::string::npos ? pattern : pattern.replace(at, kWildcard.size(), face);
}

void findMedia(Channel& channel, const Directive& cause, FolderFiles& files, Shader& shader) {
  if (!needsFile(channel.kind)) return;
  std::string& path = channel.media.path;
  if (isUrl(path)) {
    if (const StockAsset* stock = findStockByPath(path)) {
      path = shadertoyPathOf(*stock);
    } else {
      shader.notes.push_back(cause.warning(
          "not-downloaded", "a shader cannot download from hosts of its choice; put the file beside it"));
    }
  } else if (path.find(kWildcard) == std::string::npos) {
    path = files.resolve(cause, path);
  } else if (channel.kind == ChannelKind::CubemapFile) {
    embedFaces(channel, cause, files, shader);
  } else {
    cause.fail(R"(a name with "{}" stands for six faces, so the channel needs ::Type "CubeMap")");
  }
}

}  // namespace mainimage::folder
