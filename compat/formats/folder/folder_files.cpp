#include "compat/formats/folder/folder_files.h"

#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/str_replace.h>
#include "compat/base/text.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/folder/channel_directives.h"
#include "compat/media/media_format.h"
#include "compat/media/media_library.h"
#include "compat/media/stock_media.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "compat/os/temporary_file.h"
#include "compat/os/unsaved_files.h"

namespace mainimage::folder {
namespace fs = std::filesystem;
namespace {

/// Names the first face as Shadertoy would: sky_{}.png becomes sky.png.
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
      if (bytes) continue;
      const std::string name = fileOf(faces[face]);
      bytes = std::make_shared<const EmbeddedFile>(files.bytesOf(name));
      // Ports copy embedded files unchanged, so their content must be validated here.
      if (!canFeed(detectMediaFormat(bytes->bytes()), channel.kind))
        cause.fail(fmt::format("The cubemap face {} is damaged, or is not an image.", name), "bad-media");
    }
    return;
  }
}

}  // namespace

FolderFiles::FolderFiles(PartsByFile known, const Origin& origin)
    : folder_(origin.folder), root_(origin.root), image_(origin.name), parts_(std::move(known)) {}

std::string FolderFiles::resolve(const Directive& directive, std::string path) const {
  if (path.starts_with(kFileScheme)) path.erase(0, kFileScheme.size());
  std::ranges::replace(path, '\\', '/');
  if (folder_.empty()) return path;

  std::vector<fs::path> candidates = {fs::path(directive.location().file).parent_path() / path, path};
  if (!root_.empty()) candidates.push_back(normalPath(root_).lexically_relative(normalPath(folder_)) / path);
  std::optional<std::string> likeliest;
  for (const fs::path& candidate : candidates) {
    if (!confinedPath(folder_, candidate, root_)) continue;
    std::string name =
        normalPath(folder_ / candidate).lexically_relative(normalPath(folder_)).generic_string();
    if (!confinedPath(folder_, name, root_)) continue;  // After a symbolic link, ".." may lead elsewhere.
    if (exists(name)) return name;
    if (&candidate == &candidates.front()) likeliest = name;
  }
  if (likeliest) return *likeliest;
  directive.fail(fmt::format("{} is hidden, or is outside the shader's folder. A shader may read only the "
                             "visible files inside it.{}",
                             path, kRootAdvice),
                 "outside-folder");
}

bool FolderFiles::exists(const std::string& name) const {
  std::error_code ignored;
  const std::optional<fs::path> path = confinedPath(folder_, name, root_);
  return path && (fs::is_regular_file(*path, ignored) || unsavedTextOf(*path) != nullptr);
}

std::optional<ChannelKind> FolderFiles::mediaKindOf(const std::string& name) const {
  return exists(name) ? channelKindOfFile(folder_ / name) : std::nullopt;
}

const std::vector<Part>& FolderFiles::partsOf(const std::string& name, const Directive& directive) {
  if (const auto known = parts_.find(name); known != parts_.end()) return known->second;
  if (folder_.empty()) {
    directive.fail(
        fmt::format("Cannot read {}, because this code came from no file and so has no folder.", name),
        "missing-file");
  }
  if (!exists(name)) {
    read_.push_back(folder_ / name);
    directive.fail(fmt::format("There is no file {}.", name), "missing-file");
  }
  read_.push_back(folder_ / name);
  std::string text;
  try {
    text = readShaderCode(confinedPath(folder_, name, root_).value_or(""), name);
  } catch (const InputError& error) {
    directive.fail(error.diagnostics().front().message, error.diagnostics().front().id.c_str());
  }
  return parts_[name] = splitAtDirectives(text, name);
}

std::string FolderFiles::bytesOf(const std::string& name) {
  return readFile(read_.emplace_back(folder_ / name));
}

bool isUrl(const std::string& source) {
  return source.starts_with("https://") || source.starts_with("http://");
}

std::string faceFile(const std::string& pattern, std::string_view face) {
  return absl::StrReplaceAll(pattern, {{"{}", std::string(face)}});
}

void findMedia(Channel& channel, const Directive& cause, FolderFiles& files, Shader& shader) {
  if (!needsFile(channel.kind)) return;
  std::string& path = channel.media.path;
  if (isUrl(path)) {
    if (const StockAsset* stock = findStockByPath(path)) {
      path = shadertoyPathOf(*stock);
    } else {
      shader.notes.push_back(cause.warning("not-downloaded",
                                           "A shader may not download from other hosts. Save the file beside "
                                           "the shader, and name it with file://."));
    }
  } else if (path.find("{}") == std::string::npos) {
    path = files.resolve(cause, path);
  } else if (channel.kind == ChannelKind::CubemapFile) {
    embedFaces(channel, cause, files, shader);
  } else {
    cause.fail(R"(A name with "{}" stands for six faces, so the channel needs ::Type "CubeMap".)");
  }
}

}  // namespace mainimage::folder
