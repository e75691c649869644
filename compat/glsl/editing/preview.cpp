#include "compat/glsl/editing/preview.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/rewrite/edits.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage {
namespace {

using glsl::Expression;
using glsl::ExpressionKind;
using glsl::kNone;
using glsl::Statement;
using glsl::StatementKind;

/// Knows which code a pass can run. Passes that share their code choose their part of it with tests such as
/// `if (PASSINDEX == 1)`, so this follows those too.
class RunningCode {
 public:
  RunningCode(const glsl::Program& program, int entry) : program_(program), writes_(findWrites(program)) {
    for (const Statement& statement : program.statements) {
      const std::optional<double> holds =
          statement.kind == StatementKind::If ? fixedValueOf(statement.expressions[0]) : std::nullopt;
      const std::size_t skipped = holds == 0 ? 0 : 1;
      if (holds && skipped < statement.children.size())
        skipped_.push_back(program.statements[statement.children[skipped]].tokens);
    }
    functions_ = {kNone, entry};
    for (std::size_t known = 0; known != functions_.size();) {
      known = functions_.size();
      for (auto left = program.expressions.size(); left > 0; --left) {
        const auto& call = program.expressions[left - 1];
        if (call.kind == ExpressionKind::Call && includes(call.function, call.keyToken))
          functions_.insert(call.symbol);
      }
    }
  }

  [[nodiscard]] bool includes(int function, int token) const {
    return functions_.contains(function) &&
           std::ranges::none_of(skipped_, [&](glsl::Span span) { return contains(span, token); });
  }

 private:
  [[nodiscard]] std::optional<double> fixedValueOf(int index) const {
    const Expression& expression = program_.expressions[withoutParentheses(program_, index)];
    if (expression.value && expression.type.isScalar()) return expression.value->front();
    if (expression.kind == ExpressionKind::Variable) {
      const glsl::Variable& variable = program_.variables[expression.symbol];
      const bool isFixed = variable.isFromPrelude && variable.storage == glsl::Storage::Global &&
                           variable.initializer != kNone && writes_[expression.symbol].empty();
      return isFixed ? fixedValueOf(variable.initializer) : std::nullopt;
    }
    if (expression.kind != ExpressionKind::Binary || program_.keyText(expression) != "==")
      return std::nullopt;
    const std::optional<double> left = fixedValueOf(expression.operands[0]);
    const std::optional<double> right = fixedValueOf(expression.operands[1]);
    return left && right ? std::optional<double>(left == right) : std::nullopt;
  }

  const glsl::Program& program_;
  std::vector<std::vector<int>> writes_;
  std::vector<glsl::Span> skipped_;
  std::set<int> functions_;
};

/// Makes a program store the value that one token stands for in mi_preview.
class PreviewRecorder {
 public:
  PreviewRecorder(const glsl::Program& program, glsl::Edits& edits, int entry)
      : program_(program), edits_(edits), entry_(entry), running_(program, entry) {}

  /// The token is a declared name, the name of a called function or a member, or an opening parenthesis. A
  /// macro may repeat it. Returns its type, or nothing if it cannot be shown.
  std::optional<glsl::Type> record(int offset) {
    for (const glsl::Variable& variable : program_.variables) {
      if (variable.declarator.first != kNone && program_.tokens[variable.declarator.first].offset == offset)
        recordVariable(variable);
    }
    for (int index = 0; index < std::ssize(program_.expressions); ++index) {
      const Expression& expression = program_.expressions[index];
      const int token =
          expression.kind == ExpressionKind::Parenthesized ? expression.tokens.first : expression.keyToken;
      if (program_.tokens[token].offset == offset && running_.includes(expression.function, token) &&
          accept(expression.type))
        recordExpression(index);
    }
    if (types_.empty()) return std::nullopt;
    edits_.insertBefore(0, definitions());
    for (const Statement& statement : program_.statements) {
      if (statement.kind == StatementKind::Discard)
        edits_.erase({statement.tokens.first, statement.tokens.first});
    }
    return types_.begin()->second;
  }

 private:
  bool accept(const glsl::Type& type) {
    if (!type.isNumeric() || type.rows * type.columns > 4) return false;
    types_.emplace(keywordOf(type), type);
    return true;
  }

