#include "compat/formats/port/reprint.h"

#include <algorithm>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/glsl/parse/lexer.h"

namespace mainimage::porting {
namespace {

using glsl::TokenEdit;
using Step = glsl::PreprocessorTrace::Step;

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::string_view kBlanks = " \t";
constexpr std::size_t kMaxExpansionWidth = 80;

bool isAmong(char c, std::string_view set) {
  return set.find(c) != kNotFound;
}

/// Adds `more`, after a space if two tokens would otherwise become one.
void appendApart(std::string& text, std::string_view more) {
  const auto isWord = [](char c) { return isWordCharacter(c); };
  const auto isOperator = [](char c) { return isAmong(c, "+-*/%<>=!&|^"); };
  if (!text.empty() && !more.empty() &&
      ((isWord(text.back()) && isWord(more.front())) ||
       (isOperator(text.back()) && isOperator(more.front()))))
    text += ' ';
  text += more;
}

/// Adds `more`, after a space where a person would put one.
void appendSpaced(std::string& text, std::string_view more) {
  more = trim(more);
  if (!text.empty() && !more.empty() && !isAmong(text.back(), "([") && !isAmong(more.front(), ")],;"))
    text += ' ';
  text += more;
}

std::string joined(const TokenEdit& edit) {
  std::string text;
  for (const std::string* part : {&edit.before, &edit.text, &edit.after}) appendSpaced(text, *part);
  return text;
}

bool isUntouched(const glsl::Token& token, const TokenEdit& edit) {
  return edit.before.empty() && edit.after.empty() && edit.text == token.text;
}

std::string expansionOf(const Step& step, std::span<const TokenEdit> edits) {
  std::string text;
  std::size_t lineStart = 0;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    if (text.size() - lineStart > kMaxExpansionWidth && isAmong(text.back(), ";{}")) {
      lineStart = text.size();
      text += "\n    ";
    } else if (!text.empty() && step.made[i].followsSpace) {
      text += ' ';
    }
    appendApart(text, joined(edits[i]));
  }
  return text;
}

}  // namespace

std::vector<int> positionsInTrace(const glsl::PreprocessorTrace& trace, const glsl::Tokens& tokens) {
  constexpr std::size_t kMaxDroppedTokens = 64;
  std::vector<int> offsets;
  for (const Step& step : trace.steps) {
    for (const glsl::Token& token : step.made) offsets.push_back(token.offset);
  }
  std::vector<int> positions;
  std::size_t next = 0;
  for (const glsl::Token& token : tokens) {
    const auto ahead = std::span(offsets).subspan(next, std::min(kMaxDroppedTokens, offsets.size() - next));
    const auto same = std::ranges::find(ahead, token.offset);
    if (same != ahead.end()) next += same - ahead.begin() + 1;
    positions.push_back(same == ahead.end() ? glsl::kNone : static_cast<int>(next) - 1);
  }
  return positions;
}

Reprinter::Reprinter(const glsl::PreprocessorTrace& trace, std::span<const TokenEdit> edits)
    : trace_(trace), edits_(edits) {
  for (const std::string& piece : trace.pieces) {
    ends_.push_back((text_ += piece).size());
    text_ += '\n';
  }
}

std::vector<std::string> Reprinter::print(MacroHandling macros) const {
  const auto agreed = agreedEdits();
  Changes changes;
  Changes expansions;
  std::span<const TokenEdit> rest = edits_;
  for (const Step& step : trace_.steps) {
    const std::span<const TokenEdit> edits = rest.first(step.made.size());
    rest = rest.subspan(edits.size());
    if (step.read.size() == 1 && edits.size() == 1 && step.made[0].offset == step.read[0]) {
      if (!isUntouched(step.made[0], edits[0])) changes[step.read[0]] = laidOut(step.read[0], edits[0]);
      continue;
    }
    Changes inPlace;
    bool expands = macros == MacroHandling::Removed;
    for (std::size_t i = 0; i < edits.size() && !expands; ++i) {
      const int offset = step.made[i].offset;
      expands = offset == glsl::kNoOffset;  // The token may come from __LINE__, which will change.
      if (expands || isUntouched(step.made[i], edits[i])) continue;
      expands = macros == MacroHandling::Expanded || !agreed.at(offset);
      inPlace[offset] = joined(edits[i]);
    }
    if (!expands) {
      changes.merge(inPlace);
      continue;
    }
    for (const int offset : step.read) expansions[offset] = "";
    expansions[step.read.front()] = expansionOf(step, edits);
  }
  changes.merge(expansions);
  if (macros == MacroHandling::Removed) eraseUnread(changes);

  std::vector<std::string> pieces;
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    pieces.push_back(applied(changes, start, end));
    start = end + 1;
  }
  return pieces;
}

