#include "compat/formats/script/trace/instrument.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "compat/base/code_lexer.h"
#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"

namespace mainimage {
namespace {

constexpr int kMaxScriptNesting = 200;
// Rewriting `x++` or `x += y` repeats x, so nested ones grow exponentially. Each level counts again.
constexpr std::size_t kMaxRewrittenBytes = std::size_t{128} << 20;
constexpr int kComparisonPrecedence = 2;
constexpr int kPowerPrecedence = 5;

struct ScriptToken {
  TokenKind kind = TokenKind::End;
  std::string_view lead;  // These are the spaces and comments before it.
  std::string_view text;

  [[nodiscard]] bool isAnyOf(std::initializer_list<std::string_view> words) const {
    return std::ranges::find(words, text) != words.end();
  }
  /// Whether it is a keyword that neither is an operand nor starts one.
  [[nodiscard]] bool isKeyword() const {
    return kind == TokenKind::Name &&
           isAnyOf({"break",   "case",  "catch",    "class", "const", "continue",   "default", "do", "else",
                    "extends", "for",   "function", "if",    "in",    "instanceof", "let",     "of", "return",
                    "switch",  "throw", "var",      "while", "yield", "import",     "export"});
  }
  [[nodiscard]] bool endsOperand() const {
    return kind == TokenKind::Symbol ? isAnyOf({")", "]", "++", "--"})
                                     : kind != TokenKind::End && !isKeyword();
  }
};

/// Adds what the shared lexer does not know: regular expressions, private names, `?.` and `??`.
std::vector<ScriptToken> tokenizeScript(std::string_view script) {
  static const Pattern regex(R"(/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/\w*)");
  static const Pattern joined(R"(\?\?=?|\?\.[^0-9]|\*\*=|#\w+)");
  std::vector<ScriptToken> tokens;
  CodeLexer lexer(script, Language::JavaScript);
  for (std::size_t leadStart = 0; tokens.empty() || tokens.back().kind != TokenKind::End;) {
    Lexeme lexeme = lexer.next();
    if (lexeme.isSpaceOrComment()) continue;
    const char first = lexeme.kind == TokenKind::Symbol ? lexeme.text[0] : ' ';
    const bool mayBeRegex = first == '/' && (tokens.empty() || !tokens.back().endsOperand());
    if (mayBeRegex || first == '?' || first == '#' || lexeme.text == "**") {
      if (const std::optional<Match> match = (mayBeRegex ? regex : joined).matchAt(script, lexeme.offset)) {
        lexeme.text = (*match)[0].starts_with("?.") ? (*match)[0].substr(0, 2) : (*match)[0];
        if (mayBeRegex || first == '#') lexeme.kind = TokenKind::String;
        lexer.seek(lexeme.offset + lexeme.text.size());
      }
    }
    tokens.push_back({lexeme.kind, script.substr(leadStart, lexeme.offset - leadStart), lexeme.text});
    leadStart = lexer.position();
  }
  return tokens;
}

[[noreturn]] void refuseNesting() {
  throw InputError("too-deep", "The script is nested too deeply for a port.");
}

/// Each function rewrites from the current token on. The result lacks that token's lead.
class ScriptInstrumenter {
 public:
  ScriptInstrumenter(std::string_view script, Tracing tracing)
      : tokens_(tokenizeScript(script)), tracesAll_(tracing == Tracing::Everything) {}

  std::string run() && {
    std::string text = sequence();
    while (next().kind != TokenKind::End) text += take(), text += sequence();
    return text;
  }

 private:
  struct Expression {
    std::string text;
    std::string sumStart;  // If it is a sum or a difference, this is its left side.
    std::string sumAsStep;
  };

  [[nodiscard]] const ScriptToken& next() const { return tokens_[std::min(at_, tokens_.size() - 1)]; }

  /// Returns the next token with its lead.
  std::string take() {
    const ScriptToken& token = next();
    ++at_;
    return std::string(token.lead).append(token.text);
  }

  /// Rewrites up to a closing bracket or the end, with all leads.
  std::string sequence() {
    std::string text;
    while (next().kind != TokenKind::End && !next().isAnyOf({")", "]", "}"})) {
      const std::string_view lead = next().lead;
      if (const std::optional<std::string> rewritten = assignment()) {
        text.append(lead).append(*rewritten);
      } else if (next().text == "{") {
        text += group();
      } else {
        const ScriptToken token = next();
        text += take();
        if (token.text == "." || token.text == "?.") text += take();
        if (!token.isAnyOf({"if", "for", "while", "switch", "catch"}) || next().text != "(") continue;
        const bool wasInLoopHead = std::exchange(isInLoopHead_, token.text == "for");
        text += group();
        isInLoopHead_ = wasInLoopHead;
      }
    }
    return text;
  }

  void countRewritten(const std::string& text) {
    rewrittenBytes_ += text.size();
    if (rewrittenBytes_ > kMaxRewrittenBytes) refuseNesting();
  }

  /// Rewrites a pair of brackets, with its lead.
  std::string group() {
    if (++depth_ > kMaxScriptNesting) refuseNesting();
    std::string text = take();
    text += sequence();
    countRewritten(text);
    --depth_;
    return text + take();
  }

  [[nodiscard]] std::string stepOf(char sign, const std::string& counter, const std::string& amount) const {
    return fmt::format("$trace.{}(\"{}\", {}, {})", tracesAll_ && !isInLoopHead_ ? "step" : "calculate", sign,
                       counter, amount);
  }

