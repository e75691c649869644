#include "compat/open_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/formats/formats.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "compat/paste/import_code.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

Collection openFolder(const fs::path& folder, const ImportOptions& options) {
  const std::vector<fs::path> files = listShaderFiles(folder);
  if (files.size() == 1) return openSource(files.front().string(), options);
  Collection collection{.files = files};
  for (const fs::path& file : files) {
    collection.entries.emplace_back([file, options] { return openSource(file.string(), options).pick(); });
  }
  // If the folder holds a project, such as a port or a p5.js sketch, that project is the default entry.
  for (const fs::path& project : findProjectsIn(folder)) {
    const auto found = std::ranges::find(files, project);
    if (found == files.end()) continue;
    collection.preferred = found - files.begin();
    break;
  }
  return collection;
}

}  // namespace

Collection openSource(const std::string& source, const ImportOptions& options) {
  if (source == "-") return openText(readStandardInput(), "stdin", options);
  const fs::path path = source;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return openFolder(path, options);
  if (const std::optional<std::string> id = fs::exists(path, ignored) ? std::nullopt : shaderIdIn(source))
    return options.downloader.open(*id);
  if (const auto owner = options.dialect.empty() ? manifest::findOwnerOf(path) : std::nullopt)
    return openSource(owner->string(), options);
  const std::string bytes = readFile(path);
  Collection collection = importBytes(
      bytes, {path.filename().string(), absolutePath(path).parent_path(), options.dialect, options.root});
  collection.onLoad([path, root = options.root](Shader& shader) {
    shader.files.push_back(absolutePath(path));
    shader.root = root;
  });
  return collection;
}

Collection openText(std::string_view bytes, const std::string& name, const ImportOptions& options) {
  if (const std::optional<std::string> id = shaderIdIn(trim(bytes))) return options.downloader.open(*id);
  return importBytes(bytes, {.name = name, .dialect = options.dialect});
}

Collection importBytes(std::string_view bytes, const Origin& origin) {
  if (isZip(bytes)) return readShadertoyZip(bytes, origin);
  std::string text = decodeText(bytes);
  const std::string_view content = trim(text);
  if (content.empty()) throw InputError("empty", fmt::format("{} is empty.", origin.name));
  if (content.find('\0') != std::string_view::npos) {
    throw InputError("not-text", fmt::format("{} is not text, so it cannot be a shader.", origin.name));
  }
  if (std::optional<Collection> document = openDocument(content, origin)) return std::move(*document);
  return importCode(std::move(text), origin);
}

}  // namespace mainimage
