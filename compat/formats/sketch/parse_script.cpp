#include "compat/formats/sketch/parse_script.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "compat/base/code_lexer.h"

namespace mainimage::p5 {
namespace {

constexpr int kMaxNesting = 200;

struct ScriptToken {
  std::string_view text;  // Empty at the end.
  bool startsLine = false;
};

std::vector<ScriptToken> tokensOfScript(std::string_view script) {
  std::vector<ScriptToken> words;
  CodeLexer lexer(script, Language::JavaScript);
  bool startsLine = false;
  for (Lexeme lexeme = lexer.next(); lexeme.kind != TokenKind::End; lexeme = lexer.next()) {
    if (lexeme.isSpaceOrComment()) {
      startsLine |= lexeme.text.find_first_of("\r\n") != std::string::npos;
    } else {
      words.push_back({lexeme.text, std::exchange(startsLine, false)});
    }
  }
  words.push_back({"", true});
  return words;
}

bool isName(std::string_view word) {
  return !word.empty() && (word[0] == '$' || (isWordCharacter(word[0]) && word[0] > '9'));
}

bool isQuoted(std::string_view word) {
  return word.size() >= 2 && (word[0] == '"' || word[0] == '\'' || word[0] == '`');
}

bool isAssigning(std::string_view word) {
  return word == "=" ||
         (word.size() == 2 && word[1] == '=' && std::string_view("+-*/%").find(word[0]) != word.npos);
}

int bindingPowerOf(std::string_view word) {
  static const std::map<std::string_view, int> powers = {
      {"||", 1}, {"&&", 2}, {"==", 3}, {"===", 3}, {"!=", 3}, {"!==", 3}, {"<", 4}, {">", 4},
      {"<=", 4}, {">=", 4}, {"+", 5},  {"-", 5},   {"*", 6},  {"/", 6},   {"%", 6}, {"**", 7}};
  const auto found = powers.find(word);
  return found == powers.end() ? 0 : found->second;
}

template <typename... Children>
Node nodeOf(Syntax kind, std::string_view text, Children... children) {
  Node node{kind, std::string(text)};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

Node stringNode(std::string_view quoted) {
  return nodeOf(Syntax::Text, quoted.substr(1, quoted.size() - 2));
}

class ScriptParser {
 public:
  explicit ScriptParser(std::string_view script) : tokens_(tokensOfScript(script)) {}

  Node parse() {
    Node script{Syntax::Sequence};
    while (!peek().empty()) script.children.push_back(statement());
    return script;
  }

 private:
  struct Unreadable {};

  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)].text;
  }
  std::string_view take() {
    if (peek().empty()) throw Unreadable();
    return tokens_[at_++].text;
  }
  bool accept(std::string_view word) { return peek() == word && !take().empty(); }
  void expect(std::string_view word) {
    if (!accept(word)) throw Unreadable();
  }
  std::string_view name() {
    if (!isName(peek())) throw Unreadable();
    return take();
  }
  /// Limits the depth of the syntax tree. Each operator in a chain such as a + b + c adds a level too. The
  /// depth is restored after each statement.
  void checkNesting() {
    if (++depth_ > kMaxNesting) throw Unreadable();
  }

  Node statement() {
    const std::size_t start = at_;
    const int depth = depth_;
    Node node;
    try {
      checkNesting();
      node = readStatement();
    } catch (const Unreadable&) {
      node = skipStatement(std::exchange(at_, start));
    }
    depth_ = depth;
    return node;
  }