  std::optional<std::string> assignment() {
    const std::optional<Expression> left = binary(1);
    if (!left) return std::nullopt;
    const std::size_t start = at_;
    if (!next().isAnyOf({"=", "+=", "-=", "*=", "/=", "%="})) return left->text;
    const char sign = tokens_[at_++].text[0];
    const std::string_view lead = next().lead;
    const std::optional<Expression> right = sign == '=' ? binary(1) : conditional();
    if (right && sign == '=')
      return fmt::format("{} ={}{}", left->text, lead,
                         right->sumStart == left->text ? right->sumAsStep : right->text);
    if (!right || next().text.ends_with('=') || next().text == "=>") return at_ = start, left->text;
    const bool isStep = sign == '+' || sign == '-';
    return fmt::format("{} = {}", left->text,
                       isStep
                           ? stepOf(sign, left->text, right->text)
                           : fmt::format("$trace.calculate(\"{}\", {}, {})", sign, left->text, right->text));
  }

  /// Takes the rest of an assignment's right side.
  std::optional<Expression> conditional() {
    std::optional<Expression> whole = binary(1);
    for (int open = 0; whole && (next().isAnyOf({"?", "&&", "||", "??", "&", "|", "^", "<<", ">>"}) ||
                                 (open > 0 && next().text == ":"));) {
      open += next().text == "?" ? 1 : next().text == ":" ? -1 : 0;
      whole->text += take() + ' ';
      const std::optional<Expression> more = binary(1);
      if (!more) return std::nullopt;
      whole->text += more->text;
    }
    return whole;
  }

  [[nodiscard]] static int precedenceOf(const ScriptToken& token) {
    if (token.kind != TokenKind::Symbol) return 0;
    if (token.isAnyOf({"==", "!=", "===", "!=="})) return 1;
    if (token.isAnyOf({"<", "<=", ">", ">="})) return kComparisonPrecedence;
    return token.isAnyOf({"+", "-"})        ? 3
           : token.isAnyOf({"*", "/", "%"}) ? 4
           : token.text == "**"             ? kPowerPrecedence
                                            : 0;
  }

  std::optional<Expression> binary(int lowest) {
    std::optional<std::string> first = unary();
    if (!first) return std::nullopt;
    Expression left{std::move(*first)};
    for (int precedence = 0; (precedence = precedenceOf(next())) >= lowest;) {
      const std::string_view symbol = tokens_[at_++].text;
      if (++depth_ > kMaxScriptNesting) refuseNesting();
      const std::optional<Expression> right =
          binary(precedence == kPowerPrecedence ? precedence : precedence + 1);
      --depth_;
      if (!right) return --at_, left;
      const bool isComparison = precedence <= kComparisonPrecedence;
      Expression result{isComparison && !tracesAll_
                            ? fmt::format("{} {} {}", left.text, symbol, right->text)
                            : fmt::format("$trace.{}(\"{}\", {}, {})", isComparison ? "compare" : "calculate",
                                          symbol, left.text, right->text)};
      if (symbol == "+" || symbol == "-") {
        result.sumAsStep = stepOf(symbol[0], left.text, right->text);
        result.sumStart = std::move(left.text);
      }
      left = std::move(result);
    }
    return left;
  }

  std::optional<std::string> unary() {
    const std::size_t start = at_;
    while (next().isAnyOf({"-", "+", "!", "~", "++", "--", "typeof", "void", "delete", "await", "new"}))
      ++at_;
    const std::size_t end = at_;
    std::optional<std::string> text = operand();
    if (!text) return at_ = start, std::nullopt;
    for (std::size_t index = end; index-- > start;) {
      const std::string_view prefix = tokens_[index].text;
      text = prefix == "-" ? fmt::format("$trace.negate({})", *text)
             : prefix == "++" || prefix == "--"
                 ? fmt::format("$trace.first({} = {})", *text, stepOf(prefix[0], *text, "1"))
                 : fmt::format("{} {}", prefix, *text);
      countRewritten(*text);
    }
    return text;
  }

  /// Takes a name, a literal or brackets, with the members, calls and indices that follow.
  std::optional<std::string> operand() {
    const ScriptToken first = next();
    const bool isGroup = first.isAnyOf({"(", "["});
    if (!isGroup && (first.kind == TokenKind::Symbol || !first.endsOperand())) return std::nullopt;
    std::string text = (isGroup ? group() : take()).substr(first.lead.size());
    while (true) {
      if (next().isAnyOf({"(", "["})) {
        text += group();
      } else if (next().isAnyOf({".", "?."})) {
        text += take();
        if (next().kind != TokenKind::Symbol) text += take();
      } else if (next().isAnyOf({"++", "--"}) && next().lead.find('\n') == std::string_view::npos) {
        return fmt::format("$trace.first({0}, {0} = {1})", text, stepOf(tokens_[at_++].text[0], text, "1"));
      } else {
        return text;
      }
    }
  }

  std::vector<ScriptToken> tokens_;
  bool tracesAll_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::size_t rewrittenBytes_ = 0;
  bool isInLoopHead_ = false;
};

}  // namespace

std::string instrumentScript(std::string_view script, Tracing tracing) {
  return ScriptInstrumenter(script, tracing).run();
}

}  // namespace mainimage
