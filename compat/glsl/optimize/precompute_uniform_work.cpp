#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/optimize/optimizations.h"
#include "compat/glsl/optimize/uniform_work.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

constexpr double kMinPrecomputedShare = 0.05;
// This is half of what llvmpipe allows, which leaves room for the author's uniforms and tables.
constexpr int kMaxPrecomputedVectors = 2048;

class FunctionCopier {
 public:
  FunctionCopier(const Program& program, const Ranges& ranges, const Edits& edits, const UniformTerms& terms)
      : program_(program), ranges_(ranges), edits_(edits), terms_(terms) {}

  Precomputation copyAll(const std::vector<CallContext>& contexts) {
    std::vector<std::string> names(contexts.size());
    for (std::size_t index = contexts.size(); index-- > 0;) names[index] = copy(contexts[index], names);
    if (names.front().empty()) return {};
    for (const int loop : countedLoops_) declarations_ += fmt::format("int mi_iteration{} = 0;\n", loop);
    std::set<int> used;
    for (const auto& [term, text] : reads_) used.insert(term);
    return {fmt::format("{}{}#define {} {}\n", declarations_, definitions_,
                        mangledName(program_.functions[contexts.front().function]), names.front()),
            terms_.codeOf(used) + results_};
  }

 private:
  /// The text that stands for the tokens from the key up to `last`.
  struct Replacement {
    int last;
    std::string text;
  };
  using Replacements = std::map<int, Replacement>;

  /// Returns the name of the function's copy, or "" if the original will do.
  std::string copy(const CallContext& context, const std::vector<std::string>& names) {
    Replacements replacements;
    // Code that another rewrite has moved or folded stays as it is.
    const auto replace = [&](Span span, const std::string& text) {
      if (!text.empty() && !edits_.at(span.first).text.empty()) replacements[span.first] = {span.last, text};
    };
    for (const auto& [call, callee] : context.callees) {
      const int name = program_.expressions[call].keyToken;
      replace({name, name}, names[callee]);
    }
    for (const auto& [expression, term] : context.terms)
      replace(program_.expressions[expression].tokens, read(term));
    if (replacements.empty()) return "";
    for (const int loop : countedLoops_) {
      if (program_.statements[loop].function == context.function) publishIteration(loop, replacements);
    }

    const Function& function = program_.functions[context.function];
    const std::string rest = print(
        {nameTokenOf(program_, function) + 1, program_.statements[function.body].tokens.last}, replacements);
    const std::string type = spellType(program_, function.returnType);
    const auto [entry, isNew] = copies_.try_emplace(type + rest, fmt::format("mi_copy{}", copies_.size()));
    if (isNew) definitions_ += fmt::format("{} {}{}\n", type, entry->second, rest);
    return entry->second;
  }

  /// Puts the number of the iteration in a global before each test, since called functions need it too.
  void publishIteration(int loop, Replacements& replacements) const {
    const Ranges::Steps steps = ranges_.stepsOf(loop).value_or(Ranges::Steps());
    const Statement& start = program_.statements[partsOf(program_, program_.statements[loop]).start];
    const Variable& counter = program_.variables[steps.variable];
    const Type real = {BaseType::Float};
    replacements[start.tokens.last] = {
        start.tokens.last,
        fmt::format("; mi_iteration{} = int(float({} - {}) * {} + .5),", loop, mangledName(counter),
                    spellConstant(counter.type, {steps.first}), spellConstant(real, {1 / steps.stride}))};
  }

  [[nodiscard]] std::string print(Span span, const Replacements& replacements) const {
    std::string text;
    for (int token = span.first; token <= span.last; ++token) {
      const auto found = replacements.find(token);
      if (found == replacements.end()) {
        text += edits_.textOf({token, token});
        continue;
      }
      text += edits_.at(token).before + found->second.text + edits_.at(found->second.last).after + ' ';
      token = found->second.last;
    }
    return text;
  }

  /// Returns the expression that reads the term from uniforms, or "" if there is no room for more.
  std::string read(int index) {
    if (const auto known = reads_.find(index); known != reads_.end()) return known->second;
    const UniformTerm& term = terms_[index];
    const int length = term.loop == kNone ? 1 : static_cast<int>(ranges_.maxIterations(term.loop)) + 1;
    if (vectors_ + length * term.type.columns > kMaxPrecomputedVectors) return "";
    if (term.loop != kNone) countedLoops_.insert(term.loop);
    const std::string swizzle = std::string(".xyzw").substr(0, term.type.rows + 1);
    std::vector<std::string> columns;
    for (int column = 0; column < term.type.columns; ++column, vectors_ += length) {
      const std::string name = fmt::format("{}{}", kPrecomputedPrefix, vectors_);
      const auto indexed = [&](const std::string& subscript) {
        return term.loop == kNone ? name : fmt::format("{}[{}]", name, subscript);
      };
      declarations_ += fmt::format("uniform vec4 {};\n", indexed(std::to_string(length)));
      results_ += fmt::format("  vec4 {0} = vec4(0); {0}{1} = {2}{3};\n", name, swizzle, term.name,
                              term.type.isMatrix() ? fmt::format("[{}]", column) : "");
      columns.push_back(indexed(fmt::format("mi_iteration{}", term.loop)) + swizzle);
    }
    return reads_[index] = fmt::format("{}({})", keywordOf(term.type), fmt::join(columns, ", "));
  }

  const Program& program_;
  const Ranges& ranges_;
  const Edits& edits_;
  const UniformTerms& terms_;
  std::map<int, std::string> reads_;           // The key is the term.
  std::map<std::string, std::string> copies_;  // Maps the text of each copy to its name.
  std::set<int> countedLoops_;
  int vectors_ = 0;
  std::string declarations_;
  std::string definitions_;
  std::string results_;
};

}  // namespace

Precomputation precomputeUniformWork(const Program& program, const Ranges& ranges, int entry,
                                     const Edits& edits) {
  UniformTerms terms(program);
  const UniformWork work = findUniformWork(program, ranges, entry, terms);
  if (work.share < kMinPrecomputedShare) return {};
  return FunctionCopier(program, ranges, edits, terms).copyAll(work.contexts);
}

}  // namespace mainimage::glsl
