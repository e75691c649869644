// After an error, the statement at fault is repaired or left out, and parsing starts again. So the parser
// itself never holds half a statement, and what remains is a valid program that a driver can check.
#include <algorithm>
#include <set>

#include "compat/glsl/parse/parser.h"

namespace mainimage::glsl {
namespace {

constexpr int kMaxRepairs = 50;
constexpr std::size_t kMaxReparsedTokens = 2'000'000;

class StatementRepairer {
 public:
  explicit StatementRepairer(Tokens tokens) : tokens_(std::move(tokens)) {}

  [[nodiscard]] const Tokens& tokens() const { return tokens_; }

  /// Whether the error only follows from a declaration that was left out.
  [[nodiscard]] bool isConsequence(const ParseError& error) const {
    return error.id == "undeclared-name" && lostNames_.contains(tokens_[error.token].text);
  }

  /// Returns false if the structure of the code is in doubt, since later errors would then be misleading.
  bool repair(const ParseError& error) {
    const int start = error.statement;
    if (error.lacksSemicolon && endsLine(error.token)) return replace(error.token + 1, error.token + 1, ";");
    if (is(start, "if") || is(start, "while") || is(start, "for") || is(start, "switch"))
      return repairHeader(start);
    const int end = findFrom(start, {";", "{", "}"});
    const bool isDeclaration = isName(start) && isName(start + 1) && !is(start, "return");
    if (const int last = findUnendedLine(start, error.token, end); last != kNone)
      return replace(last + 1, last + 1, ";");
    if (end == kNone || end == start || (error.isGlobal && !isDeclaration)) return false;
    if (is(end, "{")) return error.isGlobal && is(end - 1, ")") && dropFunction(start, end);
    if (isDeclaration && dropInitializer(start, error.token, end)) return true;
    noteLostNames(start, end);
    return replace(start, is(end, ";") ? end + 1 : end, ";");
  }

 private:
  [[nodiscard]] bool is(int token, std::string_view text) const { return tokens_[token].is(text); }
  [[nodiscard]] bool isName(int token) const { return tokens_[token].kind == TokenKind::Name; }
  [[nodiscard]] bool endsLine(int token) const {
    return tokens_[token + 1].place != tokens_[token].place || is(token + 1, "}");
  }
  [[nodiscard]] int nestingOf(int token) const {
    return (is(token, "(") || is(token, "[") ? 1 : 0) - (is(token, ")") || is(token, "]") ? 1 : 0);
  }

  [[nodiscard]] int findFrom(int token, std::initializer_list<std::string_view> texts) const {
    for (; tokens_[token].kind != TokenKind::End; ++token) {
      if (std::ranges::count(texts, tokens_[token].text) > 0) return token;
    }
    return kNone;
  }

  /// A statement at fault may also lack its semicolon. This returns its last token then, so that the next
  /// line is not left out with it.
  [[nodiscard]] int findUnendedLine(int start, int fault, int end) const {
    for (int at = start, depth = 0; at + 1 < end; ++at) {
      depth += nestingOf(at);
      const bool endsValue = isName(at) || is(at, ")") || tokens_[at].kind == TokenKind::Number;
      if (at >= fault && depth == 0 && endsValue && endsLine(at) && isName(at + 1)) return at;
    }
    return kNone;
  }

  /// Replaces the tokens from `first` up to `end`.
  bool replace(int first, int end, std::string_view text) {
    Tokens added = lex(text);
    for (Token& token : added) token.place = tokens_[first == end ? first - 1 : first].place;
    tokens_.insert(tokens_.erase(tokens_.begin() + first, tokens_.begin() + end), added.begin(), added.end());
    return true;
  }

  /// if (nonsense) { ... }   ->   if (true) { ... }
  bool repairHeader(int start) {
    const bool isFor = is(start, "for");
    int end = start + 1;
    int depth = 0;
    do {
      if (tokens_[end].kind == TokenKind::End || is(end, "}")) return false;
      if (is(end, "{") || (is(end, ";") && !isFor)) break;
      depth += nestingOf(end++);
    } while (depth > 0);
    if (!isFor) return replace(start + 1, end, is(start, "switch") ? "(0)" : "(true)");
    const int semicolon = findFrom(start, {";"});
    return semicolon != kNone && semicolon < end && replace(semicolon, end, ";;)");
  }

  /// vec3 a = nonsense, b;   ->   vec3 a = vec3(1), b;
  bool dropInitializer(int start, int fault, int end) {
    int equals = kNone;
    int at = start;
    for (int depth = 0; at < end; depth += nestingOf(at++)) {
      if (depth == 0 && is(at, ",") && at >= fault) break;
      if (depth == 0 && is(at, ",")) equals = kNone;
      if (depth == 0 && is(at, "=") && equals == kNone && at < fault) equals = at;
    }
    if (equals == kNone) return false;
    const std::string type = tokens_[is(start, "const") ? start + 1 : start].text;
    return replace(equals, at, builtinType(type) && isName(equals - 1) ? "= " + type + "(1)" : "");
  }

  bool dropFunction(int start, int brace) {
    noteLostNames(start, findFrom(start, {"(", "{"}));
    int end = brace + 1;
    for (int depth = 1; depth > 0; ++end) {
      if (end = findFrom(end, {"{", "}"}); end == kNone) return false;
      depth += is(end, "{") ? 1 : -1;
    }
    return replace(start, end, "");
  }

  void noteLostNames(int start, int end) {
    if (!isName(start + 1) || is(start, "return")) return;
    for (int at = start + 1, depth = 0; at < end; depth += nestingOf(at++)) {
      if (depth == 0 && isName(at) && (isName(at - 1) || is(at - 1, ",")))
        lostNames_.insert(tokens_[at].text);
    }
  }

  Tokens tokens_;
  std::set<std::string> lostNames_;
};

}  // namespace

Program parse(Tokens tokens, int preludePieces, std::vector<CodeError>* errors) {
  if (errors == nullptr) return Parser(std::move(tokens), preludePieces).parseProgram();
  StatementRepairer repairer(std::move(tokens));
  for (int repairs = 0;; ++repairs) {
    try {
      return Parser(repairer.tokens(), preludePieces).parseProgram();
    } catch (const ParseError& error) {
      const bool isOnSameLine = !errors->empty() && errors->back().place == error.place;
      if (!isOnSameLine && !repairer.isConsequence(error))
        errors->emplace_back(error.id, error.what(), error.place);
      if (repairs == kMaxRepairs || repairs * repairer.tokens().size() > kMaxReparsedTokens ||
          !repairer.repair(error))
        throw;
    }
  }
}

}  // namespace mainimage::glsl
