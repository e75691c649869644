#include "runtime/compare/coverage/branch_probes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::compare {
namespace {

using glsl::kNone;

// A discarded pixel must report its branches too, so `discard` keeps the result and returns.
constexpr const char* kProbeHeader = R"(uniform int {first};
uniform float {cell};
uint mi_words[{count}];
float mi_operations;
vec4 mi_result;
bool mi_isFinished = false;
void mi_reach(int probe) {{ mi_words[1 + probe / {bits}] |= 1u << probe % {bits}; }}
bool mi_branch(int probe, bool isTrue) {{
  mi_words[1 + probe / {bits}] |= (isTrue ? 1u : 0u) << probe % {bits};
  mi_words[1 + (probe + 1) / {bits}] |= (isTrue ? 0u : 1u) << (probe + 1) % {bits};
  return isTrue;
}}
void mi_finish() {{
  if (mi_isFinished) return;
  mi_isFinished = true;
  mi_words[0] = uint(min(mi_operations, 1e7));
  {select}
}}
#undef MI_DISCARD
#define MI_DISCARD(result) do {{ mi_finish(); result; }} while (false)
)";

constexpr const char* kProbedShade = R"(vec4 mi_shade(vec4 fragCoord) {{
  {clear}
  mi_operations = {operations:.1f};
  fragCoord.xy += floor(fragCoord.xy / 2.) * ({cell} - 2.);
  mi_unprobed(fragCoord);
  mi_finish();
  return mi_result / {scale}.;
}}
)";

/// Estimates the cost of one expression without its operands, in units of one scalar addition.
double costOf(const glsl::Program& program, const glsl::Expression& expression) {
  using Kind = glsl::ExpressionKind;
  if (expression.isConstant) return 0;
  const double components = expression.type.rows * expression.type.columns;
  if (expression.builtin != nullptr) {
    const std::string_view name = expression.builtin->name;
    constexpr auto kTranscendental =
        std::to_array<std::string_view>({"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
                                         "pow", "exp", "log", "exp2", "log2"});
    if (name.starts_with("tex")) return name == "texelFetch" ? 60 : 200;
    return std::ranges::count(kTranscendental, name) > 0 ? 25 * components : 3 + 2 * components;
  }
  if (expression.kind == Kind::Binary || expression.kind == Kind::Assignment)
    return std::max<double>(
        components, program.operand(expression, 1).type.rows * program.operand(expression, 1).type.columns);
  return expression.kind == Kind::Index || expression.kind == Kind::Ternary ? components : 0;
}

/// A software renderer runs both sides of each branch, so only the iterations of loops make a pixel's cost
/// vary.
struct CodeCosts {
  std::map<int, double> ofFunction;  // These costs include called functions, but not nested loops.
  std::map<int, double> ofLoop;
};

CodeCosts costsOf(const glsl::Program& program) {
  std::vector<int> loopOfToken(program.tokens.size(), kNone);
  for (int index = std::ssize(program.statements) - 1; index >= 0; --index) {
    const glsl::Statement& loop = program.statements[index];
    if (loop.kind == glsl::StatementKind::Loop)
      std::fill(&loopOfToken[loop.tokens.first], &loopOfToken[loop.tokens.last], index);
  }
  std::map<int, std::vector<const glsl::Expression*>> expressionsOf;
  for (const glsl::Expression& expression : program.expressions)
    expressionsOf[expression.function].push_back(&expression);
  CodeCosts costs;
  for (const int function : calleesFirst(program)) {
    for (const glsl::Expression* expression : expressionsOf[function]) {
      const double cost = expression->kind == glsl::ExpressionKind::Call
                              ? costs.ofFunction[expression->symbol]
                              : costOf(program, *expression);
      const int loop = loopOfToken[expression->tokens.first];
      (loop == kNone ? costs.ofFunction[function] : costs.ofLoop[loop]) += cost;
    }
  }
  return costs;
}

class ProbeWriter {
 public:
  ProbeWriter(const glsl::Program& program, int entry, glsl::Edits& edits)
      : program_(program),
        edits_(edits),
        entry_(entry),
        reachable_(program.reachableFrom({entry})),
        costs_(costsOf(program)),
        discards_(std::ranges::count(program.statements, glsl::StatementKind::Discard,
                                     &glsl::Statement::kind) > 0) {}

  /// Where two insertions meet at a token, the outer one must be made first. So statements come before
  /// expressions, and both are visited from the outside in.
  std::vector<Probe> rewrite() {
    for (int index = 0; index < std::ssize(program_.functions); ++index) probeFunction(index);
    for (int index = std::ssize(program_.statements) - 1; index >= 0; --index) probeStatement(index);
    for (int index = std::ssize(program_.expressions) - 1; index >= 0; --index)
      probeExpression(program_.expressions[index]);
    return probes_;
  }

  [[nodiscard]] double entryCost() { return costs_.ofFunction[entry_]; }

 private:
  /// Returns the probe's number, or kNone for code that is not the author's or that nothing calls.
  int add(ProbeKind kind, int function, int token, glsl::Span guarded, int condition = kNone) {
    const glsl::SourceLine place = program_.tokens[token].place;
    const int ordinal = probesInLine_[{place.piece, place.line}]++;
    if (place.piece == 0 || !reachable_.contains(function)) return kNone;
    Probe& probe = probes_.emplace_back(Probe{kind, token, place, ordinal, guarded.first, guarded.last});
    probe.condition = condition;
    if (guarded.first != kNone) {
      probe.firstLine = program_.tokens[guarded.first].place;
      probe.lastLine = program_.tokens[guarded.last].place;
    }
    return static_cast<int>(probes_.size()) - 1;
  }

