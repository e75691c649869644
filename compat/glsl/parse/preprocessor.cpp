#include "compat/glsl/parse/preprocessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compat/base/limits.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/macros.h"
#include "compat/glsl/parse/parse.h"

namespace mainimage::glsl {
namespace {

[[noreturn]] void failDirective(const Token& at, const std::string& message) {
  throw CodeError("directive", message, at.place);
}

/// `line` holds a directive's name and all that follows it.
const Token& macroNameIn(const Tokens& line) {
  if (line.size() > 1 && line[1].kind == TokenKind::Name) return line[1];
  failDirective(line[0], fmt::format("#{} needs a macro's name", line[0].text));
}

std::vector<int> findParameters(const Macro& macro) {
  std::unordered_map<std::string_view, int> positions;
  for (int i = 0; i < std::ssize(macro.parameters); ++i) positions.emplace(macro.parameters[i], i);
  std::vector<int> parameterAt;
  parameterAt.reserve(macro.body.size());
  for (const Token& token : macro.body) {
    const auto found = positions.find(token.text);
    parameterAt.push_back(found == positions.end() ? kNone : found->second);
  }
  return parameterAt;
}

Macro readMacro(const Tokens& line) {
  Macro macro;
  auto at = line.begin() + 2;
  macro.takesArguments = at != line.end() && at->is("(") && !at->followsSpace;
  if (macro.takesArguments) {
    do {
      if (++at == line.end() || at->kind != TokenKind::Name) break;
      macro.parameters.push_back(at->text);
      checkListLength(macro.parameters.size(), "parameters", at->place);
    } while (++at != line.end() && at->is(","));
    if (at == line.end() || !at++->is(")")) {
      failDirective(line[0], fmt::format("the parameters of macro '{}' need a closing ')'", line[1].text));
    }
  }
  macro.body.assign(at, line.end());
  if (macro.takesArguments) macro.parameterAt = findParameters(macro);
  return macro;
}

bool haveSameDefinition(const Macro& a, const Macro& b) {
  return a.takesArguments == b.takesArguments && a.parameters == b.parameters &&
         std::ranges::equal(a.body, b.body, {}, &Token::text, &Token::text);
}

/// Reads the pieces in turn, carries out directives, and yields the tokens that are switched on.
class DirectiveReader {
 public:
  DirectiveReader(std::span<const std::string_view> pieces, const PreprocessorOptions& options,
                  MacroTable& table)
      : pieces_(pieces), options_(options), table_(table) {
    open(0, 0);
  }

  Token next() {
    for (;;) {
      if (ahead_.kind == TokenKind::End) {
        if (ahead_.place.piece + 1 >= std::ssize(pieces_)) return finish();
        open(ahead_.place.piece + 1, table_.lineOffset + ahead_.place.line);
      } else if (ahead_.startsLine && ahead_.is("#")) {
        carryOut(restOfLine());
      } else if (Token token = take(); isOn()) {
        return token;
      }
    }
  }

 private:
  struct Condition {
    Token directive;
    bool isOn = false;
    bool isSettled = false;  // No later branch can be taken.
    bool hasElse = false;
  };

  void open(int piece, int lineOffset) {
    if (piece > 0) offset_ += static_cast<int>(pieces_[piece - 1].size()) + 1;
    lexer_ = Lexer(pieces_.empty() ? "" : pieces_[piece], piece, offset_);
    ahead_ = lexer_.next();
    table_.lineOffset = piece == options_.firstCountedPiece ? options_.firstLineNumber - 1 : lineOffset;
  }

  [[nodiscard]] Token finish() const {
    if (conditions_.empty()) return ahead_;
    failDirective(conditions_.back().directive, "this condition has no #endif");
  }

  Token take() {
    table_.spend(1, ahead_.place);
    return std::exchange(ahead_, lexer_.next());
  }

  Tokens restOfLine() {
    take();
    Tokens line;
    while (!ahead_.startsLine) line.push_back(take());
    return line;
  }

  [[nodiscard]] bool isOn() const { return conditions_.empty() || conditions_.back().isOn; }

  void carryOut(const Tokens& line) {
    if (line.empty()) return;
    const Token& name = line[0];
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      const bool isTaken = isOn() && holds(line);
      conditions_.push_back({name, isTaken, isTaken || !isOn()});
    } else if (name.is("elif") || name.is("else") || name.is("endif")) {
      branch(line);
    } else if (isOn()) {
      command(line);
    }
  }

