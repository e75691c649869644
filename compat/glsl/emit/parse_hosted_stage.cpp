#include <algorithm>
#include <cstdlib>
#include <optional>

#include "compat/base/code_text.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/preprocessor.h"
#include "compat/glsl/parse/program.h"

namespace mainimage {
namespace {

using glsl::Token;
using glsl::Tokens;

constexpr std::string_view kLinkageQualifiers =
    "flat smooth centroid noperspective invariant precise coherent volatile restrict readonly writeonly";

std::optional<std::string> versionOf(std::span<const std::string_view> pieces) {
  std::optional<std::string> version;
  for (const std::string_view piece : pieces.subspan(1)) {
    if (piece.find("version") == std::string_view::npos) continue;
    glsl::Lexer lexer(piece, 0);
    try {
      if (lexer.next().is("#") && lexer.next().is("version")) version = lexer.next().text;
    } catch (const glsl::CodeError&) {
      break;  // The preprocessor reports it, with its line.
    }
  }
  return version;
}

glsl::PreprocessorOptions optionsForVersion(const std::string& version) {
  glsl::PreprocessorOptions options{
      .predefined = {{"GL_FRAGMENT_PRECISION_HIGH", "1"}, {"__FILE__", "0"}, {"__VERSION__", version}},
      .firstCountedPiece = 1};
  if (version == "100") options.predefined["GL_OES_standard_derivatives"] = "1";
  if (version == "100" || version == "300" || version == "310" || version == "320")
    options.predefined["GL_ES"] = "1";
  return options;
}

/// In desktop GLSL 4.20, `const` may mean only read-only. Such a variable, and all that depends on it, is
/// made an ordinary one.
void relaxComputedConstants(glsl::Program& program) {
  std::vector<bool> isComputed(program.expressions.size());
  const auto isRelaxed = [&](const glsl::Variable& variable) {
    return variable.isConst && variable.initializer != glsl::kNone && isComputed[variable.initializer];
  };
  for (std::size_t index = 0; index < isComputed.size(); ++index) {
    glsl::Expression& expression = program.expressions[index];
    if (expression.kind == glsl::ExpressionKind::Length) continue;
    isComputed[index] =
        !expression.isConstant ||
        (expression.kind == glsl::ExpressionKind::Variable &&
         isRelaxed(program.variables[expression.symbol])) ||
        std::ranges::any_of(expression.operands, [&](int operand) { return isComputed[operand]; });
    expression.isConstant = !isComputed[index];
  }
  int keyword = 0;
  int searched = 0;
  for (glsl::Variable& variable : program.variables) {
    if (!isRelaxed(variable)) continue;
    for (; searched < variable.declarator.first; ++searched)
      keyword = program.tokens[searched].is("const") ? searched : keyword;
    program.ignoredSpans.push_back({keyword, keyword});
    variable.isConst = false;
  }
}

/// Removes or replaces the syntax that only describes linkage: layout(...), varying, flat and blocks.
class InterfaceReader {
 public:
  InterfaceReader(Tokens tokens, StageKind kind, ParsedStage& stage)
      : from_(std::move(tokens)), kind_(kind), stage_(stage) {}

  Tokens read() && {
    to_.reserve(from_.size());
    for (int depth = 0; at_ < from_.size();) {
      if (depth == 0 && (acceptLinkage() || acceptBlock())) continue;
      if (stage_.isDesktop) acceptDesktopLeniencies();
      Token& token = from_[at_++];
      depth += token.is("(") || token.is("{") ? 1 : token.is(")") || token.is("}") ? -1 : 0;
      if (token.is(";") && location_ && !to_.empty()) stage_.locations[to_.back().text] = *location_;
      if (token.is(";")) location_.reset();
      to_.push_back(std::move(token));
    }
    return std::move(to_);
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return from_[std::min(at_ + ahead, from_.size() - 1)];
  }
  [[nodiscard]] bool atEnd() const { return peek().kind == glsl::TokenKind::End; }