  /// Skips at least as far as the failed parse went, or a long statement would be parsed again from each
  /// line.
  Node skipStatement(std::size_t failedAt) {
    Node unknowns{Syntax::Sequence};
    const std::size_t start = at_;
    int depth = 0;
    const auto mayEnd = [&] { return at_ > start && at_ + 1 >= failedAt && depth <= 0; };
    while (!peek().empty()) {
      if (mayEnd() && (tokens_[at_].startsLine || peek() == "}")) break;
      const std::string_view word = take();
      depth += word == "(" || word == "[" || word == "{"   ? 1
               : word == ")" || word == "]" || word == "}" ? -1
                                                           : 0;
      const bool isOutsideClassBody = depth <= 0 || tokens_[start].text != "class";
      if (isName(word) && isOutsideClassBody && (isAssigning(peek()) || peek() == "++" || peek() == "--"))
        unknowns.children.push_back(nodeOf(Syntax::Assign, "=", nodeOf(Syntax::Name, word), Node()));
      if (word == "setUniform" && isQuoted(peek(1))) {
        unknowns.children.push_back(
            nodeOf(Syntax::Call, "", nodeOf(Syntax::Member, word, Node()), stringNode(peek(1)), Node()));
      }
      if (word == ";" && mayEnd()) break;
    }
    return unknowns;
  }

  Node readStatement() {
    if (accept(";")) return {};
    if (peek() == "{") return block();
    if (peek(1) == "function") accept("async");
    if (accept("function")) {
      const std::string_view declared = name();
      return nodeOf(Syntax::Declare, declared, function());
    }
    if (accept("if")) {
      Node node = nodeOf(Syntax::If, "", parenthesized());
      node.children.push_back(statement());
      node.children.push_back(accept("else") ? statement() : Node());
      return node;
    }
    if (accept("while")) {
      Node condition = parenthesized();
      return nodeOf(Syntax::For, "", Node(), std::move(condition), Node(), statement());
    }
    if (accept("for")) return loop();
    Node node = accept("break")      ? Node{Syntax::Break}
                : accept("continue") ? Node{Syntax::Continue}
                : accept("return")   ? nodeOf(Syntax::Return, "", atStatementEnd() ? Node() : expression())
                                     : simpleStatement();
    if (!atStatementEnd()) throw Unreadable();
    accept(";");
    return node;
  }

  [[nodiscard]] bool atStatementEnd() const {
    return peek() == ";" || peek() == "}" || tokens_[at_].startsLine;
  }

  Node simpleStatement() {
    const bool declares = accept("let") || accept("const") || accept("var");
    Node series{Syntax::Sequence};
    do {
      const std::string_view declared = declares ? name() : "";
      series.children.push_back(
          declares ? nodeOf(Syntax::Declare, declared, accept("=") ? expression() : Node()) : expression());
    } while (accept(","));
    return series;
  }

  Node block() {
    expect("{");
    Node node{Syntax::Block};
    while (!peek().empty() && !accept("}")) node.children.push_back(statement());
    return node;
  }

  Node loop() {
    expect("(");
    if (peek(2) == "of") {
      take();
      Node node = nodeOf(Syntax::ForOf, name());
      take();
      node.children.push_back(expression());
      expect(")");
      node.children.push_back(statement());
      return node;
    }
    Node node{Syntax::For};
    for (const char* end : {";", ";", ")"}) {
      node.children.push_back(peek() == end               ? Node()
                              : node.children.size() == 1 ? expression()
                                                          : simpleStatement());
      expect(end);
    }
    node.children.push_back(statement());
    return node;
  }

  Node parenthesized() {
    expect("(");
    Node node = expression();
    expect(")");
    return node;
  }

  /// Parses a function or an arrow function, starting at its parameters.
  Node function() {
    Node node{Syntax::Function};
    if (accept("(")) {
      for (; !accept(")"); accept(",")) node.children.push_back(nodeOf(Syntax::Name, name()));
    } else {
      node.children.push_back(nodeOf(Syntax::Name, name()));
    }
    accept("=>");
    node.children.push_back(peek() == "{" ? block() : nodeOf(Syntax::Return, "", expression()));
    return node;
  }

  [[nodiscard]] bool atArrow() const {
    if (peek() != "(") return peek(1) == "=>";
    std::size_t ahead = 1;
    while (isName(peek(ahead)) || peek(ahead) == ",") ++ahead;
    return peek(ahead) == ")" && peek(ahead + 1) == "=>";
  }

  Node expression() {
    const int depth = depth_;
    checkNesting();
    accept("async");
    Node node = atArrow() ? function() : binary(1);
    if (accept("?")) {
      node = nodeOf(Syntax::Ternary, "", std::move(node), expression());
      expect(":");
      node.children.push_back(expression());
    } else if (isAssigning(peek())) {
      const std::string_view operation = take();
      node = assignment(operation, std::move(node), expression());
    }
    depth_ = depth;
    return node;
  }