  [[nodiscard]] std::string definitions() const {
    constexpr std::array kPadded = {"vec3(x), 1", "x, 0, 1", "x, 1", "x"};
    std::string text = fmt::format("vec4 mi_preview = vec4(0, 0, 0, {});",
                                   glsl::spellLiteral({glsl::BaseType::Float, kNotEvaluated}));
    for (const auto& [keyword, type] : types_) {
      text += fmt::format(" {0} mi_record({0} x) {{ mi_preview = vec4({1}); return x; }}", keyword,
                          type.isMatrix() ? "x[0], x[1]" : kPadded.at(type.rows - 1));
    }
    return text;
  }

  void wrap(const Expression& expression) {
    const auto [first, last] = expression.tokens;
    edits_.replace({first, first}, "mi_record((" + edits_.at(first).text);
    edits_.replace({last, last}, edits_.at(last).text + "))");
  }

  void recordAtEndOf(int block, const std::string& value) {
    edits_.insertBefore(program_.statements[block].tokens.last, fmt::format("mi_record({});", value));
  }

  void recordAtStartOf(int block, const std::string& value) {
    edits_.insertAfter(program_.statements[block].tokens.first, fmt::format("mi_record({});", value));
  }

  /// GLSL may need the constant where it stands, so it is recorded elsewhere.
  void recordConstant(const Expression& constant) {
    std::vector<std::string> components;
    for (const double value : *constant.value)
      components.push_back(glsl::spellLiteral({constant.type.base, value}));
    recordAtStartOf(program_.functions[entry_].body,
                    fmt::format("{}({})", keywordOf(constant.type), fmt::join(components, ", ")));
  }

  /// Statements come after those that they contain, so the first match is the innermost.
  [[nodiscard]] int statementAround(int token, bool isBlock) const {
    const auto found = std::ranges::find_if(program_.statements, [&](const Statement& statement) {
      return contains(statement.tokens, token) && (!isBlock || statement.kind == StatementKind::Block);
    });
    return found == program_.statements.end() ? kNone : static_cast<int>(found - program_.statements.begin());
  }

  void recordVariable(const glsl::Variable& variable) {
    const std::string name = mangledName(variable);
    if (variable.storage == glsl::Storage::Parameter) {
      for (int function = 0; function < std::ssize(program_.functions); ++function) {
        if (!running_.includes(function, variable.declarator.first) ||
            program_.functions[function].body == kNone)
          continue;
        const std::vector<int>& parameters = program_.functions[function].parameters;
        const int body = program_.functions[function].body;
        if (std::ranges::count(parameters, &variable - program_.variables.data()) == 0 ||
            !accept(variable.type))
          continue;
        variable.direction == glsl::Direction::Out ? recordAtEndOf(body, name) : recordAtStartOf(body, name);
      }
      return;
    }
    const int block = statementAround(variable.declarator.first, true);
    if ((block != kNone &&
         !running_.includes(program_.statements[block].function, variable.declarator.first)) ||
        !accept(variable.type))
      return;
    if (block == kNone) return recordAtEndOf(program_.functions[entry_].body, name);
    if (variable.isConst || variable.initializer == kNone) return recordAtEndOf(block, name);
    wrap(program_.expressions[variable.initializer]);
  }

  /// Returns the expression that changes `target` or a part of it, and whether it assigns exactly `target`.
  [[nodiscard]] std::pair<int, bool> writerOf(int target) const {
    bool isWhole = true;
    for (int index = target + 1; index < std::ssize(program_.expressions); ++index) {
      const Expression& parent = program_.expressions[index];
      const std::size_t position = std::ranges::find(parent.operands, target) - parent.operands.begin();
      if (position == parent.operands.size()) continue;
      if (parent.kind == ExpressionKind::Call || parent.kind == ExpressionKind::BuiltinCall)
        return {directionOf(program_, parent, position) == glsl::Direction::In ? kNone : index, false};
      if (position > 0) break;
      if (parent.kind == ExpressionKind::Assignment || isIncrement(program_, parent)) return {index, isWhole};
      const bool isPart = parent.kind == ExpressionKind::Index || parent.kind == ExpressionKind::Swizzle ||
                          parent.kind == ExpressionKind::Member;
      if (!isPart && parent.kind != ExpressionKind::Parenthesized) break;
      isWhole = isWhole && !isPart;
      target = index;
    }
    return {kNone, false};
  }

