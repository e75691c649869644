#include "compat/formats/folder/directives.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "compat/base/code_lexer.h"
#include "compat/base/json.h"
#include "compat/base/text.h"

namespace mainimage::folder {
namespace {

constexpr auto kDirectiveNames = std::to_array<std::string_view>(
    {"iFirstPersonControls", "iKeyboard", "iUniform", "iVertex", "StrictCompatibility"});

std::string_view leadingWord(std::string_view text) {
  return text.substr(
      0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
}

bool isDirective(const Directive& candidate) {
  if (candidate.name() == "include") return candidate.isAtIncludedFile();
  if (candidate.name() == "define") {  // "#define iChannel1 iKeyboard" puts the keyboard on a channel.
    Directive macro = candidate;
    return macro.isAtWord() && macro.takeWord("").starts_with("iChannel") && macro.take("iKeyboard");
  }
  return candidate.name().starts_with("iChannel") ||
         std::ranges::count(kDirectiveNames, candidate.name()) > 0;
}

/// Returns the line as a possible directive if it starts with "#" or kNotePrefix.
std::optional<Directive> candidateIn(std::string_view line, const std::string& file, int number) {
  const std::string_view content = trim(line);
  const bool isNote = content.starts_with(kNotePrefix);
  if (!isNote && !content.starts_with('#')) return std::nullopt;
  return Directive({file, number, std::string(line)}, content.substr(isNote ? kNotePrefix.size() : 1),
                   isNote);
}

}  // namespace

Directive::Directive(Location location, std::string_view words, bool isNote)
    : location_(std::move(location)), words_(trim(words)), isNote_(isNote), name_(leadingWord(words_)) {
  advance(name_.size());
  if (!isNote && name_ == "pragma" && take("include")) name_ = "include";  // openFrameworks spells it so.
}

std::string Directive::namedFile() const {
  Directive directive = *this;
  std::string path;
  try {
    if (name_ == "include") path = directive.takeIncludedFile();
    while ((name_ == "pass" || channel()) && directive.isAtString()) path = directive.takeString("");
  } catch (const InputError&) {  // Loading the shader reports it.
  }
  std::ranges::replace(path, '\\', '/');
  return path.starts_with(kFileScheme) ? path.substr(kFileScheme.size()) : path;
}

std::optional<int> Directive::channel() const {
  if (!name_.starts_with("iChannel")) return std::nullopt;
  for (int number = 0; number < kMaxChannels; ++number) {
    if (name_ == fmt::format("iChannel{}", number)) return number;
  }
  fail(fmt::format("The channels are iChannel0 to iChannel{}.", kMaxChannels - 1));
}

bool Directive::take(std::string_view spelling) {
  const bool isNext = isAtWord() ? leadingWord(rest()) == spelling : rest().starts_with(spelling);
  if (isNext) advance(spelling.size());
  return isNext;
}

void Directive::expect(std::string_view spelling) {
  if (!take(spelling)) failExpecting(fmt::format("'{}'", spelling));
}

std::string Directive::takeRest() {
  std::string text(rest());
  advance(text.size());
  return text;
}

bool Directive::isAtString() const {
  return rest().starts_with('"') || rest().starts_with('\'');
}

bool Directive::isAtWord() const {
  const std::string_view word = leadingWord(rest());
  return !word.empty() && word.front() > '9';
}

std::string Directive::takeString(std::string_view what) {
  if (!isAtString()) failExpecting(fmt::format("{} in straight quotes", what));
  const std::string_view text = rest();
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) fail("The closing quote is missing.");
  advance(end + 1);
  if (!isNote_) return std::string(text.substr(1, end - 1));
  const Json value = Json::parse(text.substr(0, end + 1), nullptr, false);
  if (!value.is_string()) fail("The text of a note must be a JSON string.");
  return value.get<std::string>();
}

/// A name without an extension, as in `#include <common>`, is one of three.js's chunks.
bool Directive::isAtIncludedFile() const {
  const std::size_t close = rest().find('>');
  return isAtString() ||
         (rest().starts_with('<') && close != std::string_view::npos && rest().find('.') < close);
}

std::string Directive::takeIncludedFile() {
  if (isAtString() || !isAtIncludedFile()) return takeString("a file name");
  std::string path(rest().substr(1, rest().find('>') - 1));
  advance(path.size() + 2);
  return path;
}

std::string Directive::takeWord(std::string_view what) {
  if (!isAtWord()) failExpecting(what);
  std::string word(leadingWord(rest()));
  advance(word.size());
  return word;
}

double Directive::takeNumber() {
  take("+");
  const std::string_view text = rest();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || !std::isfinite(static_cast<float>(value))) failExpecting("a number");
  advance(end - text.data());
  take("f");
  return value;
}

