#include "compat/open_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/formats.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/formats/web/web.h"
#include "compat/os/files.h"
#include "compat/paste/import_code.h"
#include "compat/paste/sketch_files.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

/// Text files are often no shaders, and a page is one only if `port` wrote it, so their content decides.
bool isShaderFile(const fs::path& path) try {
  constexpr auto kExtensions =
      std::to_array<std::string_view>({".json", ".glsl", ".frag", ".fs", ".shader", ".zip"});
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".html") return isPortedPage(trim(decodeText(readFile(path))));
  if (extension != ".txt") return std::ranges::count(kExtensions, extension) > 0;
  static const Pattern code(R"(mainImage|void\W+main\b|gl_FragColor|(CG|HLSL)PROGRAM|\bFC\.|"renderpass")");
  return code.isIn(decodeText(readFile(path)));
} catch (const InputError&) {
  return false;
}

/// Returns the file to open if the folder is a single shader.
std::optional<fs::path> findSoleShaderIn(const fs::path& folder) {
  const std::optional<fs::path> file = manifest::findIn(folder);
  return file ? file : findSketchIn(folder);
}

Collection openFolder(const fs::path& folder, const ImportOptions& options) {
  const std::vector<fs::path> files = listShaderFiles(folder);
  if (files.size() == 1) return openSource(files.front().string(), options);
  Collection collection;
  for (const fs::path& file : files) {
    collection.entries.emplace_back([file, options] { return openSource(file.string(), options).pick(); });
  }
  return collection;
}

}  // namespace

Collection openSource(const std::string& source, const ImportOptions& options) {
  if (source == "-") return openText(readAll(kStandardInput, "standard input"), "stdin", options);
  const fs::path path = source;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return openFolder(path, options);
  if (const std::optional<std::string> id = fs::exists(path, ignored) ? std::nullopt : shaderIdIn(source))
    return options.downloader.open(*id);
  if (const auto owner = options.dialect.empty() ? manifest::findOwnerOf(path) : std::nullopt)
    return openSource(owner->string(), options);
  const std::string bytes = readFile(path);
  Collection collection =
      importBytes(bytes, {path.filename().string(), fs::absolute(path).parent_path(), options.dialect});
  collection.onLoad([path](Shader& shader) { shader.files.push_back(fs::absolute(path)); });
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

std::vector<fs::path> listShaderFiles(const fs::path& folder) {
  if (const auto sole = findSoleShaderIn(folder)) return {*sole};
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (const auto sole =
                   entry->is_directory(error) ? findSoleShaderIn(entry->path()) : std::nullopt) {
      files.push_back(*sole);
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error) && isShaderFile(entry->path())) {
      files.push_back(entry->path());
    }
  }
  if (files.empty())
    throw InputError("empty", fmt::format("There is no shader in the folder {}.", folder.string()));
  std::sort(files.begin(), files.end());
  return withoutShaderParts(std::move(files));
}

}  // namespace mainimage
