#include "compat/base/file_names.h"

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxAsciiNameLength = 100;
constexpr std::size_t kMaxWordsNameLength = 48;  // File systems allow 255 bytes, and a letter may take four.

std::string dashedWords(std::string_view text) {
  static const Pattern other(R"([^\pL\pM\pN]+)");
  return other.replace(printable(text, kMaxWordsNameLength), "-");
}

std::string dashedAscii(std::string_view text) {
  static const Pattern other(R"([^\w.]+)");
  return other.replace(decodeText(text), "-");
}

}  // namespace

std::string safeFileName(std::string_view text, std::string_view ifEmpty, NameCharacters kept) {
  std::string name = kept == NameCharacters::Words ? dashedWords(text) : dashedAscii(text);
  name.erase(0, name.find_first_not_of(".-"));
  name.erase(name.find_last_not_of(".-") + 1);
  if (kept == NameCharacters::Ascii && name.size() > kMaxAsciiNameLength)
    name.erase(kMaxAsciiNameLength / 2, name.size() - kMaxAsciiNameLength);
  if (isWindowsDeviceName(name)) name.insert(std::min(name.find('.'), name.size()), "_");
  return name.empty() ? std::string(ifEmpty) : name;
}

bool isWindowsDeviceName(std::string_view name) {
  static const Pattern device(R"((?i)(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|\z))");
  return device.matchAt(name).has_value();
}

}  // namespace mainimage