void Directive::expectEnd() {
  take(";");
  if (!rest().empty()) failExpecting("the end of the line");
}

void Directive::checkCount(int count) const {
  if (count > kMaxDirectives)
    fail(fmt::format("A pass may have at most {} directives.", kMaxDirectives), "too-large");
}

void Directive::fail(const std::string& message, const char* id) const {
  throw InputError({{.id = id, .message = message, .location = location_}});
}

Diagnostic Directive::warning(const char* id, const std::string& message) const {
  return {.severity = Severity::Warning, .id = id, .message = message, .location = location_};
}

void Directive::advance(std::size_t count) {
  at_ += count;
  for (;;) {
    at_ = std::min(words_.find_first_not_of(" \t", at_), words_.size());
    if (rest().starts_with("//")) at_ = words_.size();
    const std::size_t close = rest().starts_with("/*") ? words_.find("*/", at_ + 2) : std::string::npos;
    if (close == std::string::npos) return;
    at_ = close + 2;
  }
}

void Directive::failExpecting(std::string_view what) const {
  if (rest().empty()) fail(fmt::format("Expected {}, but the line ends.", what));
  fail(fmt::format("Expected {}, but found '{}'.", what, printable(rest(), 20)));
}

std::vector<Part> splitAtDirectives(std::string_view text, const std::string& file, int firstLine) {
  const std::vector<std::string_view> lines = splitLines(text);
  std::vector<Part> parts;
  int first = 0;  // The first line that no part holds yet.
  const auto addCodeBefore = [&](int end) {
    if (first >= end) return;
    const char* last = lines[end - 1].data() + lines[end - 1].size();
    parts.emplace_back(CodePiece{file, {lines[first].data(), last}, first + firstLine});
  };

  CodeLexer lexer(text, Language::Glsl);
  int conditions = 0;
  int directives = 0;
  const int count = static_cast<int>(lines.size());
  for (int i = 0; i < count; ++i) {
    const std::size_t start = lines[i].data() - text.data();
    if (start < lexer.position()) continue;  // The line starts inside a comment, or continues the one above.
    std::optional<Directive> line = candidateIn(lines[i], file, i + firstLine);
    if (!line || !(line->isNote() || isDirective(*line))) {
      if (line) conditions += line->name().starts_with("if") ? 1 : line->name() == "endif" ? -1 : 0;
      lexer.seek(start);
      while (lexer.position() < text.size() && lexer.next().kind != TokenKind::Newline) continue;
      continue;
    }
    line->checkCount(++directives);
    addCodeBefore(i);
    first = i + 1 < count && lines[i + 1].empty() ? i + 2 : i + 1;
    line->isConditional = conditions > 0;
    parts.emplace_back(*line);
    if (line->isNote() && line->name() == "verbatim") break;
  }
  addCodeBefore(count);
  return parts;
}

bool hasDirectives(std::string_view text) {
  return std::ranges::any_of(splitAtDirectives(text, ""),
                             [](const Part& part) { return std::holds_alternative<Directive>(part); });
}

std::string inQuotes(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool hasFormatNote(const std::vector<Part>& parts) {
  return std::ranges::any_of(parts, [](const Part& part) {
    const auto* directive = std::get_if<Directive>(&part);
    return directive != nullptr && directive->name() == "format";
  });
}

}  // namespace mainimage::folder
