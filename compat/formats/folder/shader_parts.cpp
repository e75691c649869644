#include "compat/formats/folder/folder.h"

#include <algorithm>
#include <map>
#include <set>

#include "compat/base/text.h"
#include "compat/formats/folder/pass_file.h"
#include "compat/formats/folder/tabs.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace folder {
namespace {

struct Links {
  std::vector<fs::path> named;
  bool isUnpacked = false;
};

Links linksOf(const fs::path& file) {
  Links links;
  if (lowercase(file.extension().string()) == ".json")
    return links;  // This avoids reading thousands of downloads.
  try {
    const std::string text = decodeText(peekFile(file));
    for (const Tab& tab : tabsBeside(text, {file.filename().string(), absolutePath(file).parent_path()}))
      links.named.push_back(normalPath(file.parent_path() / tab.file));
    const std::vector<Part> parts = splitAtDirectives(text, "");
    links.isUnpacked = file.filename() == fileNameOf({}) && hasFormatNote(parts);
    for (const Part& part : parts) {
      const auto* directive = std::get_if<Directive>(&part);
      if (directive == nullptr) continue;

      if (const std::string path = directive->namedFile(); !path.empty())
        links.named.push_back(normalPath(file.parent_path() / path));
    }
  } catch (const InputError&) {  // Loading the shader reports the error.
  }
  return links;
}

using LinksByFile = std::map<fs::path, Links>;

void markReachable(const fs::path& root, const LinksByFile& links, std::set<fs::path>& reached) {
  for (std::vector<fs::path> pending = {root}; !pending.empty();) {
    const auto found = links.find(pending.back());
    pending.pop_back();
    if (found != links.end() && reached.insert(found->first).second)
      pending.insert(pending.end(), found->second.named.begin(), found->second.named.end());
  }
}

}  // namespace
}  // namespace folder

bool isUnpackedShader(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && folder::linksOf(file).isUnpacked;
}

std::vector<fs::path> withoutShaderParts(std::vector<fs::path> files) {
  using namespace folder;
  LinksByFile links;
  for (const fs::path& file : files) links[normalPath(file)] = linksOf(file);

  std::set<fs::path> parts;
  std::set<fs::path> named;
  for (const auto& [file, own] : links) {
    std::ranges::remove_copy(own.named, std::inserter(named, named.end()), file);
  }
  // A shader's main file is one that no other file refers to, or else the first file in a cycle of
  // references.
  std::set<fs::path> reached;
  for (const auto& [file, own] : links) {
    if (own.isUnpacked || !named.contains(file)) markReachable(file, links, reached);
  }
  for (const auto& [file, own] : links) {
    if (!own.isUnpacked && named.contains(file) && reached.contains(file)) parts.insert(file);
    markReachable(file, links, reached);
  }
  std::erase_if(files, [&](const fs::path& file) { return parts.contains(normalPath(file)); });
  return files;
}

}  // namespace mainimage
