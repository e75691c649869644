#include "compat/paste/import_code.h"

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/formats/folder/directives.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/formats.h"
#include "compat/formats/unity/shaderlab.h"
#include "compat/glsl/emit/translate.h"
#include "compat/paste/import_with_repairs.h"
#include "compat/paste/list_programs.h"
#include "compat/paste/page/page.h"
#include "compat/paste/repair/unwrap.h"
#include "compat/paste/sketch_files.h"

namespace mainimage {
namespace {

using page::Page;

constexpr std::size_t kMaxPageBytes = std::size_t{16} << 20;

ProgramSource draftOfWhole(std::string text, const Origin& origin) {
  ProgramSource draft{.fragment = {{origin.name, std::move(text)}}};
  if (definesMain(draft.fragment.front().text)) addCompanions(draft, origin);
  return draft;
}

/// A page around ShaderLab, or a vertex shader, translates without being one program.
bool mayBeOneProgram(std::string_view text) {
  if (unity::holdsUnityProgram(text)) {
    static const Pattern start(R"re(\bShader\s*")re");
    const std::string code = withoutComments(text);
    return start.matchAt(trim(code)) && start.findAll(code).size() == 1;
  }
  return countWord(text, "gl_Position") == 0 || countWord(withoutComments(text), "gl_Position") == 0;
}

Collection collectionOfFault(const Origin& origin, const char* id, const char* message) {
  Shader shader = importProgram({}, origin).shader;
  shader.faults = {{.id = id, .message = message, .location = {origin.name}}};
  return collectionOf(std::move(shader));
}

Collection importSketchFiles(std::vector<ProgramSource> drafts, const Origin& origin) {
  Collection collection;
  for (ProgramSource& draft : drafts) {
    collection.entries.emplace_back([draft = std::move(draft), origin] {
      ImportResult attempt = importProgram(draft, origin);
      if (attempt.errors.empty()) return attempt.shader;
      ProgramSource unwrapped = draft;
      std::vector<Repair> repairs;
      for (Code* code : {&unwrapped.fragment, &unwrapped.vertex}) {
        if (code->empty()) continue;
        const PastedText text = unwrap(code->front().text);
        code->front().text = text.text();
        repairs.insert(repairs.end(), text.repairs().begin(), text.repairs().end());
      }
      return importWithRepairs(std::move(unwrapped), origin, std::move(repairs)).shader;
    });
  }
  collection.preferred = collection.entries.size() - 1;
  return collection;
}

Diagnostics errorsOf(const Shader& shader) {
  try {
    (void)translate(shader, shader.passes.front());
    return {};
  } catch (const ShaderError& error) {
    return error.diagnostics();
  }
}

bool isFileOfCode(std::string_view text, const Origin& origin) {
  static const Pattern name(R"((?i)\.(glsl|frag|fs)\z)");
  return name.isIn(origin.name) || text.starts_with(folder::kNotePrefix);
}

/// Reads #include and #iChannel. What they bring together may be in another dialect, as in glslViewer.
ImportResult attemptWithDirectives(std::string_view text, const Origin& origin) {
  Shader read = readFolderShader(text, origin);
  if (!read.faults.empty()) return {read, read.faults};
  if (read.passes.size() > 1) return {read};
  const Pass& image = read.passes.front();
  ProgramSource draft{.fragment = image.code, .files = read.files};
  draft.fragment.insert(draft.fragment.begin(), read.common.begin(), read.common.end());
  if (chooseDialect(draft, origin).format->traits.glsl == HostTraits::Glsl::Shadertoy)
    return {read, errorsOf(read)};
  if (definesMain(textOf(draft.fragment))) addCompanions(draft, origin);
  ImportResult attempt = importProgram(draft, origin);
  Shader& shader = attempt.shader;
  for (Pass& pass : shader.passes) {
    for (int i = 0; i < kChannelCount; ++i) {
      // The later passes are the dialect's own, and need the buffers that they read.
      const bool carriesFrames =
          &pass != &shader.passes.front() && pass.channels[i].kind == ChannelKind::Buffer;
      if (image.channels[i].kind != ChannelKind::Unbound && !carriesFrames)
        pass.channels[i] = image.channels[i];
    }
  }
  const UniformTable site = shadertoyUniforms();
  for (const auto& [name, binding] : read.uniforms) {
    const bool isAuthors = !site.contains(name);  // From #iUniform, which outranks a dialect's custom.
    if (isAuthors || !shader.uniforms.contains(name)) shader.uniforms[name] = binding;
  }
  shader.info = read.info;
  shader.embedded.merge(read.embedded);
  shader.notes.insert(shader.notes.end(), read.notes.begin(), read.notes.end());
  return attempt;
}

}  // namespace

Collection importCode(std::string text, const Origin& origin) {
  const bool mayBeWhole = mayBeOneProgram(text);
  const ProgramSource whole = draftOfWhole(std::move(text), origin);
  const std::string& original = whole.fragment.front().text;
  const bool hasDirectives = usesFolderConvention(original) && !unity::holdsUnityProgram(original);
  if (hasDirectives) {
    ImportResult asItStands = attemptWithDirectives(original, origin);
    if (asItStands.errors.empty() || isPastLimit(asItStands) || original.size() > kMaxPageBytes)
      return collectionOf(std::move(asItStands.shader));
  } else if (original.size() > kMaxPageBytes) {
    return collectionOf(importProgram(whole, origin).shader);
  } else if (mayBeWhole) {
    ImportResult asItStands = importProgram(whole, origin);
    if (isPastLimit(asItStands)) asItStands.shader.faults = asItStands.errors;  // Spares finding it again.
    if (asItStands.errors.empty() || isPastLimit(asItStands))
      return collectionOf(std::move(asItStands.shader));
  }

  const auto page = std::make_shared<const Page>(unwrap(original), origin.name);
  const ProgramSource unwrapped = draftOfWhole(page->text().text(), origin);
  // In a file of code, what looks like prose is a typo, and the directives above it still hold.
  if (hasDirectives && (isFileOfCode(original, origin) || page->isBareCode() || page->programCount() == 0)) {
    Shader shader = attemptWithDirectives(page->text().text(), origin).shader;
    const Diagnostics notes = describeRepairs(page->text().repairs(), {{origin.name, page->text().text()}});
    shader.notes.insert(shader.notes.end(), notes.begin(), notes.end());
    return collectionOf(std::move(shader));
  }
  if (page->programCount() > 0 && !page->isBareCode()) {
    // What looked like prose may be unusual code.
    if (mayBeWhole && !page->text().repairs().empty() && importProgram(unwrapped, origin).errors.empty())
      return collectionOf(importWithRepairs(unwrapped, origin, page->text().repairs()).shader);
    return listPrograms(page, origin);
  }
  if (page->programCount() == 0) {
    const std::string sketch = page->lastSketch();
    if (std::vector<ProgramSource> drafts = draftsLoadedBy(sketch, origin.folder); !drafts.empty())
      return importSketchFiles(std::move(drafts), origin);
    if (!sketch.empty())
      return collectionOfFault(
          origin, "no-entry-point",
          "this is a p5.js sketch, but its fragment shader is neither in it nor beside it");
    if (page->hasVertexShader())
      return collectionOfFault(origin, "no-entry-point",
                               "this is a vertex shader; open the fragment shader that goes with it");
  }
  ImportResult attempt = importWithRepairs(unwrapped, origin, page->text().repairs());
  if (!attempt.errors.empty() && page->isAllProse() && attempt.shader.faults.empty()) {
    return collectionOfFault(origin, "no-entry-point",
                             "this text holds no program: no mainImage(), no main() and no ShaderLab pass");
  }
  return collectionOf(std::move(attempt.shader));
}

}  // namespace mainimage
