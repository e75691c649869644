#include "runtime/compare/align/switches.h"

#include <algorithm>

#include "compat/base/text.h"
#include "runtime/compare/align/sequence.h"

namespace mainimage::compare::align {
namespace {

/// A directive with an argument, on one line.
struct Directive {
  glsl::Tokens tokens;  // These follow the '#'.
  std::string text;

  [[nodiscard]] glsl::SourceLine place() const { return tokens.front().place; }
  [[nodiscard]] bool isCondition() const { return tokens[0].text.starts_with("if") || tokens[0].is("elif"); }
};

std::vector<Directive> switchesOf(const glsl::PreprocessorTrace& trace) {
  std::vector<Directive> directives;
  std::set<std::string> tested;
  for (int piece = 1; piece < std::ssize(trace.pieces); ++piece) {
    const std::vector<std::string_view> lines = splitLines(trace.pieces[piece]);
    glsl::Lexer lexer(trace.pieces[piece], piece);
    for (glsl::Token token = lexer.next(); token.kind != TokenKind::End;) {
      const bool isDirective = token.startsLine && token.is("#");
      Directive directive{{}, std::string(isDirective ? lines[token.place.line - 1] : "")};
      for (token = lexer.next(); isDirective && !token.startsLine; token = lexer.next())
        directive.tokens.push_back(token);
      if (directive.tokens.size() < 2 || directive.tokens.back().place != directive.place()) continue;
      for (const glsl::Token& each : directive.tokens) {
        if (directive.isCondition()) tested.insert(each.text);
      }
      directives.push_back(std::move(directive));
    }
  }
  std::erase_if(directives, [&](const Directive& each) {
    return !each.isCondition() && !(each.tokens[0].is("define") && tested.contains(each.tokens[1].text));
  });
  return directives;
}

}  // namespace

std::vector<Change> diffSwitches(const glsl::PreprocessorTrace& original,
                                 const glsl::PreprocessorTrace& port) {
  const std::vector<Directive> a = switchesOf(original);
  const std::vector<Directive> b = switchesOf(port);
  const auto areEqual = [&](int i, int j) {
    return std::ranges::equal(a[i].tokens, b[j].tokens, {}, &glsl::Token::text, &glsl::Token::text);
  };
  const auto score = [&](int i, int j) {
    const bool areAlike = a[i].isCondition() ? b[j].isCondition()
                                             : !b[j].isCondition() && a[i].tokens[1].is(b[j].tokens[1].text);
    return areEqual(i, j) ? 3.0 : areAlike ? 1.0 : 0.0;
  };
  std::vector<Change> changes;
  const auto add = [&](Change::Mode mode, glsl::SourceLine place, const Directive* source) {
    changes.push_back({.kind = ChangeKind::Switch,
                       .mode = mode,
                       .text = source != nullptr ? source->text : "",
                       .isExclusive = true,
                       .portLine = place,
                       .originalLine = source != nullptr ? source->place() : glsl::SourceLine()});
  };
  // A macro that only one side defines comes before the condition that tests it, so before the last pair.
  int nextOfA = 0;
  int nextOfB = 0;
  for (const auto& [i, j] :
       alignSequences(static_cast<int>(a.size()), static_cast<int>(b.size()), areEqual, score)) {
    const glsl::SourceLine place = b[j].place();
    for (; nextOfA < i; ++nextOfA) {
      const int line = std::clamp(place.line - (a[i].place().line - a[nextOfA].place().line), 1, place.line);
      if (!a[nextOfA].isCondition()) add(Change::Mode::InsertLine, {place.piece, line}, &a[nextOfA]);
    }
    for (; nextOfB < j; ++nextOfB) {
      if (!b[nextOfB].isCondition()) add(Change::Mode::ReplaceLine, b[nextOfB].place(), nullptr);
    }
    if (!areEqual(i, j)) add(Change::Mode::ReplaceLine, place, &a[i]);
    ++nextOfA;
    ++nextOfB;
  }
  return changes;
}

}  // namespace mainimage::compare::align
