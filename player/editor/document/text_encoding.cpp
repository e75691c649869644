#include "player/editor/document/text_encoding.h"

#include <absl/strings/str_replace.h>
#include <utf8.h>

#include "compat/base/text.h"
#include "player/editor/text/text_commands.h"

namespace mainimage {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

bool isUtf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

}  // namespace

std::string decodeForEditing(std::string_view bytes) {
  if (isUtf16(bytes)) return withLineFeeds(decodeText(bytes));
  return withLineFeeds(bytes.substr(bytes.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0));
}

std::string encodeLike(const std::string& text, std::string_view model) {
  if (text == decodeForEditing(model)) return std::string(model);
  const bool hasReturns = decodeText(model).find("\r\n") != std::string::npos;
  const std::string lines = hasReturns ? absl::StrReplaceAll(text, {{"\n", "\r\n"}}) : text;
  if (!isUtf16(model)) return std::string(model.starts_with(kUtf8Mark) ? kUtf8Mark : "") + lines;
  std::string bytes(model.substr(0, 2));
  const int firstShift = model.front() == '\xFE' ? 8 : 0;
  for (const char16_t unit : utf8::utf8to16(utf8::replace_invalid(lines)))
    bytes.append({static_cast<char>(unit >> firstShift), static_cast<char>(unit >> (8 - firstShift))});
  return bytes;
}

}  // namespace mainimage