  /// t = t + 1 becomes t += 1, the form in which a counter is recognised.
  static Node assignment(std::string_view operation, Node target, Node value) {
    const bool isStep = operation == "=" && target.kind == Syntax::Name && value.kind == Syntax::Binary &&
                        (value.text == "+" || value.text == "-") && value.children[0].kind == Syntax::Name &&
                        value.children[0].text == target.text;
    if (isStep)
      return nodeOf(Syntax::Assign, value.text + "=", std::move(target), std::move(value.children[1]));
    return nodeOf(Syntax::Assign, operation, std::move(target), std::move(value));
  }

  static Node prefixIncrement(std::string_view operation, Node target) {
    return assignment(operation == "++" ? "+=" : "-=", std::move(target),
                      {.kind = Syntax::Number, .number = 1});
  }

  /// x++ gives the old value, so it becomes (x += 1) - 1.
  static Node postfixIncrement(std::string_view operation, Node target) {
    return nodeOf(Syntax::Binary, operation == "++" ? "-" : "+",
                  prefixIncrement(operation, std::move(target)), Node{.kind = Syntax::Number, .number = 1});
  }

  Node binary(int lowest) {
    Node left = unary();
    for (int power = 0; (power = bindingPowerOf(peek())) >= lowest;) {
      checkNesting();
      const std::string_view operation = take();
      left =
          nodeOf(Syntax::Binary, operation, std::move(left), binary(operation == "**" ? power : power + 1));
    }
    return left;
  }

  Node unary() {
    const std::string_view word = peek();
    if (word != "-" && word != "+" && word != "!" && word != "++" && word != "--" && word != "..." &&
        word != "new" && word != "await")
      return postfix(primary());
    checkNesting();
    take();
    if (word == "++" || word == "--") return prefixIncrement(word, unary());
    return isName(word) ? unary() : nodeOf(word == "..." ? Syntax::Spread : Syntax::Unary, word, unary());
  }

  Node postfix(Node node) {
    for (;; checkNesting()) {
      if (accept(".")) {
        node = nodeOf(Syntax::Member, name(), std::move(node));
      } else if (accept("(")) {
        node = listUpTo(")", nodeOf(Syntax::Call, "", std::move(node)));
      } else if (accept("[")) {
        node = nodeOf(Syntax::Index, "", std::move(node), expression());
        expect("]");
      } else {
        const bool steps = (peek() == "++" || peek() == "--") && !tokens_[at_].startsLine;
        return steps ? postfixIncrement(take(), std::move(node)) : std::move(node);
      }
    }
  }

  Node listUpTo(std::string_view end, Node node) {
    while (!accept(end)) {
      node.children.push_back(expression());
      if (peek() != end) expect(",");
    }
    return node;
  }

  Node primary() {
    if (peek() == "(") return parenthesized();
    if (accept("[")) return listUpTo("]", {Syntax::List});
    if (accept("function")) {
      if (isName(peek())) take();
      return function();
    }
    if (accept("{")) {
      Node record{Syntax::Record};
      for (; !accept("}"); accept(",")) {
        const std::string_view field = name();
        record.children.push_back(
            nodeOf(Syntax::Declare, field, accept(":") ? expression() : nodeOf(Syntax::Name, field)));
      }
      return record;
    }
    const std::string_view word = take();
    if (isQuoted(word)) return stringNode(word);
    if (isName(word)) return nodeOf(Syntax::Name, word);
    if (!isWordCharacter(word.back()) && !isWordCharacter(word.front())) throw Unreadable();
    Node node{Syntax::Number};
    const bool isHex = word.starts_with("0x") || word.starts_with("0X");
    std::from_chars(word.begin() + (isHex ? 2 : 0), word.end(), node.number,
                    isHex ? std::chars_format::hex : std::chars_format::general);
    return node;
  }

  std::vector<ScriptToken> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Node parseScript(std::string_view script) {
  return ScriptParser(script).parse();
}

}  // namespace mainimage::p5