bool Reprinter::roundTrips(std::span<const std::string> pieces,
                           const glsl::PreprocessorOptions& options) const {
  std::string wanted;
  for (const TokenEdit& edit : edits_) wanted += joined(edit) + ' ';
  try {
    glsl::Tokens tokens =
        glsl::preprocess(std::vector<std::string_view>(pieces.begin(), pieces.end()), options);
    tokens.pop_back();
    return std::ranges::equal(tokens, glsl::lex(wanted), {}, &glsl::Token::text, &glsl::Token::text);
  } catch (const glsl::CodeError&) {
    return false;
  }
}

/// Maps each position in the text to the edit that all tokens made from it share, or to nothing if they
/// differ.
std::map<int, std::optional<TokenEdit>> Reprinter::agreedEdits() const {
  std::map<int, std::optional<TokenEdit>> agreed;
  auto edit = edits_.begin();
  for (const Step& step : trace_.steps) {
    for (const glsl::Token& token : step.made) {
      std::optional<TokenEdit>& entry = agreed.try_emplace(token.offset, *edit).first->second;
      if (entry != *edit++) entry.reset();
    }
  }
  return agreed;
}

/// A statement inserted after a "{" that ends a line, or before a "}" that starts one, gets its own line.
std::string Reprinter::laidOut(int offset, const TokenEdit& edit) const {
  const auto indentAt = [&](std::size_t at) {
    const std::size_t start = text_.rfind('\n', at) + 1;
    return text_.substr(start, text_.find_first_not_of(kBlanks, start) - start);
  };
  const std::size_t at = offset;
  if (edit.text == "{" && edit.before.empty() &&
      isAmong(text_[text_.find_first_not_of(kBlanks, at + 1)], "\r\n")) {
    const std::size_t next = text_.find_first_not_of(" \t\r\n", at + 1);
    return "{\n" + indentAt(next == kNotFound ? at : next) + std::string(trim(edit.after));
  }
  if (edit.text == "}" && edit.after.empty()) {
    const std::size_t previous = std::string_view(text_).substr(0, at).find_last_not_of(kBlanks);
    if (previous == kNotFound || text_[previous] == '\n')
      return "    " + std::string(trim(edit.before)) + '\n' + indentAt(at) + '}';
  }
  return joined(edit);
}

void Reprinter::eraseUnread(Changes& changes) const {
  std::set<int> read;
  for (const Step& step : trace_.steps) read.insert(step.read.begin(), step.read.end());
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    glsl::Lexer lexer(std::string_view(text_).substr(start, end - start), 0, static_cast<int>(start));
    for (glsl::Token token = lexer.next(); token.kind != glsl::TokenKind::End; token = lexer.next()) {
      if (!read.contains(token.offset)) changes[token.offset] = "";
    }
    start = end + 1;
  }
}

/// Erasing a token also erases the blanks after it, or its whole line if nothing else is on it.
std::string Reprinter::applied(const Changes& changes, std::size_t start, std::size_t end) const {
  const std::string_view piece = std::string_view(text_).substr(0, end);
  std::string text;
  std::size_t at = start;
  bool hasErased = false;
  for (auto change = changes.lower_bound(static_cast<int>(start));
       change != changes.end() && change->first < std::ssize(piece); ++change) {
    const auto& [offset, replacement] = *change;
    const std::string_view gap = piece.substr(at, offset - at);
    if (!hasErased || !replacement.empty() || gap.find_first_not_of(kBlanks) != kNotFound)
      appendApart(text, gap);
    hasErased = replacement.empty();
    appendApart(text, replacement);
    glsl::Lexer lexer(piece.substr(offset), 0);
    lexer.next();
    at = offset + lexer.position();
    if (!replacement.empty()) continue;
    const std::size_t next = std::min(piece.find_first_not_of(" \t\r\\", at), end);
    const std::size_t kept = text.find_last_not_of(kBlanks) + 1;
    const bool endsLine = next == end || piece[next] == '\n';
    if (endsLine && (kept == 0 || (text[kept - 1] == '\n' && !text.ends_with("\\\n")))) {
      text.resize(kept);
      at = std::min(next + 1, end);
    } else if (next == at && next < end && isAmong(piece[next], ",;") && kept > 0 && text[kept - 1] != '\n') {
      text.resize(kept);
    } else if (kept < text.size() || kept == 0 || text.back() == '\n') {
      at = std::min(piece.find_first_not_of(kBlanks, at), end);
    }
  }
  appendApart(text, piece.substr(at));
  return text;
}

}  // namespace mainimage::porting
