#include "compat/glsl/parse/preprocessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "compat/base/limits.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/macros.h"
#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {
namespace {

[[noreturn]] void failDirective(const Token& at, const std::string& message) {
  throw CodeError("directive", message, at.place);
}

/// `line` holds a directive's name and all that follows it.
const Token& macroNameIn(const Tokens& line) {
  if (line.size() > 1 && line[1].kind == TokenKind::Name) return line[1];
  failDirective(line[0], fmt::format("#{} needs a macro name.", line[0].text));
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
      checkLimit(macro.parameters.size(), limits::kMaxListLength, "parameters", at->place);
    } while (++at != line.end() && at->is(","));
    if (at == line.end() || !at++->is(")")) {
      failDirective(line[0], fmt::format("The parameters of macro '{}' need a closing ')'.", line[1].text));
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

/// Reads the pieces in order, executes directives, and returns the tokens that no condition disables.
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
        execute(restOfLine());
      } else if (Token token = take(); isActive()) {
        return token;
      }
    }
  }

  /// Carries out the directives of a further piece, except #error, and drops its other tokens.
  void skim(std::string_view piece) {
    lexer_ = Lexer(piece, 0);
    for (ahead_ = lexer_.next(); ahead_.kind != TokenKind::End;) {
      if (!ahead_.startsLine || !ahead_.is("#")) {
        take();
        effects.tokens += isActive() ? 1 : 0;
      } else if (const Tokens line = restOfLine(); line.empty() || !line[0].is("error")) {
        execute(line);
      } else {
        effects.tokens += isActive() ? 1 : 0;
      }
    }
  }

  [[nodiscard]] bool isActive() const { return conditions_.empty() || conditions_.back().isActive; }

  ConditionTracker::Effects effects;

 private:
  struct Condition {
    Token directive;
    bool isActive = false;
    bool isDecided = false;  // No later branch can be taken.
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
    failDirective(conditions_.back().directive, "This condition has no #endif.");
  }

  Token take() {
    table_.countTokens(1, ahead_.place);
    return std::exchange(ahead_, lexer_.next());
  }

  Tokens restOfLine() {
    take();
    Tokens line;
    while (!ahead_.startsLine) line.push_back(take());
    return line;
  }

  void execute(const Tokens& line) {
    if (line.empty()) return;
    const Token& name = line[0];
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      const bool isTaken = isActive() && evaluateCondition(line);
      conditions_.push_back({name, isTaken, isTaken || !isActive()});
    } else if (name.is("elif") || name.is("else") || name.is("endif")) {
      branch(line);
    } else if (isActive()) {
      executeActive(line);
    }
  }

  void branch(const Tokens& line) {
    const Token& name = line[0];
    if (conditions_.empty()) failDirective(name, fmt::format("This #{} has no matching #if.", name.text));
    if (name.is("endif")) return conditions_.pop_back();
    Condition& condition = conditions_.back();
    if (condition.hasElse) failDirective(name, fmt::format("This #{} comes after #else.", name.text));
    condition.hasElse = name.is("else");
    condition.isActive = !condition.isDecided && (condition.hasElse || evaluateCondition(line));
    condition.isDecided |= condition.isActive;
  }

  void executeActive(const Tokens& line) {
    const Token& name = line[0];
    if (name.is("define")) {
      define(line);
    } else if (name.is("undef")) {
      effects.macroChanges += table_.macros.erase(macroNameIn(line).text);
    } else if (name.is("line")) {
      const Tokens numbers = expandMacros(table_, {line.begin() + 1, line.end()});
      if (numbers.empty()) failDirective(name, "#line needs a number.");
      table_.lineOffset =
          std::clamp(evaluateInteger({numbers[0]}, name.place), 0, 1 << 30) - name.place.line - 1;
    } else if (name.is("error")) {
      std::string message = "#";
      for (const Token& word : line) message += (word.followsSpace ? " " : "") + word.text;
      failDirective(name, message);
    } else if (!name.is("version") && !name.is("extension") && !name.is("pragma")) {
      failDirective(name, fmt::format("#{} is not a GLSL directive.", name.text));
    }
  }

  void define(const Tokens& line) {
    const Token& name = macroNameIn(line);
    Macro macro = readMacro(line);
    std::shared_ptr<Macro>& slot = table_.macros[name.text];
    const bool isChanged = !slot || !haveSameDefinition(*slot, macro);
    effects.macroChanges += isChanged ? 1 : 0;
    if (slot && isChanged && !options_.allowsRedefinition && !slot->isPredefined) {
      failDirective(name, fmt::format("The macro '{}' is already defined differently.", name.text));
    }
    slot = std::make_shared<Macro>(std::move(macro));
  }

  [[nodiscard]] bool isDefined(const Token& name) const {
    return name.is("__LINE__") || table_.macros.contains(name.text);
  }

  bool evaluateCondition(const Tokens& line) {
    if (line[0].is("ifdef") || line[0].is("ifndef"))
      return isDefined(macroNameIn(line)) == line[0].is("ifdef");
    Tokens condition;
    for (std::size_t i = 1; i < line.size(); ++i) {
      condition.push_back(line[i]);
      if (!line[i].is("defined")) continue;
      const std::size_t parentheses = i + 1 < line.size() && line[i + 1].is("(") ? 1 : 0;
      if (i + 1 + 2 * parentheses >= line.size()) failDirective(line[0], "'defined' needs a macro name.");
      condition.back() = {isDefined(line[i + 1 + parentheses]) ? "1" : "0", line[i].place, TokenKind::Number};
      i += 1 + 2 * parentheses;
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
  int offset_ = 0;  // The current piece starts at this offset.
  Token ahead_;
  std::vector<Condition> conditions_;
};

MacroTable predefinedMacros(const PreprocessorOptions& options) {
  MacroTable table;
  for (const auto& [name, body] : options.predefined) {
    table.macros[name] = std::make_shared<Macro>(Macro{.body = lex(body), .isPredefined = true});
  }
  return table;
}

}  // namespace

Tokens preprocess(std::span<const std::string_view> pieces, const PreprocessorOptions& options,
                  PreprocessorTrace* trace) {
  MacroTable table = predefinedMacros(options);
  DirectiveReader reader(pieces, options, table);
  if (trace != nullptr) *trace = {{pieces.begin(), pieces.end()}};
  PreprocessorTrace::Step step;
  MacroExpander expander(table, [&] {
    Token token = reader.next();
    if (trace != nullptr && token.kind != TokenKind::End) step.read.push_back(token.offset);
    return token;
  });
  // Reserving lowers peak memory: unwritten pages cost nothing, whereas reallocation holds two copies.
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

struct ConditionTracker::State {
  explicit State(PreprocessorOptions given) : options(std::move(given)) {}

  PreprocessorOptions options;
  MacroTable table = predefinedMacros(options);
  DirectiveReader reader{{}, options, table};
};

ConditionTracker::ConditionTracker(PreprocessorOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}

ConditionTracker::~ConditionTracker() = default;

void ConditionTracker::read(std::string_view piece) try {
  if (state_) state_->reader.skim(piece);
} catch (const CodeError&) {
  state_.reset();  // preprocess() reports the error, with its place.
}

bool ConditionTracker::isActive() const {
  return state_ && state_->reader.isActive();
}

ConditionTracker::Effects ConditionTracker::effects() const {
  return state_ ? state_->reader.effects : Effects{.tokens = SIZE_MAX};
}

}  // namespace mainimage::glsl
