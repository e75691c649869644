#include "compat/formats/three/project.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/script/run/page_scripts.h"
#include "compat/formats/three/write_three.h"
#include "compat/media/media_format.h"
#include "compat/media/media_library.h"
#include "compat/os/files.h"
#include "generated/three_renderer_script.h"
#include "generated/three_scene_script.h"

namespace mainimage::three {
namespace fs = std::filesystem;
namespace {

constexpr int kLatestRevision = 188;
constexpr int kLegacyRevision = 128;  // Code with names that were removed since is taken to be this old.
constexpr std::size_t kMaxModules = 128;
constexpr const char* kPageName = "index.html";

bool isFileOfThree(const std::string& path) {
  static const Pattern name(R"((?i)(\A|/)three[-.r\d]*(\.module)?(\.min)?\.js\z)");
  return name.isIn(path);
}

/// Our library stands in for these files, even where the project has a copy.
bool isReplacedFile(const std::string& path) {
  static const Pattern name(R"((\A|/)((dat\.gui|lil-gui|[sS]tats)[\w.]*|Detector|WebGL|\w+Controls)\.js\z)");
  return isFileOfThree(path) || name.isIn(path);
}

bool isModuleText(std::string_view text) {
  static const Pattern statement(R"(^\s*(import\s*[\s{*"']|export\s*[\s{]))");
  return statement.isIn(text);
}

bool isPortModule(std::string_view text) {
  return text.find(manifest::kFormat) != std::string_view::npos && countWord(text, "loadPasses") > 0;
}

/// Returns `export` statements for the names that `code` imports, or reads from an imported namespace.
std::string exportsForImportsOf(const std::string& code) {
  static const Pattern list(R"(\b(?:import|export)\b[^;{}"'()=]*\{([^{}]*)\}\s*from\b)");
  static const Pattern space(R"(\bimport\b[^;{}"'()=]*\*\s*as\s+(\w+))");
  std::set<std::string_view> names;
  std::set<std::string_view> spaces;
  for (const Match& match : list.findAll(code))
    std::ranges::copy(wordsOf(match[1]), std::inserter(names, names.end()));
  for (const Match& match : space.findAll(code)) spaces.insert(match[1]);
  if (!spaces.empty()) {
    const Pattern use(
        fmt::format(R"(\b(?:{0})\s*\.\s*(\w+)|(\{{[^{{}}]*\}})\s*=\s*(?:{0})\b)", fmt::join(spaces, "|")));
    for (const Match& match : use.findAll(code))
      std::ranges::copy(wordsOf(match[1].empty() ? match[2] : match[1]), std::inserter(names, names.end()));
  }
  names.erase("default");
  std::string text;
  for (const std::string_view name : names)
    text += fmt::format("const ${0} = THREE.{0}; export {{ ${0} as {0} }};\n", name);
  return text;
}

/// Lets the library find a snippet's ShaderPass-style object or material factory, or the parts of a port.
void exposeVariables(std::string& script) {
  static const Pattern declaration(
      R"(\b(?:const|let|var|function|class)\s+([A-Za-z_]\w*)\s*(?:[=(]|extends\b))");
  static const Pattern defaultExport(R"(^[ \t]*export\s+default\s*\{)");
  std::string members;
  for (const Match& match : declaration.findAll(script)) {
    if (match[1] != "extends")
      members += fmt::format(R"({0}: typeof {0} === "undefined" ? undefined : {0}, )", match[1]);
  }
  script = fmt::format("{}\n;Object.assign(module.variables, {{ {} }});",
                       defaultExport.replace(script, "module.exports = {"), members);
}

class ProjectReader {
 public:
  explicit ProjectReader(const Origin& origin) : origin_(origin) {}

  void addPage(const CodePiece& page) {
    static const Pattern video(R"((?is)<video\b([^>]*)>(?:\s*<source\b([^>]*)>)?)");
    pageText_ = page.text;
    for (const Match& match : video.findAll(page.text)) {
      const std::string source = attributeOf(fmt::format("{} {}", match[1], match[2]), "src");
      videoSources_[attributeOf(match[1], "id")] = videoSources_["video"] = source;
    }
    std::vector<Entry> modules;
    for (const PageScript& element : scriptsOfPage(page)) {
      if (!element.isJavaScript()) {
        project_.package.elements[element.id] = element.code.text;
        if (!definesMain(element.code.text)) continue;
        ProgramSource& shaders = project_.pageShaders;
        (countWord(element.code.text, "gl_Position") > 0 ? shaders.vertex
                                                         : shaders.fragment) = {element.code};
      } else if (const auto code =
                     element.source.empty() ? element.code : readScript(pathOfUrl(element.source, origin_))) {
        (element.type == "module" ? modules : entries_)
            .push_back({*code, element.type == "module" || isModuleText(code->text)});
      }
    }
    std::ranges::move(modules, std::back_inserter(entries_));  // A browser runs them after the others.
    for (const Entry& entry : entries_) addImportsOf(entry.code);
  }

  void addScript(const CodePiece& script) {
    entries_.push_back({script, isModuleText(script.text)});
    addImportsOf(script);
  }

  [[nodiscard]] bool has(const std::string& file) const {
    return std::ranges::count(imported_, file, &CodePiece::file) > 0 ||
           std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.code.file == file; });
  }

  std::optional<Project> finish() && {
    static const Pattern material(
        R"(\b(Raw)?ShaderMaterial\s*\(|\bextends\s+[\w.]*ShaderMaterial\b|\bWebGL1?Renderer\s*\()");
    static const Pattern shaderObject(
        R"((?s)\buniforms["']?\s*:.*\bfragmentShader\b|\bfragmentShader\b.*\buniforms["']?\s*:)");
    static const Pattern renderer(R"(\bWebGL1?Renderer\s*\()");
    static const Pattern rendering(R"(\.\s*render\s*\()");
    const auto port =
        std::ranges::find_if(imported_, [](const CodePiece& each) { return isPortModule(each.text); });
    if (port != imported_.end()) entries_ = {{*port, true}};
    std::string code = textOf(imported_);
    for (const Entry& entry : entries_) code += entry.code.text + '\n';
    const bool isOtherLibrarys = countWord(code, "createCanvas") > 0 && countWord(code, "THREE") == 0;
    if (entries_.empty() || isOtherLibrarys || !(material.isIn(code) || shaderObject.isIn(code)))
      return std::nullopt;

    project_.isPort = isPortModule(entries_.back().code.text);
    project_.isSnippet = !renderer.isIn(code) || !rendering.isIn(code);
    project_.revision = findRevision(pageText_ + code);
    if (project_.isSnippet || project_.isPort) exposeVariables(entries_.back().code.text);
    fillPackage(exportsForImportsOf(code));
    return std::move(project_);
  }

 private:
  struct Entry {
    CodePiece code;
    bool isModule = false;
  };

  std::optional<CodePiece> readScript(const std::string& path) {
    if (isFileOfThree(path)) libraryFile_ = path;
    const bool isScript = path.ends_with(".js") || path.ends_with(".mjs");
    return isScript && !isReplacedFile(path) ? readTextBeside(origin_, path, project_.files) : std::nullopt;
  }

  /// Returns the module for a file, as a bundler would make it.
  std::optional<CodePiece> readModule(const std::string& path) {
    if (path.ends_with(".css")) return CodePiece{path, ""};
    if (channelKindOfExtension(path))
      return CodePiece{path, fmt::format("export default {};", toJsonLine(path))};
    for (const char* extension : {"", ".js", "/index.js"}) {
      if (std::optional<CodePiece> script = readScript(path + extension)) return script;
    }
    if (path.ends_with(".js") || !fs::path(path).has_extension()) return std::nullopt;
    return CodePiece{path, fmt::format("export default await (await fetch({})).text();", toJsonLine(path))};
  }

  void addImportsOf(const CodePiece& importer) {
    static const Pattern statement(R"re(\b(?:import|from)\s*\(?\s*["']([^"'\n]+)["'])re");
    static const Pattern ofAddOn(R"(\b(jsm|addons|examples|node_modules)/)");
    for (const Match& match : statement.findAll(importer.text)) {
      const std::string name(match[1]);
      if (imports_.size() == kMaxModules * 8 || imported_.size() == kMaxModules) return;
      const bool isLocal = name.starts_with('.') || (name.starts_with('/') && !name.starts_with("//"));
      const fs::path base = name.starts_with('/') ? "" : fs::path(importer.file).parent_path();
      const std::string path = pathOfUrl((base / name).generic_string(), origin_);
      const bool isRuntime = isPortModule(importer.text) && fs::path(path).filename() == kPortRuntime;
      const std::optional<CodePiece> module = isLocal && !isRuntime ? readModule(path) : std::nullopt;
      if (module) {
        imports_[{importer.file, name}] = module->file;
        if (has(module->file)) continue;
        imported_.push_back(*module);
        addImportsOf(*module);
      } else if (!isLocal || isRuntime || isReplacedFile(path) || ofAddOn.isIn(path)) {
        imports_[{importer.file, name}] = *packages_.insert(name).first;
      }
    }
  }

