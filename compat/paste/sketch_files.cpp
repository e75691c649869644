#include "compat/paste/sketch_files.h"

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/isf/header.h"
#include "compat/media/media_library.h"
#include "compat/os/files.h"
#include "compat/os/unsaved_files.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t kMaxCompanionBytes = 512 << 10;  // This excludes the p5.js library, which is larger.
constexpr std::size_t kMaxLoadedShaders = 64;
constexpr auto kSketchNames = std::to_array({"sketch.js", "mySketch.js"});

/// Reads the file if it exists, and adds its path to `files`.
std::optional<CodePiece> readWithin(const fs::path& folder, const std::string& name,
                                    std::vector<fs::path>& files, bool isShader = false) {
  const std::optional<fs::path> file = folder.empty() ? std::nullopt : confinedPath(folder, name);
  std::error_code error;
  if (!file) return std::nullopt;
  if (unsavedTextOf(*file) == nullptr &&
      (!fs::is_regular_file(*file, error) || fs::file_size(*file, error) > kMaxCompanionBytes))
    return std::nullopt;
  files.push_back(*file);
  return CodePiece{name, isShader ? readShaderCode(*file, name) : decodeText(readFile(*file))};
}

std::vector<Match> shaderLoadsIn(std::string_view script) {
  static const Pattern load(R"(\bloadShader\s*\(\s*["'`]([^"'`\n]+)["'`]\s*,\s*["'`]([^"'`\n]+)["'`])");
  std::vector<Match> loads = load.findAll(script);
  loads.resize(std::min(loads.size(), kMaxLoadedShaders));
  return loads;
}

}  // namespace

std::optional<fs::path> findSketchIn(const fs::path& folder) {
  static const Pattern holdsShader(R"(\bloadShader\s*\(|\bvoid\s+main\s*\()");
  static const Pattern isOfP5(R"(\bcreateCanvas\s*\()");
  static const Pattern shaderName(R"(\.(frag|glsl|shader)\z)");
  std::vector<std::string> names;
  bool hasShaderFiles = false;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    hasShaderFiles |= shaderName.isIn(name);
    if ((name.ends_with(".js") && !name.starts_with("p5.")) || name == "index.html") names.push_back(name);
  }
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair(std::ranges::count(kSketchNames, name) == 0, name);
  });
  std::optional<fs::path> holder;
  bool hasCanvas = false;
  for (const std::string& name : names) {
    std::vector<fs::path> ignored;
    const std::string text = readWithin(folder, name, ignored).value_or(CodePiece()).text;
    hasCanvas |= isOfP5.isIn(text);
    // If the folder has shader files, a script counts as its sketch only if it calls loadShader().
    const bool ownsFolder = !hasShaderFiles || countWord(text, "loadShader") > 0;
    if (!holder && ownsFolder && holdsShader.isIn(text)) holder = folder / name;
    if (holder && hasCanvas) return holder;
  }
  return std::nullopt;
}

std::vector<ProgramSource> sourcesLoadedBy(const Code& script, const fs::path& folder) {
  std::vector<ProgramSource> sources;
  const std::string uncommented = withoutComments(textOf(script));
  for (const Match& load : shaderLoadsIn(uncommented)) {
    ProgramSource source{.sketch = script};
    const std::optional<CodePiece> fragment = readWithin(folder, std::string(load[2]), source.files, true);
    if (!fragment) continue;
    source.fragment = {*fragment};
    if (const auto vertex = readWithin(folder, std::string(load[1]), source.files, true))
      source.vertex = {*vertex};
    sources.push_back(std::move(source));
  }
  return sources;
}

void addCompanions(ProgramSource& source, const Origin& origin) {
  if (!source.sketch.empty()) return;
  for (const char* name : kSketchNames) {
    std::vector<fs::path> files = source.files;
    const std::optional<CodePiece> sketch =
        name == origin.name ? std::nullopt : readWithin(origin.folder, name, files);
    if (!sketch) continue;
    const std::string script = withoutComments(sketch->text);
    const std::vector<Match> loads = shaderLoadsIn(script);
    const auto load = std::ranges::find(
        loads, fs::path(origin.name), [](const Match& each) { return fs::path(each[2]).lexically_normal(); });
    if (load == loads.end() && !origin.name.ends_with(".js")) continue;
    // It keeps its comments, since only a JavaScript lexer can tell one from a URL in a string.
    source.sketch = {*sketch};
    source.files = files;
    const auto vertex = load == loads.end()
                            ? std::nullopt
                            : readWithin(origin.folder, std::string((*load)[1]), source.files, true);
    if (vertex) source.vertex = {*vertex};
    return;
  }
  static const Pattern varying(R"(\b(varying|in)\s[^;(){}]*[;{])");
  const std::string text = textOf(source.fragment);
  // An ISF file has a varying that it does not declare.
  if (!source.vertex.empty() || (!varying.isIn(withoutComments(text)) && !isf::findHeader(text))) return;
  for (const char* extension : {".vert", ".vs"}) {
    const std::string name = fs::path(origin.name).replace_extension(extension);
    if (const auto vertex =
            name == origin.name ? std::nullopt : readWithin(origin.folder, name, source.files, true))
      source.vertex = {*vertex};
  }
}

}  // namespace mainimage
