#include "compat/paste/import_code.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/formats/common/other_hosts.h"
#include "compat/formats/folder/directives.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/formats.h"
#include "compat/formats/isf/header.h"
#include "compat/formats/unity/shaderlab.h"
#include "compat/glsl/emit/translate.h"
#include "compat/paste/page/page.h"
#include "compat/paste/programs.h"
#include "compat/paste/repair/unwrap.h"
#include "compat/paste/sketch_files.h"

namespace mainimage {
namespace {

using page::Page;

constexpr std::size_t kMaxPageBytes = std::size_t{16} << 20;

ProgramSource sourceOfWholeText(std::string text, const Origin& origin) {
  ProgramSource source{.fragment = {{origin.name, std::move(text)}}};
  if (definesMain(source.fragment.front().text)) addCompanions(source, origin);
  return source;
}

/// Rules out ShaderLab amid other text, and vertex shaders. Both can translate without being one program.
bool mayBeOneProgram(std::string_view text) {
  if (unity::holdsUnityProgram(text)) {
    static const Pattern start(R"re(\bShader\s*")re");
    const std::string code = withoutComments(text);
    return start.matchAt(trim(code)) && start.findAll(code).size() == 1;
  }
  return countWord(text, "gl_Position") == 0 || countWord(withoutComments(text), "gl_Position") == 0;
}

Collection collectionWithError(const Origin& origin, const char* id, const char* message) {
  Shader shader = importProgram({}, origin).shader;
  shader.faults = {{.id = id, .message = message, .location = {origin.name}}};
  return collectionOf(std::move(shader));
}

Shader importDamagedSketch(ProgramSource source, const Origin& origin) {
  std::vector<Repair> repairs;
  for (Code* code : {&source.fragment, &source.vertex}) {
    if (code->empty()) continue;
    const PastedText text = unwrap(code->front().text);
    code->front().text = text.text();
    repairs.insert(repairs.end(), text.repairs().begin(), text.repairs().end());
  }
  return importWithRepairs(std::move(source), origin, std::move(repairs)).shader;
}

/// An unpacked shader keeps Shadertoy's rule that a uniform of its own is 0.
ImportResult withDeclaredUniforms(Shader shader, std::string_view image) {
  const UniformTable declared = shader.uniforms;
  Diagnostics errors = bindDeclaredUniforms(shader);
  if (image.starts_with(fmt::format("{}format", folder::kNotePrefix))) shader.uniforms = declared;
  return {std::move(shader), std::move(errors)};
}

bool isFileOfCode(std::string_view text, const Origin& origin) {
  static const Pattern name(R"((?i)\.(glsl|frag|fs)\z)");
  return name.isIn(origin.name) || text.starts_with(folder::kNotePrefix);
}

/// Reads #include and #iChannel. The combined code may be in another dialect, as in glslViewer.
ImportResult importWithDirectives(std::string_view text, const Origin& origin, const ForcedIncludes& forced) {
  Shader read = readFolderShader(text, origin, forced);
  if (!read.faults.empty()) return {read, read.faults};
  if (read.passes.size() > 1) {
    const auto declaresUniform = [&](const Pass& pass) {
      return countWord(textOf(read.common) + textOf(pass.code), "uniform") > 0;
    };
    return {std::ranges::any_of(read.passes, declaresUniform) ? withDeclaredUniforms(read, text).shader
                                                              : read};
  }
  const Pass& image = read.passes.front();
  ProgramSource source{.fragment = image.code, .files = read.files};
  source.fragment.insert(source.fragment.begin(), read.common.begin(), read.common.end());
  if (chooseDialect(source, origin).format->traits.glsl == HostTraits::Glsl::Shadertoy)
    return withDeclaredUniforms(std::move(read), text);
  if (definesMain(textOf(source.fragment))) addCompanions(source, origin);
  ImportResult result = importProgram(source, origin);
  Shader& shader = result.shader;
  for (Pass& pass : shader.passes) {
    for (int i = 0; i < channelCountOf(image); ++i) {
      // The dialect generated the later passes, and they need the buffers that they read.
      const bool readsGeneratedBuffer =
          &pass != &shader.passes.front() && pass.channels[i].kind == ChannelKind::Buffer;
      if (image.channels[i].kind != ChannelKind::Unbound && !readsGeneratedBuffer)
        pass.channels[i] = image.channels[i];
    }
  }
  const UniformTable builtIn = shadertoyUniforms();
  for (const auto& [name, binding] : read.uniforms) {
    const bool isDeclared =
        !builtIn.contains(name);  // #iUniform overrides the dialect's default for that name.
    if (isDeclared || !shader.uniforms.contains(name)) shader.uniforms[name] = binding;
  }
  shader.info = read.info;
  shader.embedded.merge(read.embedded);
  append(shader.notes, read.notes);
  return result;
}

ImportResult importWithDirectives(std::string_view text, const Origin& origin) {
  for (ForcedIncludes forced;;) {
    ImportResult result = importWithDirectives(text, origin, forced);
    if (!forceSkippedInclude(result.errors, forced)) return result;
  }
}

bool translatesAlone(const std::string& text, const Origin& origin) {
  return (usesFolderConvention(text) ? importWithDirectives(text, origin)
                                     : importProgram({{{origin.name, text}}}, origin))
      .errors.empty();
}

/// Returns nothing unless the text is, or belongs to, several of Shadertoy's tabs.
std::optional<Shader> importTabs(const std::string& text, const Origin& origin) {
  if (!origin.dialect.empty() && origin.dialect != Shader().dialect) return std::nullopt;
  if (const folder::Tabs tabs = folder::tabsBeside(text, origin); !tabs.empty()) {
    ImportResult result = withDeclaredUniforms(readTabs(tabs, origin), text);
    // A common.glsl that clashes with a complete shader belongs to another one.
    const bool isUnrelated = tabs.size() == 2 && tabs.front().title == "Common" && !result.errors.empty() &&
                             translatesAlone(text, origin);
    if (!isUnrelated) return std::move(result.shader);
  }
  const int entryPoints =
      countWord(text, "mainImage") + countWord(text, "mainSound") + countWord(text, "mainCubemap");
  if (entryPoints < 2 || text.size() > kMaxPageBytes) return std::nullopt;
  const PastedText repaired = unwrap(text);
  const folder::Tabs tabs = folder::tabsUnderHeadings(repaired.text(), origin);
  if (tabs.empty() || translatesAlone(text, origin)) return std::nullopt;
  ImportResult result = withDeclaredUniforms(readTabs(tabs, origin), text);
  if (!result.errors.empty() && !isFileOfCode(text, origin)) return std::nullopt;
  append(result.shader.notes, describeRepairs(repaired.repairs(), {{origin.name, repaired.text()}}));
  return std::move(result.shader);
}

Collection importPrograms(std::string text, const Origin& origin) {
  if (std::optional<Shader> shader = importTabs(text, origin)) return collectionOf(std::move(*shader));
  const bool mayBeWhole = mayBeOneProgram(text);
  const ProgramSource whole = sourceOfWholeText(std::move(text), origin);
  const std::string& original = whole.fragment.front().text;
  const bool hasDirectives = usesFolderConvention(original) && !unity::holdsUnityProgram(original);
  if (hasDirectives) {
    ImportResult unrepaired = importWithDirectives(original, origin);
    if (unrepaired.errors.empty() || exceededLimit(unrepaired) || original.size() > kMaxPageBytes)
      return collectionOf(std::move(unrepaired.shader));
  } else if (original.size() > kMaxPageBytes) {
    return collectionOf(importProgram(whole, origin).shader);
  } else if (mayBeWhole) {
    ImportResult unrepaired = importProgram(whole, origin);
    // Storing the errors avoids repeating the slow translation that hit the limit.
    if (exceededLimit(unrepaired)) unrepaired.shader.faults = unrepaired.errors;
    if (unrepaired.errors.empty() || exceededLimit(unrepaired))
      return collectionOf(std::move(unrepaired.shader));
  }

  const auto page = std::make_shared<const Page>(unwrap(original), origin.name);
  const ProgramSource unwrapped = sourceOfWholeText(page->text().text(), origin);
  // In a file of code, what looks like prose is a typo, and the directives above it still apply.
  if (hasDirectives && (isFileOfCode(original, origin) || page->isBareCode() || page->programCount() == 0)) {
    Shader shader = importWithDirectives(page->text().text(), origin).shader;
    append(shader.notes, describeRepairs(page->text().repairs(), {{origin.name, page->text().text()}}));
    return collectionOf(std::move(shader));
  }
  // An ISF file is one program, even if it has a mainImage() beside its main().
  const bool isIsfFile = isFileOfCode(original, origin) && isf::findHeader(original);
  if (page->programCount() > 0 && !page->isBareCode() && !isIsfFile) {
    // What looked like prose may be unusual code.
    if (mayBeWhole && !page->text().repairs().empty() && importProgram(unwrapped, origin).errors.empty())
      return collectionOf(importWithRepairs(unwrapped, origin, page->text().repairs()).shader);
    return listPrograms(page, origin);
  }
  if (page->programCount() == 0) {
    const Code sketch = page->lastSketch();
    if (std::optional<ProgramSource> source = sourceLoadedBy(sketch, origin))
      return collectionOf(importDamagedSketch(std::move(*source), origin));
    if (!sketch.empty())
      return collectionWithError(
          origin, "no-entry-point",
          "This is a p5.js sketch, but its fragment shader is neither in it nor beside it.");
    if (page->hasVertexShader())
      return collectionWithError(origin, "no-entry-point",
                                 "This is a vertex shader. Open the fragment shader that goes with it.");
  }
  ImportResult result = importWithRepairs(unwrapped, origin, page->text().repairs());
  if (!result.errors.empty() && page->isAllProse() && result.shader.faults.empty()) {
    return collectionWithError(
        origin, "no-entry-point",
        "This text contains no program: no mainImage(), no main() and no ShaderLab pass.");
  }
  return collectionOf(std::move(result.shader));
}

/// A sketch is first run as it is. If that fails, the text may be a page about a sketch, or may need repairs.
Collection importSketchOrPrograms(std::string text, const Origin& origin) {
  const std::optional<ProgramSource> source = wholeSketchOf(text, origin);
  if (!source) return importPrograms(std::move(text), origin);
  ImportResult sketch = importProgram(*source, origin);
  const std::string failure = sketch.errors.empty() ? "" : sketch.errors.front().id;
  const bool isScript = source->sketch.back().text == text && failure != "script-syntax";
  if (failure.empty() || failure == "script-limit" || failure == "unsupported-drawing" ||
      (isScript && !sketch.shader.faults.empty()))
    return collectionOf(std::move(sketch.shader));
  Collection programs = importPrograms(std::move(text), origin);
  Shader program = programs.pick();
  const Diagnostics errors = bindDeclaredUniforms(program);
  const bool isSketchFile =
      isScript || source->sketch.back().file != origin.name || origin.name.ends_with(".js");
  const bool isWorse =
      !errors.empty() && (program.dialect != sketch.shader.dialect || errors[0].id == "no-entry-point" ||
                          errors[0].id.starts_with("script-"));
  return isSketchFile && isWorse ? collectionOf(std::move(sketch.shader)) : programs;
}

}  // namespace

Collection importCode(std::string text, const Origin& origin) {
  const bool statesItsFormat = isf::findHeader(text) || text.starts_with(folder::kNotePrefix);
  const OtherHost* host = statesItsFormat ? nullptr : findOtherHost(text, origin);
  Collection collection = importSketchOrPrograms(std::move(text), origin);
  if (host != nullptr) collection.onLoad([host](Shader& shader) { nameOtherHost(shader, *host); });
  return collection;
}

}  // namespace mainimage