  [[nodiscard]] std::string peekBeside(const std::string& name) const {
    constexpr std::int64_t kMaxLibraryBytes = 4 << 20;
    const std::optional<fs::path> file =
        origin_.folder.empty() ? std::nullopt : confinedPath(origin_.folder, name, origin_.root);
    std::error_code ignored;
    return file && fs::is_regular_file(*file, ignored) ? peekFileEdge(*file, kMaxLibraryBytes) : "";
  }

  [[nodiscard]] int findRevision(const std::string& text) const {
    static const Pattern inUrl(R"((?i)\bthree(?:\.?js)?[@/.-](?:r|0\.)?(\d{2,3})\b)");
    static const Pattern inLibrary(R"((?:REVISION\s*[:=]\s*|\bconst \w+=)["'](\d{2,3}))");
    static const Pattern inPackage(R"("three"\s*:\s*"\D*0\.(\d{2,3}))");
    static const Pattern legacyName(
        R"(\b((Plane|Box|Sphere)BufferGeometry|THREE\.Math|sRGBEncoding|addAttribute|three\.min\.js)\b)");
    for (const auto& [pattern, where] : {std::pair(&inUrl, text),
                                         {&inLibrary, peekBeside(libraryFile_)},
                                         {&inPackage, peekBeside("package.json")}}) {
      if (const std::optional<Match> number = pattern->find(where))
        return static_cast<int>(leadingNumber((*number)[1]));
    }
    return legacyName.isIn(text) ? kLegacyRevision : kLatestRevision;
  }

  void fillPackage(const std::string& exports) {
    ScriptPackage& package = project_.package;
    package.library =
        fmt::format("const revision = {}, isSnippet = {}, videoSources = {};\n{}{}", project_.revision,
                    project_.isSnippet, toJsonLine(videoSources_), kThreeSceneScript, kThreeRendererScript);
    package.scripts = imported_;
    const std::size_t exportsModule = package.scripts.size();
    package.scripts.push_back({"<exports>", exports});
    for (const std::string& name : packages_) {
      package.scripts.push_back(
          {name, fmt::format("export default require({});\nexport * from 'exports';", toJsonLine(name))});
      package.imports[{name, "exports"}] = exportsModule;
    }
    for (const auto& [key, file] : imports_) {
      const auto module = std::ranges::find(package.scripts, file, &CodePiece::file);
      if (module != package.scripts.end()) package.imports[key] = module - package.scripts.begin();
    }
    for (const Entry& entry : entries_) {
      if (entry.isModule) package.modules.insert(package.scripts.size());
      package.scripts.push_back(entry.code);
    }
    package.firstToRun = package.scripts.size() - entries_.size();
  }

  const Origin& origin_;
  Project project_;
  std::vector<Entry> entries_;
  Code imported_;
  std::set<std::string> packages_;
  std::map<std::pair<std::string, std::string>, std::string> imports_;  // An importer and a name give a file.
  std::string pageText_;
  std::string libraryFile_;
  Json videoSources_ = Json::object();
};

std::optional<ProjectReader> readPageIn(const Origin& origin, std::vector<fs::path>& files) {
  const std::optional<CodePiece> page = readTextBeside(origin, kPageName, files);
  if (!page) return std::nullopt;
  std::optional<ProjectReader> reader(origin);
  reader->addPage(*page);
  return reader;
}

}  // namespace

std::optional<Project> projectOf(std::string_view text, const Origin& origin) {
  const CodePiece file = {origin.name, std::string(text)};
  ProjectReader reader(origin);
  if (isWebPage(text, origin.name)) {
    reader.addPage(file);
    return std::move(reader).finish();
  }
  std::vector<fs::path> pages;
  if (std::optional<ProjectReader> page = readPageIn(origin, pages); page && page->has(origin.name)) {
    std::optional<Project> project = std::move(*page).finish();
    if (project) project->files.push_back(pages.front());
    return project;
  }
  reader.addScript(file);
  return std::move(reader).finish();
}

std::optional<fs::path> findPageIn(const fs::path& folder) {
  const Origin origin = {kPageName, folder};
  std::vector<fs::path> pages;
  std::optional<ProjectReader> page = readPageIn(origin, pages);
  return page && std::move(*page).finish() ? std::optional(folder / kPageName) : std::nullopt;
}

std::optional<Code> readShaderFile(const std::string& url, const Origin& origin,
                                   std::vector<fs::path>& files) {
  // vite-plugin-glsl takes a path without quotes.
  static const Pattern unquoted(R"(^[ \t]*#include[ \t]+([\w.][\w./-]*);?)");
  std::optional<CodePiece> file = readCodeBeside(origin, pathOfUrl(url, origin), files);
  if (!file) return std::nullopt;
  file->text = unquoted.replace(file->text,
                                [](const Match& match) { return fmt::format("#include \"{}\"", match[1]); });
  return withIncludes({*file}, origin, {}, files);
}

std::string pathOfUrl(const std::string& url, const Origin& origin) {
  if (url.find(':') != std::string::npos || url.starts_with("//")) return url;
  const fs::path path = fs::path(url.substr(0, url.find_first_of("?#"))).relative_path().lexically_normal();
  // Bundlers serve these folders at the root.
  for (const char* served : {"", "public", "static", "../public", "../static"}) {
    const auto file =
        origin.folder.empty() ? std::nullopt : confinedPath(origin.folder, served / path, origin.root);
    if (std::error_code ignored; file && fs::exists(*file, ignored)) return (served / path).generic_string();
  }
  return path.generic_string();
}

}  // namespace mainimage::three
