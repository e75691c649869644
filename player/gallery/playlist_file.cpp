#include "player/gallery/playlist_file.h"

#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {

std::string playlistTextOf(const std::vector<ShaderAddress>& shaders, const std::filesystem::path& folder) {
  std::string text = "format = 1\nshuffle = false\nduration = \"1m\"\n";
  for (const ShaderAddress& shader : shaders) {
    const std::filesystem::path file = shader.path;
    // Without the dot, a folder that is named ~ would stand for the user's home.
    const std::string source =
        (isBelow(file, folder) ? "." / file.lexically_relative(folder) : file).generic_string();
    if (decodeText(source) != source)
      throw InputError("bad-name",
                       fmt::format("A playlist cannot name {}, which is not UTF-8.", decodeText(source)));
    text += fmt::format("\n[[play]]\nsource = {}\n", Json(source).dump());
    if (shader.number > 0) text += fmt::format("pick = {}\n", shader.number);
  }
  return text;
}

}  // namespace mainimage
