#include "compat/paste/import_code.h"

#include <fmt/core.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/dialect/detect.h"
#include "compat/folder/directives.h"
#include "compat/folder/read_folder.h"
#include "compat/paste/mend.h"
#include "compat/paste/page/page.h"
#include "compat/paste/repair/unwrap.h"
#include "compat/paste/sketch_files.h"
#include "compat/scan/code_text.h"
#include "compat/translate/reference_compiler.h"

namespace mainimage {
namespace {

using page::Page;

constexpr std::size_t kLargestPage = std::size_t{16} << 20;
// How much is compiled to choose the default and to tell excerpts from programs, from the page's end.
constexpr std::size_t kMostExaminedBytes = 256 << 10;
constexpr std::size_t kLeastBytesOfProgram = 4 << 10;

Draft draftOfWhole(std::string text, const Origin& origin) {
  Draft draft{.fragment = {{origin.name, std::move(text)}}};
  if (definesMain(draft.fragment.front().text)) addCompanions(draft, origin);
  return draft;
}

/// A page around ShaderLab, or a vertex shader, translates without being one program.
bool mayBeOneProgram(std::string_view text) {
  if (holdsUnityProgram(text)) {
    static const Pattern start(R"re(\bShader\s*")re");
    const std::string code = withoutComments(text);
    return start.matchAt(trim(code)) && start.findAll(code).size() == 1;
  }
  return countWord(text, "gl_Position") == 0 || countWord(withoutComments(text), "gl_Position") == 0;
}

/// Our translator checks no types, so glslang has the last word on WebGL's versions of GLSL.
bool passesReferenceCompiler(const Shader& shader) {
  static const Pattern desktop(R"(#\s*version\s+(1[1-5]0|330|4\d0))");
  const Pass& pass = shader.passes.front();
  return desktop.isIn(textOf(pass.code)) || findUnportableCode(shader, pass, translate(shader, pass)).empty();
}

Attempt attemptProgram(const Page& page, std::size_t program, const Origin& origin) {
  Draft draft = page.draftOf(program);
  if (page.programCount() == 1 || origin.name.ends_with(".js")) addCompanions(draft, origin);
  Attempt attempt = attemptWithRepairs(std::move(draft), origin, page.text().repairs());
  const auto [first, last] = page.linesOf(program);
  attempt.shader.notes.insert(
      attempt.shader.notes.begin(),
      {Severity::Note,
       "page",
       fmt::format("this is the program on lines {} to {}, without the text around it", first, last),
       "",
       {origin.name, first}});
  return attempt;
}

Collection collectionOfFault(const Origin& origin, const char* id, const char* message) {
  Shader shader = attemptDraft({}, origin).shader;
  shader.faults = {{.id = id, .message = message, .location = {origin.name}}};
  return collectionOf(std::move(shader));
}

/// Lists a page's programs. Excerpts are left out and the default is chosen, as far as the budget reaches.
class ProgramLister {
 public:
  ProgramLister(std::shared_ptr<const Page> page, const Origin& origin)
      : page_(std::move(page)), origin_(origin) {}

  Collection list() {
    for (std::size_t program = page_->programCount(); program-- > 0;) examine(program);
    if (candidates_.empty())
      candidates_ = std::move(excerpts_);  // Then their errors are all there is to say.
    std::ranges::reverse(candidates_);
    std::ranges::reverse(remarks_);
    Collection collection{.preferred = candidates_.size() - 1};
    Rank best = Rank::Fails;
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      Candidate& candidate = candidates_[index];
      if (candidate.rank >= best) collection.preferred = index;
      best = std::max(best, candidate.rank);
    }
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      Candidate& candidate = candidates_[index];
      if (index == collection.preferred && candidate.shader && best != Rank::Fails)
        candidate.shader->notes.insert(candidate.shader->notes.end(), remarks_.begin(), remarks_.end());
      collection.entries.emplace_back([page = page_, origin = origin_, candidate = std::move(candidate)] {
        return candidate.shader ? *candidate.shader : attemptProgram(*page, candidate.program, origin).shader;
      });
    }
    return collection;
  }

 private:
  enum class Rank { Fails, Unexamined, Translates, Compiles };

  struct Candidate {
    std::size_t program = 0;
    Rank rank = Rank::Unexamined;
    std::optional<Shader> shader;
  };

  void examine(std::size_t program) {
    if (page_->isOutline(program))
      return leaveOut({program, Rank::Fails}, "it writes no colour, or leaves code out");
    if (examinedBytes_ > kMostExaminedBytes) return candidates_.push_back({program});
    Attempt attempt = attemptProgram(*page_, program, origin_);
    const bool isUnity = attempt.shader.dialect == "unity";  // Slow to compile, and never an excerpt.
    examinedBytes_ += std::max(textOf(attempt.shader.passes.front().code).size(),
                               kLeastBytesOfProgram * (isUnity ? 16 : 1));
    if (isPastLimit(attempt)) examinedBytes_ += kMostExaminedBytes;
    Candidate candidate{program, attempt.errors.empty() ? Rank::Translates : Rank::Fails,
                        std::move(attempt.shader)};
    if (attempt.errors.empty()) {
      const bool isAlone = page_->programCount() == 1;
      if (!hasCompiled_ && (isAlone || isUnity || passesReferenceCompiler(*candidate.shader))) {
        candidate.rank = Rank::Compiles;
        hasCompiled_ = true;
        if (isUnity) examinedBytes_ += kMostExaminedBytes;
      }
    } else if (const Diagnostic& error = attempt.errors.front(); error.id == "undeclared-name") {
      return leaveOut(std::move(candidate), error.message + " anywhere above");
    } else if (!hasCompiled_) {
      remarks_.push_back({Severity::Warning, "later-program",
                          "a later program cannot be played: " + error.message, "", error.location});
    }
    candidates_.push_back(std::move(candidate));
  }