  void branch(const Tokens& line) {
    const Token& name = line[0];
    if (conditions_.empty()) failDirective(name, fmt::format("#{} without #if", name.text));
    if (name.is("endif")) return conditions_.pop_back();
    Condition& condition = conditions_.back();
    if (condition.hasElse) failDirective(name, fmt::format("#{} after #else", name.text));
    condition.hasElse = name.is("else");
    condition.isOn = !condition.isSettled && (condition.hasElse || holds(line));
    condition.isSettled |= condition.isOn;
  }

  void command(const Tokens& line) {
    const Token& name = line[0];
    if (name.is("define")) {
      define(line);
    } else if (name.is("undef")) {
      table_.macros.erase(macroNameIn(line).text);
    } else if (name.is("line")) {
      const Tokens numbers = expandMacros(table_, {line.begin() + 1, line.end()});
      if (numbers.empty()) failDirective(name, "#line needs a number");
      table_.lineOffset =
          std::clamp(evaluateInteger({numbers[0]}, name.place), 0, 1 << 30) - name.place.line - 1;
    } else if (name.is("error")) {
      std::string message = "#";
      for (const Token& word : line) message += (word.followsSpace ? " " : "") + word.text;
      failDirective(name, message);
    } else if (!name.is("version") && !name.is("extension") && !name.is("pragma")) {
      failDirective(name, fmt::format("#{} is not a directive of GLSL", name.text));
    }
  }

  void define(const Tokens& line) {
    const Token& name = macroNameIn(line);
    Macro macro = readMacro(line);
    std::shared_ptr<Macro>& slot = table_.macros[name.text];
    if (slot && !options_.allowsRedefinition && !slot->isPredefined && !haveSameDefinition(*slot, macro)) {
      failDirective(name, fmt::format("macro '{}' is already defined differently", name.text));
    }
    slot = std::make_shared<Macro>(std::move(macro));
  }

  [[nodiscard]] bool isDefined(const Token& name) const {
    return name.is("__LINE__") || table_.macros.contains(name.text);
  }

  bool holds(const Tokens& line) {
    if (line[0].is("ifdef") || line[0].is("ifndef"))
      return isDefined(macroNameIn(line)) == line[0].is("ifdef");
    Tokens condition;
    for (std::size_t i = 1; i < line.size(); ++i) {
      condition.push_back(line[i]);
      if (!line[i].is("defined")) continue;
      const std::size_t brackets = i + 1 < line.size() && line[i + 1].is("(") ? 1 : 0;
      if (i + 1 + 2 * brackets >= line.size()) failDirective(line[0], "'defined' needs a macro's name");
      condition.back() = {isDefined(line[i + 1 + brackets]) ? "1" : "0", line[i].place, TokenKind::Number};
      i += 1 + 2 * brackets;
    }
    condition = expandMacros(table_, condition);
    for (Token& token : condition) {
      if (token.kind == TokenKind::Name) token = {"0", token.place, TokenKind::Number};
    }
    return evaluateInteger(std::move(condition), line[0].place) != 0;
  }

  std::span<const std::string_view> pieces_;
  const PreprocessorOptions& options_;
  MacroTable& table_;
  Lexer lexer_{"", 0};
  int offset_ = 0;  // Of the open piece.
  Token ahead_;
  std::vector<Condition> conditions_;
};

}  // namespace

Tokens preprocess(std::span<const std::string_view> pieces, const PreprocessorOptions& options,
                  PreprocessorTrace* trace) {
  MacroTable table;
  for (const auto& [name, body] : options.predefined) {
    table.macros[name] = std::make_shared<Macro>(Macro{.body = lex(body), .isPredefined = true});
  }
  DirectiveReader reader(pieces, options, table);
  if (trace != nullptr) *trace = {{pieces.begin(), pieces.end()}};
  PreprocessorTrace::Step step;
  MacroExpander expander(table, [&] {
    Token token = reader.next();
    if (trace != nullptr && token.kind != TokenKind::End) step.read.push_back(token.offset);
    return token;
  });
  // Room that is never written costs no memory, whereas a list that grows is held twice while it moves.
  std::size_t characters = 0;
  for (const std::string_view piece : pieces) characters += piece.size();
  Tokens tokens;
  tokens.reserve(std::min(characters, limits::kMaxTokens) + 1);
  do {
    tokens.push_back(expander.next());
    if (trace == nullptr) continue;
    if (tokens.back().kind != TokenKind::End) step.made.push_back(tokens.back());
    if (expander.isIdle() && !step.read.empty()) trace->steps.push_back(std::exchange(step, {}));
  } while (tokens.back().kind != TokenKind::End);
  return tokens;
}

}  // namespace mainimage::glsl