  void recordExpression(int index) {
    const Expression& expression = program_.expressions[index];
    if (expression.value) return recordConstant(expression);
    const auto [writer, isWhole] = writerOf(index);
    if (writer == kNone || isWhole) return wrap(program_.expressions[isWhole ? writer : index]);
    std::string value;
    for (int token = expression.tokens.first; token <= expression.tokens.last; ++token) {
      const glsl::TokenEdit edit = edits_.at(token);
      value += fmt::format("{}{}{} ", edit.before, edit.text, edit.after);
    }
    const int around = statementAround(expression.tokens.first, false);
    if (around == kNone) return;
    const Statement& statement = program_.statements[around];
    if (statement.kind == StatementKind::Declaration)
      return edits_.insertAfter(statement.tokens.last, fmt::format("mi_record({});", value));
    // The value of a statement, or of a loop's step, is not used, so a comma can follow it.
    const bool isStep =
        statement.kind == StatementKind::Loop && partsOf(program_, statement).step != kNone &&
        contains(program_.expressions[statement.expressions.back()].tokens, expression.tokens.first);
    if (statement.kind == StatementKind::Simple || isStep) {
      edits_.insertAfter(program_.expressions[statement.expressions.back()].tokens.last,
                         fmt::format(", mi_record({})", value));
    } else {
      recordAtEndOf(statementAround(expression.tokens.first, true), value);
    }
  }

  const glsl::Program& program_;
  glsl::Edits& edits_;
  int entry_;
  RunningCode running_;
  std::map<std::string, glsl::Type> types_;
};

bool namesValue(const glsl::Program& program, int offset, const std::string& text) {
  const auto isThere = [&](int token) {
    return token != kNone && program.tokens[token].offset == offset && program.tokens[token].text == text &&
           program.tokens[token].kind == TokenKind::Name;
  };
  return std::ranges::any_of(program.variables,
                             [&](const glsl::Variable& each) { return isThere(each.declarator.first); }) ||
         std::ranges::any_of(program.expressions,
                             [&](const Expression& each) { return isThere(each.keyToken); });
}

/// Two programs with the same operators in this order group them in the same way.
std::vector<std::string> operatorsOf(const glsl::Program& program) {
  std::vector<std::string> operators;
  for (const Expression& expression : program.expressions) {
    if (expression.kind != ExpressionKind::Parenthesized) operators.push_back(program.keyText(expression));
  }
  return operators;
}

std::optional<PreviewPass> previewInPass(Shader shader, std::size_t index, const CodeRange& range,
                                         LoopCheck loopCheck) {
  Pass& pass = shader.passes[index];
  for (CodePiece* piece : fragmentPiecesOf(shader, pass)) {
    const auto found = findInPiece(*piece, range);
    if (!found) continue;
    const auto offset = static_cast<int>(tokenOffsetOf(shader, pass, *piece) + found->first);
    const ParsedStage stage = std::move(parseStages(shader, pass).front());
    if (!namesValue(stage.program, offset, range.text)) {
      // Parentheses mark the expression even if it starts or ends with a macro.
      piece->text.insert(found->first + found->second, ")").insert(found->first, "(");
      if (operatorsOf(parseStages(shader, pass).front().program) != operatorsOf(stage.program))
        return std::nullopt;
    }
    std::optional<glsl::Type> type;
    const auto rewrite = [&](const glsl::Program& program, glsl::Edits& edits) {
      type = PreviewRecorder(program, edits, stage.entry).record(offset);
    };
    TranslatedPass translated = translate(shader, pass, {.lastRewrite = rewrite, .loopCheck = loopCheck});
    if (!type) return std::nullopt;
    translated.needs.discards = translated.needs.discardsBelowEntry = false;
    wrapShade(translated, "mi_shadeColor",
              "vec4 mi_shade(vec4 p) { mi_shadeColor(p); return mi_preview; }\n");
    return PreviewPass{index, std::move(translated), keywordOf(*type), type->rows * type->columns};
  }
  return std::nullopt;
}

}  // namespace

std::optional<PreviewPass> translatePreview(const Shader& shader, const CodeRange& range,
                                            LoopCheck loopCheck) {
  for (const PassKind kind : {PassKind::Image, PassKind::Buffer}) {
    for (std::size_t index = 0; index < shader.passes.size(); ++index) {
      if (shader.passes[index].kind != kind) continue;
      try {
        if (std::optional<PreviewPass> preview = previewInPass(shader, index, range, loopCheck))
          return preview;
      } catch (const ShaderError&) {
        return std::nullopt;  // The parentheses broke the syntax, so the range is no expression.
      }
    }
  }
  return std::nullopt;
}

}  // namespace mainimage
