#include "compat/list_shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/three/project.h"
#include "compat/formats/web/web.h"
#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "compat/paste/sketch_files.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t kHeadBytes = 4096;
constexpr std::int64_t kSampleBytes = 1 << 20;

std::string textAtStartOf(const fs::path& file, std::int64_t count = kSampleBytes) {
  return decodeText(peekFileEdge(file, count));
}

bool mentionsEntryPoint(std::string_view text) {
  static const Pattern entry(R"(mainImage|void\W+main\b|gl_FragColor|(CG|HLSL)PROGRAM|\bFC\.)");
  return entry.isIn(text);
}

/// A failed or truncated download also counts as a shader, so that loading it reports the error.
bool isShaderJson(std::string_view text) {
  static const Pattern shader(
      R"re("(renderpass|Shader|Error)"\s*:|"ver"\s*:\s*"0\.1"|"mainimage"\s*:\s*\{|"mainimage-passes")re");
  return shader.isIn(text);
}

enum class FileRole { Shader, Unrelated, NoShaderInside, ShaderInsideOtherText };

FileRole roleOfFile(const fs::path& file) {
  if (hasShaderExtension(file)) return FileRole::Shader;
  const auto shaderIf = [](bool holdsShader) {
    return holdsShader ? FileRole::Shader : FileRole::NoShaderInside;
  };
  const std::string extension = lowercase(file.extension().string());
  if (extension == ".json") {
    const std::string head = textAtStartOf(file, kHeadBytes);
    static const Pattern failedDownload(R"(\A\s*(<|[\s[{]*("\w*"?\s*)?\z))");  // It is HTML or cut-off JSON.
    return shaderIf(failedDownload.isIn(head) || isShaderJson(head) || isShaderJson(textAtStartOf(file)));
  }
  if (extension == ".zip") {  // A zip ends with the list of its files, unless it is truncated.
    const std::string list = lowercase(peekFileEdge(file, -kSampleBytes));
    return shaderIf(list.find(".json") != std::string::npos || list.find("pk\5\6") == std::string::npos);
  }
  static const Pattern backup(R"((?i)(~|#|\.(bak|orig|old|tmp|part|crdownload|vert|vs|vsh))\z)");
  static const Pattern document(R"((?i)\A(readme|licen[cs]e|copying|changelog|credits|cmakelists)\b)");
  const std::string name = file.filename().string();
  if (channelKindOfExtension(name) || backup.isIn(name) || document.isIn(name)) return FileRole::Unrelated;
  if (textAtStartOf(file, kHeadBytes).find('\0') != std::string::npos) return FileRole::Unrelated;
  const std::string text = textAtStartOf(file);
  if (extension == ".txt") return shaderIf(mentionsEntryPoint(text) || isShaderJson(text));
  if (isPortedPage(trim(text))) return FileRole::Shader;
  if (!mentionsEntryPoint(text)) return FileRole::Unrelated;
  static const Pattern fragmentOutput(R"(mainImage|gl_FragColor|\bout\s+(\w+\s+)?vec4\b)");
  const bool isFragmentShader = fragmentOutput.isIn(text) && text.find("gl_Position") == std::string::npos;
  return isFragmentShader && looksLikeShaderCode(text) ? FileRole::Shader : FileRole::ShaderInsideOtherText;
}

/// For each folder, the main files of its projects and their text.
using Projects = std::map<fs::path, std::map<fs::path, std::string>>;

