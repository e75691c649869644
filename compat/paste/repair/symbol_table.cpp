#include "compat/paste/repair/symbol_table.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxRunLength = 64;

constexpr std::string_view kKeywords =
    "if else for while do switch case default return break continue discard struct const uniform varying "
    "attribute in out inout precision highp mediump lowp layout flat smooth centroid invariant static inline "
    "unroll loop branch";
constexpr std::string_view kHlslFunctions =
    "lerp frac saturate mul fmod atan2 rsqrt ddx ddy clip sincos log10 mad rcp asfloat asuint asint";

/// This check is stricter than the parser's, since "p.xg" is more likely p.x * g.
bool isSwizzle(std::string_view name) {
  const auto isFrom = [&](const char* set) { return name.find_first_not_of(set) == std::string::npos; };
  return !name.empty() && name.size() <= 4 && (isFrom("xyzw") || isFrom("rgba") || isFrom("stpq"));
}

}  // namespace

std::vector<Chunk> chunksOf(std::string_view code) {
  static const Pattern head(R"(#[ \t]*(?:define[ \t]+\w+(?:\([^)\n]*\))?|.*))");
  std::vector<Chunk> chunks;
  CodeLexer lexer(code, Language::Unknown);
  bool startsLine = true;
  for (Lexeme lexeme = lexer.next(); lexeme.kind != TokenKind::End; lexeme = lexer.next()) {
    startsLine |= lexeme.kind == TokenKind::Newline;
    if (lexeme.isSpaceOrComment()) continue;
    Chunk chunk{
        .start = lexeme.offset,
        .isRun = lexeme.kind == TokenKind::Name || lexeme.kind == TokenKind::Number || lexeme.text == ".",
        .startsLine = std::exchange(startsLine, false)};
    chunk.isDirective = chunk.startsLine && lexeme.text[0] == '#';
    if (chunk.isDirective) lexer.seek(head.matchAt(code, chunk.start)->end);
    if (!chunk.isRun || chunks.empty() || !chunks.back().isRun || chunks.back().end() != chunk.start)
      chunks.push_back(chunk);
    chunks.back().text = code.substr(chunks.back().start, lexer.position() - chunks.back().start);
  }
  return chunks;
}

void SymbolTable::addDeclarations(std::string_view code) {
  addMacros(code);
  const std::vector<Chunk> chunks = chunksOf(code);
  int depth = 0;
  constexpr int kNoList = std::numeric_limits<int>::min();
  int listDepth = kNoList;  // It is the depth of the declaration that is being read.
  for (std::size_t i = 1; i + 1 < chunks.size(); ++i) {
    const std::string_view text = chunks[i].text;
    const std::string_view before = chunks[i - 1].text;
    depth += text == "(" ? 1 : text == ")" ? -1 : 0;
    if (text == ";" || text == "{" || depth < listDepth) listDepth = kNoList;
    if (!chunks[i].isRun || text[0] <= '9' || kindOf(text) >= WordKind::Type) continue;
    if (before == "struct") {
      add(text, WordKind::Type);
    } else if (kindOf(before) == WordKind::Type || (before == "," && listDepth == depth)) {
      add(text, chunks[i + 1].text == "(" ? WordKind::Function : WordKind::Value);
      listDepth = depth;
    }
  }
}

void SymbolTable::addMacros(std::string_view code) {
  static const Pattern macro(R"(^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)\n]*\))?[ \t]*(.*?)[ \t]*$)");
  static const Pattern statement(R"([;{}]|\b(for|if|while|return|else|const)\b|\A\z)");
  for (const Match& match : macro.findAll(code)) {
    for (const std::string_view parameter : wordsOf(match[2])) add(parameter, WordKind::Value);
    const bool isAlias = wordsOf(match[3]) == std::vector{match[3]};
    add(match[1], statement.isIn(match[3]) ? WordKind::Keyword
                  : !match[2].empty()      ? WordKind::Function
                  : isAlias                ? kindOf(match[3])
                                           : WordKind::Value);
  }
}

