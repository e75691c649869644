#include "compat/paste/sketch_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/isf/header.h"
#include "compat/formats/script/run/page_scripts.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxSketchScripts = 64;
constexpr auto kSketchNames = std::to_array({"sketch.js", "mySketch.js"});

std::vector<Match> shaderLoadsIn(std::string_view script) {
  static const Pattern load(R"(\bloadShader\s*\(\s*["'`]([^"'`\n]+)["'`]\s*,\s*["'`]([^"'`\n]+)["'`])");
  return load.findAll(script);
}

bool isQuotedIn(std::string_view script, const std::string& name) {
  return script.find(name + '"') != std::string::npos || script.find(name + '\'') != std::string::npos;
}

bool isP5Library(const std::string& path) {
  static const Pattern library(R"((\A|/)p5(\.[^/]*)?\.js\z)");
  return library.isIn(path);
}

std::vector<std::string> scriptNamesIn(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.ends_with(".js") && !isP5Library(name)) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

/// Collects the scripts of a page in their order, and its other <script> elements, which may hold shaders.
ProgramSource sketchOfPage(const CodePiece& page, const Origin& origin) {
  ProgramSource source;
  for (const PageScript& script : scriptsOfPage(page)) {
    if (!script.isJavaScript()) {
      source.elements[script.id] = script.code.text;
    } else if (script.source.empty()) {
      source.sketch.push_back(script.code);
    } else if (const auto file =
                   isP5Library(script.source)
                       ? std::nullopt
                       : readTextBeside(origin, fs::path(script.source).lexically_normal().generic_string(),
                                        source.files)) {
      source.sketch.push_back(*file);
    }
  }
  return source;
}

/// Whether `user` has a name that `script` defines at its top level.
bool sharesNames(std::string_view script, std::string_view user) {
  static const Pattern definition(R"(^(?:(?:const|let|var|class|function)\s+(\w+)|(\w+)\s*=))");
  const std::vector<std::string_view> words = wordsOf(user);
  const std::set<std::string_view> used(words.begin(), words.end());
  return std::ranges::any_of(definition.findAll(script), [&](const Match& match) {
    return used.contains(match[1]) || used.contains(match[2]);
  });
}

/// Returns the script with the others of its sketch: those that index.html loads, or else those beside it.
ProgramSource withOtherScripts(const CodePiece& script, const Origin& origin) {
  static const Pattern hasSetup(R"(\bsetup\b)");
  std::vector<fs::path> pages;
  if (const std::optional<CodePiece> page = readTextBeside(origin, "index.html", pages)) {
    ProgramSource source = sketchOfPage(*page, origin);
    const auto own = std::ranges::find(source.sketch, script.file, &CodePiece::file);
    if (own != source.sketch.end()) return *own = script, source;
  }
  ProgramSource source;
  const bool isMain = std::ranges::count(kSketchNames, script.file) > 0;
  if (isMain || !hasSetup.isIn(script.text)) {
    for (const std::string& name : scriptNamesIn(origin.folder)) {
      if (name == script.file || source.sketch.size() == kMaxSketchScripts) continue;
      std::vector<fs::path> files;
      const std::optional<CodePiece> other = readTextBeside(origin, name, files);
      // Another script with a setup() is another sketch, and one that the sketch never names is no part of
      // it.
      if (!other || (isMain ? hasSetup.isIn(other->text) || !sharesNames(other->text, script.text)
                            : std::ranges::count(kSketchNames, name) == 0))
        continue;
      source.sketch.push_back(*other);
      source.files.push_back(files.front());
    }
  }
  source.sketch.insert(isMain ? source.sketch.end() : source.sketch.begin(), script);
  return source;
}

}  // namespace

std::optional<fs::path> findSketchIn(const fs::path& folder) {
  static const Pattern holdsShader(
      R"(\b(load(Filter)?Shader|create(Filter)?Shader|createCapture)\s*\(|\bvoid\s+main\s*\()");
  static const Pattern loadsFiles(R"(\b(load(Filter)?Shader|loadStrings|fetch)\b)");
  static const Pattern isOfP5(R"(\bcreateCanvas\s*\()");
  static const Pattern shaderName(R"(\.(frag|glsl|shader)\z)");
  std::vector<std::string> names;
  bool hasShaderFiles = false;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    hasShaderFiles |= shaderName.isIn(name);
    if ((name.ends_with(".js") && !isP5Library(name)) || name == "index.html") names.push_back(name);
  }
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair(std::ranges::count(kSketchNames, name) == 0, name);
  });
  std::optional<fs::path> holder;
  bool hasCanvas = false;
  for (const std::string& name : names) {
    std::vector<fs::path> ignored;
    const std::string text = readTextBeside({.folder = folder}, name, ignored).value_or(CodePiece()).text;
    hasCanvas |= isOfP5.isIn(text);
    // If the folder has shader files, a script counts as its sketch only if it loads files.
    const bool ownsFolder = !hasShaderFiles || loadsFiles.isIn(text);
    if (!holder && ownsFolder && holdsShader.isIn(text)) holder = folder / name;
    if (holder && hasCanvas) return holder;
  }
  return std::nullopt;
}

std::optional<ProgramSource> wholeSketchOf(const std::string& text, const Origin& origin) {
  static const Pattern canvas(R"(\bcreateCanvas\s*\()");
  const bool isPage = isWebPage(text, origin.name);
  if (!isPage && !origin.name.ends_with(".js") && !canvas.isIn(text)) return std::nullopt;
  ProgramSource source =
      isPage ? sketchOfPage({origin.name, text}, origin) : withOtherScripts({origin.name, text}, origin);
  return canvas.isIn(textOf(source.sketch)) ? std::optional(std::move(source)) : std::nullopt;
}

std::optional<ProgramSource> sourceLoadedBy(const Code& script, const Origin& origin) {
  const std::string uncommented = withoutComments(textOf(script));
  const std::vector<Match> loads = shaderLoadsIn(uncommented);
  ProgramSource source{.sketch = script};
  const auto fragment =
      loads.empty() ? std::nullopt : readCodeBeside(origin, std::string(loads.back()[2]), source.files);
  if (!fragment) return std::nullopt;
  source.fragment = {*fragment};
  if (const auto vertex = readCodeBeside(origin, std::string(loads.back()[1]), source.files))
    source.vertex = {*vertex};
  return source;
}

void addCompanions(ProgramSource& source, const Origin& origin) {
  if (!source.sketch.empty()) return;
  for (const char* name : kSketchNames) {
    std::vector<fs::path> files = source.files;
    const std::optional<CodePiece> sketch =
        name == origin.name ? std::nullopt : readTextBeside(origin, name, files);
    if (!sketch) continue;
    const std::string script = withoutComments(sketch->text);
    const std::vector<Match> loads = shaderLoadsIn(script);
    const auto load = std::ranges::find(
        loads, fs::path(origin.name), [](const Match& each) { return fs::path(each[2]).lexically_normal(); });
    if (load == loads.end() && !origin.name.ends_with(".js") && !isQuotedIn(script, origin.name)) continue;
    const ProgramSource whole = withOtherScripts(*sketch, origin);
    source.sketch = whole.sketch;
    source.elements = whole.elements;
    source.files = files;
    source.files.insert(source.files.end(), whole.files.begin(), whole.files.end());
    const auto vertex =
        load == loads.end() ? std::nullopt : readCodeBeside(origin, std::string((*load)[1]), source.files);
    if (vertex) source.vertex = {*vertex};
    return;
  }
  static const Pattern varying(R"(\b(varying|in)\s[^;(){}]*[;{])");
  const std::string text = textOf(source.fragment);
  // An ISF file has a varying that it does not declare.
  if (!source.vertex.empty() || (!varying.isIn(withoutComments(text)) && !isf::findHeader(text))) return;
  for (const char* extension : {".vert", ".vs"}) {
    const std::string name = fs::path(origin.name).replace_extension(extension).string();
    if (const auto vertex = name == origin.name ? std::nullopt : readCodeBeside(origin, name, source.files))
      source.vertex = {*vertex};
  }
}

}  // namespace mainimage
