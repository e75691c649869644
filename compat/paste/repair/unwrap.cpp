#include "compat/paste/repair/unwrap.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compat/base/code_text.h"

namespace mainimage {
namespace {

/// The "Shader Inputs" list above Shadertoy's editor is not GLSL, since it ends with "samplerXX
/// iChannel0..3".
void removeShadertoyInputs(PastedText& text) {
  static const Pattern notGlsl(R"(samplerXX|iChannel0\.\.3)");
  static const Pattern input(
      R"(\buniform\s+\w+\s+i(Resolution|(Global)?Time|TimeDelta|Frame|FrameRate|ChannelTime|)"
      R"(ChannelResolution|Mouse|Date|SampleRate|Channel(\d|0\.\.3|i))(\[4\])?[ \t]*;)");
  if (notGlsl.isIn(text.text()))
    text.replace(input, "Removed a declaration copied from Shadertoy's list of inputs.", "");
}

/// Restores lost line breaks around directives. The end of most directives follows from their syntax.
void breakAroundDirectives(PastedText& text) {
  static const Pattern joinedLine(R"(^.*#.*\bvoid\s+main.*$)");
  static const Pattern directive(
      R"(#\s*(?:version\s+\d+(?:\s+(?:es|core))?|ifn?def\s+\w+|else|endif|extension\s+\w+\s*:\s*\w+)\b|)"
      R"((#\s*define\s+\w+\s+-?[\d.]+)(\s+(?:uniform|varying|precision|const|void|float|int|vec\d|mat\d|out|in)\b|\s*$))");
  static const Pattern hash(R"(\s#)");
  text.replace(joinedLine, "Restored line breaks around directives.", [](const Match& line) {
    if (line[0].find("//") != std::string::npos || line[0].find("\\n") != std::string::npos)
      return std::string(line[0]);
    return directive.replace(hash.replace(line[0], [](const Match&) { return "\n#"; }),
                             [](const Match& match) {
                               return match[1].empty() ? std::string(match[0]) + '\n'
                                                       : std::string(match[1]) + '\n' + std::string(match[2]);
                             });
  });
}

void fillTemplateConstants(PastedText& text) {
  static const Pattern placeholder(R"(\$\{\s*(\w+)\s*\})");
  static const Pattern constant(
      R"(\b(?:const|let|var)\s+(\w+)\s*=\s*(-?\d+(?:\.\d*[1-9])?)(?:\.?0*)\s*(?:;|$))");
  if (!placeholder.isIn(text.text())) return;
  std::map<std::string, std::string, std::less<>> values;
  for (const Match& match : constant.findAll(text.text())) values.emplace(match[1], match[2]);
  text.replace(placeholder, "Filled in a constant from the script.", [&](const Match& match) {
    const auto found = values.find(match[1]);
    return found == values.end() ? std::string(match[0]) : found->second;
  });
}

/// A page that drops all between '<' and '>' turns `for (int i = 0; i < 9; i++) { if (i >= n) { break; }`,
/// WebGL 1's way to loop n times, into `for (int i = 0; i = n) { break; }`. If n is not an integer, the lost
/// condition was about something other than the counter.
void restoreLoopBounds(PastedText& text) {
  static const Pattern loop(
      R"(\bfor\s*\(\s*int\s+(\w+)\s*=\s*0\s*;\s*(\w+)\s*=\s*(\w+)\s*\)\s*\{\s*break\s*;\s*\})");
  static const Pattern integer(R"(\bint\s+(\w+(?:\s*,\s*\w+)*)\s*[;=,)]|#\s*define\s+(\w+)[ \t]+\d+\s)");
  if (!loop.isIn(text.text())) return;
  std::set<std::string, std::less<>> integers;
  for (const Match& match : integer.findAll(text.text())) {
    for (const std::string_view name : wordsOf(match[match[1].empty() ? 2 : 1])) integers.emplace(name);
  }
  text.replace(
      loop,
      "The page dropped the text between a '<' and a '>' here. Assumed that the loop counts up by 1, "
      "and that the 'break' ended it at the bound that is left.",
      [&](const Match& match) {
        if (match[1] != match[2] || !integers.contains(match[3])) return std::string(match[0]);
        return fmt::format("for (int {0} = 0; {0} < {1}; {0}++) {{{2}", match[1], match[3],
                           std::string(std::ranges::count(match[0], '\n'), '\n'));
      });
}

}  // namespace

PastedText unwrap(std::string_view text) {
  PastedText pasted(text);
  removeTags(pasted);
  decodeEntities(pasted);
  replaceNonAscii(pasted);
  removeLinePrefixes(pasted);
  joinQuotedLines(pasted);
  undoEscapes(pasted);
  breakAroundDirectives(pasted);
  removeShadertoyInputs(pasted);
  fillTemplateConstants(pasted);
  restoreLoopBounds(pasted);
  return pasted;
}

}  // namespace mainimage
