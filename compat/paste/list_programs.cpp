#include "compat/paste/list_programs.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/formats/formats.h"
#include "compat/glsl/reference_compiler.h"
#include "compat/paste/import_with_repairs.h"
#include "compat/paste/sketch_files.h"

namespace mainimage {
namespace {

using page::Page;

// How much is compiled to choose the default and to tell excerpts from programs, from the page's end.
constexpr std::size_t kMaxExaminedBytes = 256 << 10;
constexpr std::size_t kMinProgramBytes = 4 << 10;

/// Our translator checks no types, so glslang has the last word on WebGL's versions of GLSL.
bool passesReferenceCompiler(const Shader& shader) {
  const Pass& pass = shader.passes.front();
  return isDesktopGlsl(textOf(pass.code)) ||
         findUnportableCode(shader, pass, translate(shader, pass)).empty();
}

ImportResult attemptProgram(const Page& page, std::size_t program, const Origin& origin) {
  ProgramSource draft = page.draftOf(program);
  if (page.programCount() == 1 || origin.name.ends_with(".js")) addCompanions(draft, origin);
  ImportResult attempt = importWithRepairs(std::move(draft), origin, page.text().repairs());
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

/// Lists a page's programs. Excerpts are left out and the default is chosen, as far as the budget reaches.
class ProgramLister {
 public:
  ProgramLister(std::shared_ptr<const Page> page, const Origin& origin)
      : page_(std::move(page)), origin_(origin) {}

  Collection list() {
    for (std::size_t program = page_->programCount(); program-- > 0;) examine(program);
    // Where all are excerpts, their errors are all there is to say.
    if (candidates_.empty()) candidates_ = std::move(excerpts_);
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
    if (examinedBytes_ > kMaxExaminedBytes) return candidates_.push_back({program});
    ImportResult attempt = attemptProgram(*page_, program, origin_);
    const bool isCrossCompiled =
        attempt.shader.traits.isCrossCompiled;  // Slow to compile, and never an excerpt.
    examinedBytes_ += std::max(textOf(attempt.shader.passes.front().code).size(),
                               kMinProgramBytes * (isCrossCompiled ? 16 : 1));
    if (isPastLimit(attempt)) examinedBytes_ += kMaxExaminedBytes;
    Candidate candidate{program, attempt.errors.empty() ? Rank::Translates : Rank::Fails,
                        std::move(attempt.shader)};
    if (attempt.errors.empty()) {
      const bool isAlone = page_->programCount() == 1;
      if (!hasCompiled_ && (isAlone || isCrossCompiled || passesReferenceCompiler(*candidate.shader))) {
        candidate.rank = Rank::Compiles;
        hasCompiled_ = true;
        if (isCrossCompiled) examinedBytes_ += kMaxExaminedBytes;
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
    constexpr std::size_t kMaxRemarks = 20;
    const auto [first, last] = page_->linesOf(candidate.program);
    if (remarks_.size() < kMaxRemarks) {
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

}  // namespace

Collection listPrograms(std::shared_ptr<const page::Page> page, const Origin& origin) {
  return ProgramLister(std::move(page), origin).list();
}

}  // namespace mainimage