  void leaveOut(Candidate candidate, const std::string& reason) {
    constexpr std::size_t kMostRemarks = 20;
    const auto [first, last] = page_->linesOf(candidate.program);
    if (remarks_.size() < kMostRemarks) {
      remarks_.push_back({Severity::Note,
                          "excerpt",
                          fmt::format("lines {} to {} are not a complete program: {}", first, last, reason),
                          "",
                          {origin_.name, first}});
    }
    excerpts_.push_back(std::move(candidate));
  }

  std::shared_ptr<const Page> page_;
  const Origin& origin_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> excerpts_;
  Diagnostics remarks_;
  std::size_t examinedBytes_ = 0;
  bool hasCompiled_ = false;
};

Collection importSketchFiles(std::vector<Draft> drafts, const Origin& origin) {
  Collection collection;
  for (Draft& draft : drafts) {
    collection.entries.emplace_back([draft = std::move(draft), origin] {
      Attempt attempt = attemptDraft(draft, origin);
      if (attempt.errors.empty()) return attempt.shader;
      Draft unwrapped = draft;
      std::vector<Repair> repairs;
      for (Code* code : {&unwrapped.fragment, &unwrapped.vertex}) {
        if (code->empty()) continue;
        const PastedText text = unwrap(code->front().text);
        code->front().text = text.text();
        repairs.insert(repairs.end(), text.repairs().begin(), text.repairs().end());
      }
      return attemptWithRepairs(std::move(unwrapped), origin, std::move(repairs)).shader;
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
Attempt attemptWithDirectives(std::string_view text, const Origin& origin) {
  Shader read = readFolderShader(text, origin);
  if (!read.faults.empty()) return {read, read.faults};
  if (read.passes.size() > 1) return {read};
  const Pass& image = read.passes.front();
  Draft draft{.fragment = read.common, .files = read.files};
  draft.fragment.insert(draft.fragment.end(), image.code.begin(), image.code.end());
  if (definesMain(textOf(draft.fragment))) addCompanions(draft, origin);
  if (chooseDialect(draft, origin).dialect == "shadertoy") return {read, errorsOf(read)};
  Attempt attempt = attemptDraft(draft, origin);
  Shader& shader = attempt.shader;
  for (Pass& pass : shader.passes) {
    for (int i = 0; i < kChannelCount; ++i) {
      const bool carriesFrames = pass.channels[i].kind == ChannelKind::Buffer;
      if (image.channels[i].kind != ChannelKind::Unbound && !carriesFrames)
        pass.channels[i] = image.channels[i];
    }
  }
  const UniformTable site = siteUniforms();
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
  const Draft whole = draftOfWhole(std::move(text), origin);
  const std::string& original = whole.fragment.front().text;
  const bool hasDirectives = usesFolderConvention(original) && !holdsUnityProgram(original);
  if (hasDirectives) {
    Attempt asItStands = attemptWithDirectives(original, origin);
    if (asItStands.errors.empty() || isPastLimit(asItStands) || original.size() > kLargestPage)
      return collectionOf(std::move(asItStands.shader));
  } else if (original.size() > kLargestPage) {
    return collectionOf(attemptDraft(whole, origin).shader);
  } else if (mayBeWhole) {
    Attempt asItStands = attemptDraft(whole, origin);
    if (isPastLimit(asItStands)) asItStands.shader.faults = asItStands.errors;  // Spares finding it again.
    if (asItStands.errors.empty() || isPastLimit(asItStands))
      return collectionOf(std::move(asItStands.shader));
  }

  const auto page = std::make_shared<const Page>(unwrap(original), origin.name);
  const Draft unwrapped = draftOfWhole(page->text().text(), origin);
  // In a file of code, what looks like prose is a typo, and the directives above it still hold.
  if (hasDirectives && (isFileOfCode(original, origin) || page->isBareCode() || page->programCount() == 0)) {
    Shader shader = attemptWithDirectives(page->text().text(), origin).shader;
    const Diagnostics notes = describeRepairs(page->text().repairs(), {{origin.name, page->text().text()}});
    shader.notes.insert(shader.notes.end(), notes.begin(), notes.end());
    return collectionOf(std::move(shader));
  }
  if (page->programCount() > 0 && !page->isBareCode()) {
    // What looked like prose may be unusual code.
    if (mayBeWhole && !page->text().repairs().empty() && attemptDraft(unwrapped, origin).errors.empty())
      return collectionOf(attemptWithRepairs(unwrapped, origin, page->text().repairs()).shader);
    return ProgramLister(page, origin).list();
  }
  if (page->programCount() == 0) {
    const std::string sketch = page->lastSketch();
    if (std::vector<Draft> drafts = draftsLoadedBy(sketch, origin.folder); !drafts.empty())
      return importSketchFiles(std::move(drafts), origin);
    if (!sketch.empty())
      return collectionOfFault(
          origin, "no-entry-point",
          "this is a p5.js sketch, but its fragment shader is neither in it nor beside it");
    if (page->hasVertexShader())
      return collectionOfFault(origin, "no-entry-point",
                               "this is a vertex shader; open the fragment shader that goes with it");
  }
  Attempt attempt = attemptWithRepairs(unwrapped, origin, page->text().repairs());
  if (!attempt.errors.empty() && page->isAllProse() && attempt.shader.faults.empty()) {
    return collectionOfFault(origin, "no-entry-point",
                             "this text holds no program: no mainImage(), no main() and no ShaderLab pass");
  }
  return collectionOf(std::move(attempt.shader));
}

}  // namespace mainimage