  void probeCondition(const glsl::Expression& condition, glsl::Span ifTrue, glsl::Span ifFalse,
                      bool isOperand = false) {
    if (condition.isConstant) return;
    const int token = condition.tokens.first;
    const auto index = static_cast<int>(&condition - program_.expressions.data());
    const int probe =
        add(isOperand ? ProbeKind::Operand : ProbeKind::True, condition.function, token, ifTrue, index);
    add(isOperand ? ProbeKind::Operand : ProbeKind::False, condition.function, token, ifFalse, index);
    if (probe == kNone) return;
    edits_.insertBefore(token, fmt::format("mi_branch({}, (", probe));
    edits_.insertAfter(condition.tokens.last, "))");
  }

  void probeFunction(int index) {
    const glsl::Function& function = program_.functions[index];
    if (function.body == kNone) return;
    const glsl::Span body = program_.statements[function.body].tokens;
    const int probe = add(ProbeKind::Function, index, nameTokenOf(program_, function), body);
    if (probe != kNone) edits_.insertAfter(body.first, fmt::format("mi_reach({});", probe));
  }

  void probeStatement(int index) {
    const glsl::Statement& statement = program_.statements[index];
    const auto child = [&](std::size_t i) {
      return i < statement.children.size() ? program_.statements[statement.children[i]].tokens : glsl::Span();
    };
    if (statement.kind == glsl::StatementKind::If)
      probeCondition(program_.expressions[statement.expressions.front()], child(0), child(1));
    if (statement.kind == glsl::StatementKind::Loop) probeLoop(index);
    if (statement.kind == glsl::StatementKind::Switch) probeCases(statement);
  }

  void probeCases(const glsl::Statement& choice) {
    const glsl::Statement& block = program_.statements[choice.children.front()];
    int end = block.tokens.last;
    for (int i = std::ssize(block.children) - 1; i >= 0; --i) {
      const glsl::Statement& label = program_.statements[block.children[i]];
      if (label.kind != glsl::StatementKind::Label) continue;
      const int probe = add(ProbeKind::Case, choice.function, label.tokens.first,
                            {label.tokens.first, end - 1}, choice.expressions.front());
      if (probe != kNone) edits_.insertAfter(label.tokens.last, fmt::format("mi_reach({});", probe));
      end = label.tokens.first;
    }
  }

  void probeLoop(int index) {
    const glsl::Statement& loop = program_.statements[index];
    const glsl::Span body = program_.statements[partsOf(program_, loop).body].tokens;
    const int probe = add(ProbeKind::Loop, loop.function, loop.tokens.first, body);
    if (probe == kNone) return;
    // A loop that only `discard` ends would otherwise be endless.
    edits_.insertBefore(
        body.first, fmt::format("{{ {} mi_reach({}); mi_operations += {:.1f};",
                                discards_ ? "if (mi_isFinished) break;" : "", probe, costs_.ofLoop[index]));
    edits_.insertAfter(body.last, "}");
  }

  void probeExpression(const glsl::Expression& expression) {
    const auto operand = [&](std::size_t i) -> const glsl::Expression& {
      return program_.operand(expression, i);
    };
    if (expression.kind == glsl::ExpressionKind::Ternary)
      probeCondition(operand(0), operand(1).tokens, operand(2).tokens);
    if (expression.kind == glsl::ExpressionKind::Binary &&
        (program_.keyText(expression) == "&&" || program_.keyText(expression) == "||"))
      probeCondition(operand(1), {}, {}, true);
  }

  const glsl::Program& program_;
  glsl::Edits& edits_;
  int entry_;
  std::set<int> reachable_;
  CodeCosts costs_;
  bool discards_;
  std::vector<Probe> probes_;
  std::map<std::pair<int, int>, int> probesInLine_;
};

}  // namespace

ProbedPass addBranchProbes(const Shader& shader, const Pass& pass, const glsl::Guarantees& guarantees) {
  ProbedPass result;
  double entryCost = 0;
  const int entry = parseStages(shader, pass).front().entry;
  const auto rewrite = [&](const glsl::Program& program, glsl::Edits& edits) {
    ProbeWriter writer(program, entry, edits);
    result.probes = writer.rewrite();
    entryCost = writer.entryCost();
  };
  result.translated = translate(shader, pass, {.guarantees = guarantees, .lastRewrite = rewrite});

  // Every index is a constant, so that the words stay in registers. The last three pad the last output.
  const std::size_t usedWords = 2 + result.probes.size() / kBitsPerWord;
  std::string clear;
  std::string select;
  for (std::size_t word = 0; word < usedWords + 3; ++word) clear += fmt::format("mi_words[{}] = 0u; ", word);
  for (std::size_t word = 0; word < usedWords; word += 2) {
    select += fmt::format(
        "if ({} >= {}) mi_result = vec4(mi_words[{}], mi_words[{}], mi_words[{}], mi_words[{}]); ",
        kFirstWordUniform, word, word, word + 1, word + 2, word + 3);
  }
  result.translated.body.insert(
      0, fmt::format(kProbeHeader, fmt::arg("first", kFirstWordUniform), fmt::arg("cell", kCellSizeUniform),
                     fmt::arg("count", usedWords + 3), fmt::arg("bits", kBitsPerWord),
                     fmt::arg("select", select)));
  wrapShade(result.translated, "mi_unprobed",
            fmt::format(kProbedShade, fmt::arg("clear", clear), fmt::arg("operations", entryCost),
                        fmt::arg("cell", kCellSizeUniform), fmt::arg("scale", 1 << kBitsPerWord)));
  return result;
}

}  // namespace mainimage::compare
