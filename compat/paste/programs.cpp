#include "compat/paste/programs.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/formats/formats.h"
#include "compat/glsl/reference_compiler.h"
#include "compat/paste/repair/repairs.h"
#include "compat/paste/sketch_files.h"

namespace mainimage {
namespace {

using page::Page;

// This much code, counted from the page's end, is compiled to choose the default and to recognise excerpts.
constexpr std::size_t kMaxExaminedBytes = 256 << 10;
constexpr std::size_t kMinProgramBytes = 4 << 10;

/// Our translator does not check types, so glslang decides for WebGL's versions of GLSL.
bool passesReferenceCompiler(const Shader& shader) {
  const Pass& pass = shader.passes.front();
  return isDesktopGlsl(textOf(pass.code)) ||
         findUnportableCode(shader, pass, translate(shader, pass)).empty();
}

ImportResult importPageProgram(const Page& page, std::size_t program, const Origin& origin) {
  ProgramSource source = page.sourceOf(program);
  if (page.programCount() == 1 || origin.name.ends_with(".js")) addCompanions(source, origin);
  ImportResult result = importWithRepairs(std::move(source), origin, page.text().repairs());
  const auto [first, last] = page.linesOf(program);
  result.shader.notes.insert(
      result.shader.notes.begin(),
      {Severity::Note,
       "page",
       fmt::format("This is the program on lines {} to {}, without the text around it.", first, last),
       "",
       {origin.name, first}});
  return result;
}

/// Lists a page's programs. It leaves out excerpts and chooses the default, within kMaxExaminedBytes.
class ProgramLister {
 public:
  ProgramLister(std::shared_ptr<const Page> page, const Origin& origin)
      : page_(std::move(page)), origin_(origin) {}

  Collection list() {
    for (std::size_t program = page_->programCount(); program-- > 0;) examine(program);
    // If there are only excerpts, they are listed so that the user sees their errors.
    if (candidates_.empty()) candidates_ = std::move(excerpts_);
    std::ranges::reverse(candidates_);
    std::ranges::reverse(notes_);
    Collection collection{.preferred = candidates_.size() - 1};
    Rank best = Rank::Fails;
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      if (candidates_[index].rank >= best) collection.preferred = index;
      best = std::max(best, candidates_[index].rank);
    }
    if (auto& shader = candidates_[collection.preferred].shader; shader && best != Rank::Fails)
      append(shader->notes, notes_);
    for (Candidate& candidate : candidates_) {
      collection.entries.emplace_back([page = page_, origin = origin_, candidate = std::move(candidate)] {
        return candidate.shader ? *candidate.shader
                                : importPageProgram(*page, candidate.program, origin).shader;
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
    if (page_->isIncompleteProgram(program))
      return leaveOut({program, Rank::Fails}, "It writes no colour, or leaves code out.");
    if (examinedBytes_ > kMaxExaminedBytes) return candidates_.push_back({program});
    ImportResult result = importPageProgram(*page_, program, origin_);
    // A cross-compiled program is slow to compile, and is never an excerpt.
    const bool isCrossCompiled = result.shader.traits.isCrossCompiled;
    examinedBytes_ += std::max(textOf(result.shader.passes.front().code).size(),
                               kMinProgramBytes * (isCrossCompiled ? 16 : 1));
    if (exceededLimit(result)) examinedBytes_ += kMaxExaminedBytes;
    Candidate candidate{program, result.errors.empty() ? Rank::Translates : Rank::Fails,
                        std::move(result.shader)};
    if (result.errors.empty()) {
      const bool isAlone = page_->programCount() == 1;
      if (!hasCompiled_ && (isAlone || isCrossCompiled || passesReferenceCompiler(*candidate.shader))) {
        candidate.rank = Rank::Compiles;
        hasCompiled_ = true;
        if (isCrossCompiled) examinedBytes_ += kMaxExaminedBytes;
      }
    } else if (const Diagnostic& error = result.errors.front(); error.id == "undeclared-name") {
      return leaveOut(std::move(candidate), error.message);
    } else if (!hasCompiled_) {
      notes_.push_back({Severity::Warning, "later-program",
                        "A later program cannot be played. " + error.message, "", error.location});
    }
    candidates_.push_back(std::move(candidate));
  }

  void leaveOut(Candidate candidate, const std::string& reason) {
    constexpr std::size_t kMaxNotes = 20;
    const auto [first, last] = page_->linesOf(candidate.program);
    if (notes_.size() < kMaxNotes) {
      notes_.push_back({Severity::Note,
                        "excerpt",
                        fmt::format("Lines {} to {} are not a complete program. {}", first, last, reason),
                        "",
                        {origin_.name, first}});
    }
    excerpts_.push_back(std::move(candidate));
  }

  std::shared_ptr<const Page> page_;
  const Origin& origin_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> excerpts_;
  Diagnostics notes_;
  std::size_t examinedBytes_ = 0;
  bool hasCompiled_ = false;
};

}  // namespace

Collection listPrograms(std::shared_ptr<const page::Page> page, const Origin& origin) {
  return ProgramLister(std::move(page), origin).list();
}

bool exceededLimit(const ImportResult& result) {
  return !result.errors.empty() && (result.errors[0].id == "too-large" || result.errors[0].id == "too-deep");
}

ImportResult importWithRepairs(ProgramSource source, const Origin& origin, std::vector<Repair> earlier,
                               ProgramSource* repaired) {
  const Restoration script = restoreScriptAsterisks(source.sketch);
  source.sketch = script.code;
  ImportResult result = importProgram(source, origin);
  if (!script.ambiguities.empty()) {
    result.errors = result.shader.faults = script.ambiguities;
    return result;
  }
  const std::string provided = implicitCodeOf(result.shader);
  for (Code* code : {&source.fragment, &source.vertex}) {
    if (result.errors.empty() || exceededLimit(result) || code->empty()) break;
    if (const Diagnostics losses = findLostText(*code); !losses.empty()) {
      result.errors = result.shader.faults = losses;
      break;
    }
    Restoration restoration = restoreAsterisks(*code, provided);
    if (restoration.repairs.empty()) continue;
    std::swap(*code, restoration.code);
    ImportResult restored = importProgram(source, origin);
    const bool lostAsterisks = restoration.isCertain || restored.errors.empty();
    if (lostAsterisks && restoration.ambiguities.empty()) {
      result = std::move(restored);
      earlier.insert(earlier.end(), restoration.repairs.begin(), restoration.repairs.end());
      continue;
    }
    std::swap(*code, restoration.code);
    if (!lostAsterisks) continue;
    result.errors = result.shader.faults = restoration.ambiguities;
    break;
  }
  if (repaired != nullptr) *repaired = source;
  source.fragment.insert(source.fragment.begin(), source.vertex.begin(), source.vertex.end());
  append(result.shader.notes, describeRepairs(script.repairs, script.code));
  append(result.shader.notes, describeRepairs(earlier, source.fragment));
  return result;
}

}  // namespace mainimage
