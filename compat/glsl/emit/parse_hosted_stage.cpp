#include <algorithm>
#include <cstdlib>
#include <optional>

#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/preprocessor.h"
#include "compat/glsl/parse/program.h"

namespace mainimage {
namespace {

using glsl::Token;
using glsl::Tokens;

glsl::PreprocessorOptions optionsForVersion(std::span<const std::string_view> pieces) {
  std::string version = "100";
  for (const std::string_view piece : pieces.subspan(1)) {
    if (piece.find("version") == std::string_view::npos) continue;
    glsl::Lexer lexer(piece, 0);
    try {
      if (lexer.next().is("#") && lexer.next().is("version")) version = lexer.next().text;
    } catch (const glsl::CodeError&) {
      break;  // The preprocessor reports it, with its line.
    }
  }
  glsl::PreprocessorOptions options{
      .predefined = {{"GL_FRAGMENT_PRECISION_HIGH", "1"}, {"__FILE__", "0"}, {"__VERSION__", version}},
      .firstCountedPiece = 1};
  if (version == "100") options.predefined["GL_OES_standard_derivatives"] = "1";
  if (version == "100" || version == "300" || version == "310" || version == "320")
    options.predefined["GL_ES"] = "1";
  return options;
}

/// Removes or replaces the syntax that only describes linkage: layout(...), varying, flat and uniform blocks.
class InterfaceReader {
 public:
  InterfaceReader(Tokens tokens, StageKind kind, ParsedStage& stage)
      : from_(std::move(tokens)), kind_(kind), stage_(stage) {}

  Tokens read() && {
    to_.reserve(from_.size());
    for (int depth = 0; at_ < from_.size();) {
      if (depth == 0 && (acceptLinkage() || acceptBlock())) continue;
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
    const bool isQualifier = peek().is("flat") || peek().is("smooth") || peek().is("centroid") ||
                             peek().is("noperspective") || peek().is("invariant") || peek().is("precise");
    if (isQualifier) at_ += peek(2).is(";") ? 3 : 1;  // "invariant gl_Position;" declares nothing.
    return isQualifier;
  }

  bool acceptBlock() {
    if (!peek().is("uniform") || peek(1).is("struct") || !peek(2).is("{")) return false;
    std::size_t close = 3;
    while (!peek(close).is("}") && !peek(close).is("{") && peek(close).kind != glsl::TokenKind::End) ++close;
    if (!peek(close).is("}") || !peek(close + 1).is(";")) {
      from_[at_ + 1].text = "struct";  // A block with an instance name is used just like a struct.
      return false;
    }
    const Token uniform = peek();
    const std::size_t end = at_ + close;
    bool startsMember = true;
    for (at_ += 3; at_ < end;) {
      if (acceptLinkage()) continue;
      if (startsMember && !peek().is("uniform")) to_.emplace_back(uniform).place = peek().place;
      startsMember = peek().is(";");
      to_.push_back(from_[at_++]);
    }
    at_ = end + 2;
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

ParsedStage parseHostedStage(std::span<const std::string_view> pieces, StageKind kind, bool isTraced,
                             std::vector<glsl::CodeError>* errors) {
  ParsedStage stage;
  Tokens tokens = glsl::preprocess(pieces, optionsForVersion(pieces), isTraced ? &stage.trace : nullptr);
  tokens = InterfaceReader(std::move(tokens), kind, stage).read();
  stage.program = glsl::parse(std::move(tokens), 1, errors);
  stage.entry = stage.program.findDefinition("main");
  if (stage.entry != glsl::kNone) return stage;
  throw glsl::CodeError("no-entry-point",
                        kind == StageKind::Vertex ? "The vertex shader does not define void main()."
                                                  : "The code does not define void main().",
                        {});
}

}  // namespace mainimage