  /// A local may be `precise`. NVIDIA's compiler also takes 1f for 1.f, and a switch that ends with a label.
  void acceptDesktopLeniencies() {
    if (peek().is("precise") && peek(1).kind == glsl::TokenKind::Name) ++at_;
    std::string& text = from_[at_].text;
    if (peek().kind == glsl::TokenKind::Number && text.ends_with('f') &&
        text.find_first_not_of("0123456789") == text.size() - 1)
      text.insert(text.size() - 1, ".");
    if (!peek().is("}") || to_.empty() || !to_.back().is(":")) return;
    for (const char* added : {"break", ";"}) to_.emplace_back(Token(to_.back())).text = added;
  }

  bool acceptLinkage() {
    if (peek().is("layout") && peek(1).is("(")) {
      for (; !peek().is(")") && !peek().is(";") && !atEnd(); ++at_) {
        if (peek().is("location")) location_ = std::atoi(peek(2).text.c_str());
      }
      at_ += peek().is(")") ? 1 : 0;
      return true;
    }
    if (peek(1).kind != glsl::TokenKind::Name) return false;
    if (peek().is("attribute") || peek().is("varying")) {
      from_[at_].text = peek().is("varying") && kind_ == StageKind::Vertex ? "out" : "in";
      return false;
    }
    const bool isQualifier =
        peek().kind == glsl::TokenKind::Name && countWord(kLinkageQualifiers, peek().text) > 0;
    if (isQualifier) at_ += peek(2).is(";") ? 3 : 1;  // "invariant gl_Position;" declares nothing.
    return isQualifier;
  }

  /// A block with an instance name is used just like a struct. The members of any other become globals.
  bool acceptBlock() {
    const Token storage = peek();
    const bool isUniform = storage.is("uniform");
    if ((!isUniform && !storage.is("in") && !storage.is("out")) || peek(1).is("struct") || !peek(2).is("{"))
      return false;
    std::size_t close = 3;
    while (!peek(close).is("}") && !peek(close).is("{") && peek(close).kind != glsl::TokenKind::End) ++close;
    const bool hasName = !peek(close).is("}") || !peek(close + 1).is(";");
    const bool isBuiltIn = peek(1).is("gl_PerVertex") && !hasName;
    const std::size_t end = at_ + close;
    if (hasName) {
      // A uniform block becomes an anonymous struct, which tells it from the author's own structs.
      to_.push_back(storage);
      to_.emplace_back(isUniform ? peek(1) : storage).text = "struct";
      if (!isUniform) to_.push_back(peek(1));
      to_.push_back(peek(2));
    }
    bool startsMember = true;
    for (at_ += 3; at_ < end && !isBuiltIn;) {
      if (acceptLinkage()) continue;
      if (!hasName && startsMember && !peek().is(storage.text))
        to_.emplace_back(storage).place = peek().place;
      startsMember = peek().is(";");
      to_.push_back(from_[at_++]);
    }
    at_ = std::max(at_, end);
    if (hasName && peek().is("}")) to_.push_back(from_[at_++]);
    if (!hasName) at_ += 2;
    location_.reset();
    return true;
  }

  Tokens from_;
  Tokens to_;
  std::size_t at_ = 0;
  std::optional<int> location_;
  StageKind kind_;
  ParsedStage& stage_;
};

}  // namespace

ParsedStage parseHostedStage(std::span<const std::string_view> pieces, StageKind kind, HostTraits::Glsl host,
                             bool isTraced, std::vector<glsl::CodeError>* errors) {
  const std::optional<std::string> version = versionOf(pieces);
  const glsl::PreprocessorOptions options = optionsForVersion(version.value_or("100"));
  ParsedStage stage{.isDesktop = version ? !options.predefined.contains("GL_ES")
                                         : host == HostTraits::Glsl::EsOrDesktop};
  Tokens tokens = glsl::preprocess(pieces, options, isTraced ? &stage.trace : nullptr);
  tokens = InterfaceReader(std::move(tokens), kind, stage).read();
  stage.program = glsl::parse(std::move(tokens), 1, errors);
  if (stage.isDesktop) relaxComputedConstants(stage.program);
  stage.entry = stage.program.findDefinition("main");
  if (stage.entry != glsl::kNone) return stage;
  throw glsl::CodeError("no-entry-point",
                        kind == StageKind::Vertex ? "The vertex shader does not define void main()."
                                                  : "The code does not define void main().",
                        {});
}

}  // namespace mainimage
