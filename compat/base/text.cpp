#include "compat/base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <utf8.h>

#include <charconv>
#include <iterator>

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto high = static_cast<unsigned char>(bytes[bigEndian ? i : i + 1]);
    const auto low = static_cast<unsigned char>(bytes[bigEndian ? i + 1 : i]);
    units += static_cast<char16_t>(high << 8 | low);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw InputError("not-text", "The file is marked as UTF-16, but is not valid UTF-16. Save it as UTF-8.");
  }
}

bool controlsTerminal(char32_t c) {
  const bool isControl = c < 0x20 || (c >= 0x7F && c < 0xA0);
  const bool reordersText = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return isControl || reordersText;
}

}  // namespace

std::string decodeText(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return fromUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return fromUtf16(bytes.substr(2), true);
  if (utf8::starts_with_bom(bytes)) bytes.remove_prefix(3);
  if (utf8::is_valid(bytes)) return std::string(bytes);
  // utfcpp throws if the text ends in the middle of a character, so a line feed is added temporarily.
  std::string text = std::string(bytes) + '\n';
  // In the code pages of East Asia a character may end in the byte of a backslash. At the end of a comment,
  // GLSL would take that for a line continuation, and lose the next line.
  for (std::size_t at = 1; (at = text.find('\\', at)) != std::string::npos; ++at) {
    if ((text[at - 1] & 0x80) != 0 && (text[at + 1] == '\r' || text[at + 1] == '\n')) text[at] = ' ';
  }
  text = utf8::replace_invalid(text);
  text.pop_back();
  return text;
}

std::string printable(std::string_view text, std::size_t maxLength) {
  const std::string valid = utf8::replace_invalid(std::string(text) + '\n');
  std::string result;
  std::size_t count = 0;
  for (auto at = valid.begin(); at != valid.end() - 1;) {
    if (count++ == maxLength) return result + "...";
    const char32_t c = utf8::next(at, valid.end());
    const bool isSpace = c == '\t' || c == '\n' || c == '\r';
    utf8::append(isSpace ? U' ' : controlsTerminal(c) ? U'\uFFFD' : c, result);
  }
  return result;
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\n' && text[i] != '\r') continue;
    lines.push_back(text.substr(start, i - start));
    if (text.substr(i, 2) == "\r\n") ++i;
    start = i + 1;
  }
  lines.push_back(text.substr(start));
  return lines;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lowercase(std::string text) {
  absl::AsciiStrToLower(&text);
  return text;
}

double leadingNumber(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string singleQuoted(std::string_view text) {
  return "'" + absl::StrReplaceAll(std::string(text), {{"'", R"('\'')"}}) + "'";
}

}  // namespace mainimage
