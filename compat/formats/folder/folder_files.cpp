#include "compat/formats/folder/folder_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/formats/folder/channel_directives.h"
#include "compat/media/media_library.h"
#include "compat/os/files.h"

namespace mainimage::folder {
namespace fs = std::filesystem;

FolderFiles::FolderFiles(std::string_view text, const Origin& origin)
    : folder_(origin.folder), image_(origin.name), parts_{{image_, splitAtDirectives(text, image_)}} {}

std::string FolderFiles::resolve(const Directive& directive, std::string path) const {
  if (path.starts_with(kFileScheme)) path.erase(0, kFileScheme.size());
  std::ranges::replace(path, '\\', '/');
  if (folder_.empty()) return path;

  std::optional<std::string> likeliest;
  for (const fs::path& candidate :
       {fs::path(directive.location().file).parent_path() / path, fs::path(path)}) {
    if (!confinedPath(folder_, candidate)) continue;
    std::string name =
        (folder_ / candidate).lexically_normal().lexically_relative(folder_.lexically_normal());
    if (!confinedPath(folder_, name)) continue;  // Past a link, ".." is not what it seems.
    if (exists(name)) return name;
    if (!likeliest) likeliest = name;
  }
  if (likeliest) return *likeliest;
  directive.fail(
      fmt::format("{} lies outside the shader's folder, and a shader may read only what is inside it", path),
      "outside-folder");
}

bool FolderFiles::exists(const std::string& name) const {
  std::error_code ignored;
  const std::optional<fs::path> path = confinedPath(folder_, name);
  return path && fs::is_regular_file(*path, ignored);
}

const std::vector<Part>& FolderFiles::partsOf(const std::string& name, const Directive& directive) {
  if (const auto known = parts_.find(name); known != parts_.end()) return known->second;
  if (folder_.empty()) {
    directive.fail(fmt::format("cannot read {}: this code came from no file, so it has no folder", name),
                   "missing-file");
  }
  if (!exists(name)) {
    read_.push_back(folder_ / name);
    directive.fail(fmt::format("there is no file {}", name), "missing-file");
  }
  const std::string text = decodeText(bytesOf(name));
  if (text.find('\0') != std::string::npos)
    directive.fail(fmt::format("{} is not text, nor named like a picture, a song or a film", name),
                   "not-text");
  return parts_[name] = splitAtDirectives(text, name);
}

std::string FolderFiles::bytesOf(const std::string& name) {
  return readFile(read_.emplace_back(folder_ / name));
}

}  // namespace mainimage::folder