/// Removes line comments, titles and descriptions. In a ported shader they often name the original file,
/// which would then be mistaken for a part of the project.
std::string withoutCommentsAndTitles(std::string_view text) {
  static const Pattern credit(R"re(^\s*//.*|"(title|description)"\s*:\s*"(\\.|[^"\\])*")re");
  return credit.replace(text, "");
}

/// A file belongs to a project if the main file names it, or if it is shader code without an entry point in
/// or below the project's folder.
bool belongsToProject(const fs::path& file, const Projects& projects) {
  if (file.filename() == manifest::kFileName) return false;  // A manifest and its sketch name each other.
  for (fs::path folder = file; folder.has_relative_path();) {
    folder = folder.parent_path();
    const auto found = projects.find(folder);
    if (found == projects.end()) continue;
    const std::string name = file.lexically_relative(folder).generic_string();
    for (const auto& [mainFile, text] : found->second) {
      if (mainFile == file) continue;
      for (const char* quote : {"\"", "'", "`"}) {
        if (text.find(quote + name + quote) != std::string::npos ||
            text.find("./" + name + quote) != std::string::npos)
          return true;
      }
      if (hasShaderExtension(file) && !isUnpackedShader(file) && !mentionsEntryPoint(textAtStartOf(file)))
        return true;
    }
  }
  return false;
}

bool isHiddenFromLists(const fs::path& entry) {
  const std::string name = entry.filename().string();
  return name.starts_with('.') || name == "node_modules" || hasHiddenAttribute(entry);
}

std::vector<fs::path> mainFilesAmong(std::vector<fs::path> files, Diagnostics* skipped,
                                     const std::stop_token& stop) {
  std::sort(files.begin(), files.end());
  Projects projects;
  for (const fs::path& file : files) {
    const auto [entry, isNew] = projects.try_emplace(file.parent_path());
    if (!isNew || stop.stop_requested()) continue;
    for (const fs::path& project : findProjectsIn(entry->first))
      entry->second[project] = withoutCommentsAndTitles(textAtStartOf(project));
  }
  std::erase_if(files, [&](const fs::path& file) {
    if (stop.stop_requested()) return true;
    const FileRole role =
        projects.at(file.parent_path()).contains(file) ? FileRole::Shader : roleOfFile(file);
    if (role == FileRole::Unrelated || belongsToProject(file, projects)) return true;
    if (role != FileRole::Shader && skipped != nullptr) {
      const char* reason = role == FileRole::NoShaderInside
                               ? "it holds no shader"
                               : "it is not plain shader code. To open it anyway, name the file itself";
      skipped->push_back(
          {Severity::Note, "skipped-file", fmt::format("Skipped {}, because {}.", file.string(), reason)});
    }
    return role != FileRole::Shader;
  });
  return withoutShaderParts(std::move(files));
}

}  // namespace

std::vector<fs::path> listFilesBelow(const fs::path& folder, std::size_t limit, const std::stop_token& stop) {
  std::error_code error;
  // Ancestor folders are marked as visited, so that a symlink to one does not list everything below it.
  std::set<fs::path> visited;
  for (fs::path above = realPath(folder); above.has_relative_path();)
    visited.insert(above = above.parent_path());
  std::vector<fs::path> files;
  for (std::deque<fs::path> pending = {folder};
       !pending.empty() && files.size() < limit && !stop.stop_requested();) {
    const fs::path current = std::move(pending.front());
    pending.pop_front();
    if (!visited.insert(realPath(current)).second) continue;
    for (fs::directory_iterator entry(current, error);
         entry != fs::directory_iterator() && files.size() < limit; entry.increment(error)) {
      if (isHiddenFromLists(entry->path())) continue;
      if (entry->is_regular_file(error)) files.push_back(entry->path());
      // Symlinks are visited last, so that a folder is listed under its real name where possible.
      if (entry->is_directory(error))
        pending.insert(entry->is_symlink(error) ? pending.end() : pending.begin(), entry->path());
    }
  }
  return files;
}

std::vector<fs::path> findProjectsIn(const fs::path& folder) {
  std::vector<fs::path> projects;
  for (const std::optional<fs::path>& file :
       {manifest::findIn(folder), findSketchIn(folder), three::findPageIn(folder)}) {
    if (file) projects.push_back(*file);
  }
  if (isUnpackedShader(folder / "image.glsl")) projects.push_back(folder / "image.glsl");
  return projects;
}

std::vector<fs::path> listShaderFiles(const fs::path& folder, Diagnostics* skipped) {
  std::vector<fs::path> files = mainFilesAmong(listFilesBelow(folder), skipped, {});
  if (files.empty())
    throw InputError("empty", fmt::format("There is no shader in the folder {}.", folder.string()));
  return files;
}

FolderListing browseFolder(const fs::path& folder, bool includesSubfolders, const std::stop_token& stop) {
  FolderListing listing;
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error);
       entry != fs::directory_iterator() && !stop.stop_requested(); entry.increment(error)) {
    if (isHiddenFromLists(entry->path())) continue;
    if (entry->is_regular_file(error)) files.push_back(entry->path());
    if (!entry->is_directory(error)) continue;
    const std::vector<fs::path> projects = findProjectsIn(entry->path());
    projects.empty() ? listing.subfolders.push_back(entry->path()) : files.push_back(projects.front());
  }
  std::ranges::sort(listing.subfolders, {}, [](const fs::path& each) { return lowercase(each.string()); });
  if (includesSubfolders) files = listFilesBelow(folder, std::numeric_limits<std::size_t>::max(), stop);
  listing.shaders = mainFilesAmong(std::move(files), nullptr, stop);
  return listing;
}

}  // namespace mainimage
