#include <utf8.h>

#include <map>

#include "compat/paste/repair/unwrap.h"

namespace mainimage {
namespace {

constexpr char32_t kFullWidthShift = U'！' - U'!';

std::string plainPunctuation(const Match& character) {
  static const std::map<char32_t, const char*> plain = {
      {U'‘', "'"}, {U'’', "'"},  {U'“', "\""}, {U'”', "\""}, {U'″', "\""},  {U'×', "*"},      {U'∗', "*"},
      {U'÷', "/"}, {U'≤', "<="}, {U'≥', ">="}, {U'≠', "!="}, {U'…', "..."}, {U'\u037E', ";"}, {U'⁄', "/"}};
  const auto found = plain.find(utf8::peek_next(character[0].begin(), character[0].end()));
  return found == plain.end() ? std::string(character[0]) : found->second;
}

}  // namespace

void replaceNonAscii(PastedText& text) {
  static const Pattern space(R"([\xA0\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}])");
  static const Pattern lineSeparator(R"([\x85\x{2028}\x{2029}])");
  static const Pattern invisible(R"([\p{Cf}\x{FE0F}])");
  static const Pattern dash(R"([\x{2010}-\x{2015}\x{2212}](\s*[);])?)");
  static const Pattern fullWidth("[！-～]");
  static const Pattern matrixSize(R"(\b((?:mat|float|half|fixed)\d)×)");
  static const Pattern ligature("[ﬀﬁﬂ]");
  static const Pattern punctuation(R"([×÷\x{37E}\x{2018}-\x{2265}])");
  static const Pattern hashtag(R"([ \t]*#つぶやき\S*)");  // twigl ends its tweets with this tag.
  constexpr const char* kTypeset = "Replaced typeset characters.";
  text.replace(space, "Replaced Unicode spaces.", " ");
  text.replace(lineSeparator, "Replaced Unicode line breaks.", "\n");
  text.replace(invisible, "Removed invisible characters.", "");
  // Blogs typeset "i--" with one dash. A dash with no operand after it cannot be a minus.
  text.replace(dash, "Replaced dashes by minus signs.",
               [](const Match& match) { return (match[1].empty() ? "-" : "--") + std::string(match[1]); });
  text.replace(fullWidth, "Replaced full-width characters.", [](const Match& match) {
    return std::string(
        1, static_cast<char>(utf8::peek_next(match[0].begin(), match[0].end()) - kFullWidthShift));
  });
  text.replace(matrixSize, kTypeset, [](const Match& match) { return std::string(match[1]) + 'x'; });
  text.replace(ligature, kTypeset, [](const Match& match) {
    return std::string{'f', "fil"[match[0].back() & 3]};
  });
  text.replace(punctuation, kTypeset, plainPunctuation);
  text.replace(hashtag, "Removed a hashtag.", "");
}

}  // namespace mainimage