void SymbolTable::add(std::string_view word, WordKind kind) {
  WordKind& known = kinds_[std::string(word)];
  known = std::max(known, kind);
  std::string bare(word);
  if (std::erase(bare, '_') > 0) underscored_[bare] = word;
}

WordKind SymbolTable::kindOf(std::string_view word) const {
  static const Pattern otherType(
      R"(\A(void|(float|half|fixed|int|uint|bool)[1-4]?(x[1-4])?|\w?sampler\w+|Texture\w+)\z)");
  if (const auto found = kinds_.find(word); found != kinds_.end()) return found->second;
  if (word.empty() || !isWordCharacter(word[0])) return WordKind::Unknown;
  if (word == "true" || word == "false") return WordKind::Value;
  if (countWord(kKeywords, word) > 0) return WordKind::Keyword;
  if (glsl::findBuiltin(word) != nullptr || countWord(kHlslFunctions, word) > 0) return WordKind::Function;
  return glsl::builtinType(word) || otherType.isIn(word) ? WordKind::Type : WordKind::Unknown;
}

std::string SymbolTable::withUnderscores(std::string_view word) const {
  const auto found = underscored_.find(word);
  return found == underscored_.end() || kindOf(word) != WordKind::Unknown ? "" : found->second;
}

bool SymbolTable::isFactor(std::string_view text, bool isFirst, bool isCalled) const {
  static const Pattern number(R"(\A((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[-+]?\d+)?\z)");
  // Nobody multiplies by zero, so "x10.0" is not x1 * 0.0.
  if (number.isIn(text)) return leadingNumber(text) != 0;
  const std::size_t dot = text.find('.');
  const WordKind kind = kindOf(text.substr(0, dot));
  if (dot == std::string::npos && isCalled && (kind == WordKind::Function || kind == WordKind::Type))
    return true;
  // A variable may have the name of a function. After a bracket, as in "f().x", a run starts with a dot.
  const bool isValue =
      kind == WordKind::Value || (kind == WordKind::Function && kinds_.contains(text.substr(0, dot)));
  if (!isValue && !(isFirst && dot == 0)) return false;
  for (std::size_t at = dot; at != std::string::npos;) {
    const std::size_t next = text.find('.', at + 1);
    const std::string_view member = text.substr(at + 1, next - at - 1);
    if (!isSwizzle(member) && kindOf(member) != WordKind::Value && !member.starts_with("Sample"))
      return false;
    at = next;
  }
  return true;
}

std::vector<std::vector<std::string_view>> SymbolTable::factorsOf(std::string_view run, bool isCalled) const {
  static const Pattern literal(R"(\A(0[xX]\w+|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[fFuUh]?)\z)");
  using Readings = std::vector<std::vector<std::string_view>>;
  if (run.size() > kMaxRunLength || kindOf(run) != WordKind::Unknown || literal.isIn(run) ||
      isFactor(run, true, isCalled))
    return Readings(1, {run});
  std::vector<Readings> upTo(run.size() + 1);
  upTo[0].emplace_back();
  for (std::size_t end = 1; end <= run.size(); ++end) {
    Readings& best = upTo[end];
    for (std::size_t start = 0; start < end; ++start) {
      const std::string_view factor = run.substr(start, end - start);
      if (upTo[start].empty() || !isFactor(factor, start == 0, isCalled && end == run.size())) continue;
      for (std::vector<std::string_view> reading : upTo[start]) {
        reading.push_back(factor);
        if (!best.empty() && reading.size() < best.front().size()) best.clear();
        if (best.empty() || (best.size() < 2 && reading.size() == best.front().size()))
          best.push_back(std::move(reading));
      }
    }
  }
  return upTo.back();
}

}  // namespace mainimage
