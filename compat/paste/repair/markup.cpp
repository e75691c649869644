#include <fmt/format.h>
#include <gumbo.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/paste/repair/unwrap.h"

namespace mainimage {
namespace {

std::string lineBreaksOf(std::string_view text) {
  return std::string(std::ranges::count(text, '\n'), '\n');
}

/// Markdown turns a pair of asterisks or underscores into <em>. An <em> from the author or a highlighter
/// stays a tag.
void restoreEmphasisMarks(PastedText& text) {
  static const Pattern emphasis(R"(<em>([^\n]*?)</em>)");
  static const Pattern operandBefore(R"([\w.)\]/+-]\s*\z)");
  static const Pattern operandAfter(R"(\A\s*[-+\w.(/\\]|\A=)");
  static const Pattern takesUnderscore(R"(\bgl\z)");
  static const Pattern declares(R"(\b(void|float|int|vec\d|return) \z)");
  constexpr std::size_t kContextLength = 40;
  if (!emphasis.isIn(text.text())) return;
  const std::string whole = text.text();
  std::vector<std::string_view> words = wordsOf(whole);
  std::ranges::sort(words);
  text.replace(emphasis, "Turned <em> back into asterisks or underscores.", [&](const Match& match) {
    const std::size_t contextLength = std::min(match.start, kContextLength);
    const std::string_view before =
        std::string_view(whole).substr(match.start - contextLength, contextLength);
    const std::string_view after = std::string_view(whole).substr(match.end, kContextLength);
    const std::string_view inner = match[1];
    const auto joinsWords = [](std::string_view left, std::string_view right) {
      return !left.empty() && !right.empty() && isWordCharacter(left.back()) && isWordCharacter(right[0]) &&
             right[0] > '9';
    };
    if (joinsWords(before, inner) && joinsWords(inner, after)) {
      const std::vector<std::string_view> left = wordsOf(before);
      const bool isKnown =
          !left.empty() &&
          std::ranges::binary_search(
              words, std::string_view(fmt::format("{}_{}", left.back(), wordsOf(inner).front())));
      if (isKnown || takesUnderscore.isIn(before)) return fmt::format("_{}_", inner);
    }
    const bool isComment = inner.starts_with("//") || inner.starts_with("/*");
    const bool multiplies =
        !isComment && operandBefore.isIn(before) && !declares.isIn(before) && operandAfter.isIn(after);
    return multiplies ? fmt::format("*{}*", inner) : std::string(match[0]);
  });
}

/// Returns the text unchanged if it is not an HTML character reference such as "&lt;".
std::string decodeEntity(std::string_view entity) {
  // Inside an attribute, HTML does not read the start of "&&notDone;" as the entity "&not".
  const std::string page = "<html a=\"" + std::string(entity) + "\">";
  const auto destroy = [](GumboOutput* output) { gumbo_destroy_output(&kGumboDefaultOptions, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> output(gumbo_parse(page.c_str()), destroy);
  return gumbo_get_attribute(&output->root->v.element.attributes, "a")->value;
}

std::string unescaped(const Match& escape) {
  switch (escape[0][1]) {
    case 'n': return "\n";
    case 'r': return "";
    case 't': return "\t";
    case 'u': {
      const int code = std::stoi(std::string(escape[0].substr(2)), nullptr, 16);
      return {code >= ' ' && code <= '~' ? static_cast<char>(code) : ' '};  // Others occur only in comments.
    }
    default: return std::string(escape[0].substr(1));
  }
}

}  // namespace

void undoEscapes(PastedText& text) {
  static const Pattern escapedLine(R"(^.*(?:(?:[;{}][ \t]*(?:\\r)?\\n.*){2,}|\bvoid\s+main.*\\n.*\}.*)$)");
  static const Pattern escape(R"(\\(?:u[0-9a-fA-F]{4}|[nrt"'/\\]))");
  static const Pattern quotedWhole(R"re(\A(.*?)"((?:\\.|[^"\\])*\\n(?:\\.|[^"\\])*)"(.*)\z)re");
  static const Pattern markdownEscape(R"(\\([-+*_#<>=!|&~.()\[\]{}]))");
  text.replace(escapedLine, "Decoded the escapes of a string.", [](const Match& line) {
    const std::optional<Match> quoted = quotedWhole.matchAt(line[0]);
    if (!quoted || (*quoted)[1].find("\\n") != std::string::npos) return escape.replace(line[0], unescaped);
    return fmt::format("{}`{}`{}", (*quoted)[1], escape.replace((*quoted)[2], unescaped), (*quoted)[3]);
  });
  text.replace(markdownEscape, "Removed Markdown's backslashes.",
               [](const Match& match) { return std::string(match[1]); });
}

void removeTags(PastedText& text) {
  // This matches only HTML's tag names with well-formed attributes, so that "a<b && c>d" and
  // "Texture2D<float4>" stay.
  static const Pattern tag(
      R"((?i)<(/?)(?:(pre|script|textarea)|(br|p|div|li|tr|h[1-6]|ul|ol|table|section|article|blockquote|title|figure|figcaption)|)"
      R"(a|b|i|u|em|strong|span|code|font|tt|kbd|mark|small|su[bp]|ins|del|t[dh]|tbody|thead|img|hr|html|head|body|meta|)"
      R"(link|main|nav|header|footer|button|canvas|wbr|!doctype))"
      R"((?:\s+[-\w:]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))?)*\s*/?>(\n?))");
  // These are two patterns because one combined pattern would take quadratic time on an unclosed tag.
  static const std::array hidden = {Pattern(R"((?s)<!--.*?-->)"), Pattern(R"((?is)<style\b.*?</style>)")};
  restoreEmphasisMarks(text);
  for (const Pattern& pattern : hidden)
    text.replace(pattern, "Removed HTML tags.", [](const Match& match) { return lineBreaksOf(match[0]); });
  text.replace(tag, "Removed HTML tags.", [](const Match& match) {
    const std::string breaks = lineBreaksOf(match[0]);
    if (!match[2].empty()) return "\n```\n" + breaks.substr(std::min<std::size_t>(breaks.size(), 1));
    const bool endsLine =
        !match[3].empty() && (!match[1].empty() || lowercase(std::string(match[3])) == "br");
    return endsLine && breaks.empty() ? "\n" : breaks;
  });
}

void decodeEntities(PastedText& text) {
  static const Pattern entity(R"(&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});)");
  std::map<std::string, std::string, std::less<>> known;
  text.replace(entity, "Decoded HTML entities.", [&](const Match& match) {
    const auto [found, isNew] = known.try_emplace(fmt::format("&{};", match[1]));
    if (isNew) found->second = decodeEntity(found->first);
    return found->second;
  });
}

}  // namespace mainimage
