#include "compat/formats/script/run/page_scripts.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/pattern.h"

namespace mainimage {

bool isWebPage(std::string_view text, const std::string& fileName) {
  static const Pattern pageName(R"((?i)\.html?\z)");
  static const Pattern pageStart(R"((?i)\A\s*<(!doctype|html|head|script|body))");
  return pageName.isIn(fileName) || (text.find('<') != std::string_view::npos && pageStart.isIn(text));
}

std::vector<PageScript> scriptsOfPage(const CodePiece& page) {
  constexpr std::size_t kMaxScripts = 64;
  static const Pattern element(R"((?is)<!--.*?-->|<script\b([^>]*)>(.*?)</script)");
  std::vector<PageScript> scripts;
  for (const Match& match : element.findAll(page.text)) {
    if (match[0].starts_with("<!") || scripts.size() == kMaxScripts) continue;
    const auto line = static_cast<int>(std::count(page.text.data(), match[2].data(), '\n'));
    scripts.push_back({attributeOf(match[1], "type"),
                       attributeOf(match[1], "id"),
                       attributeOf(match[1], "src"),
                       {page.file, std::string(match[2]), 1 + line}});
  }
  return scripts;
}

std::string attributeOf(std::string_view attributes, const char* name) {
  const auto match = Pattern(fmt::format(R"((?i)\s{}\s*=\s*["']?([^"'\s]*))", name)).find(attributes);
  return match ? std::string((*match)[1]) : "";
}

}  // namespace mainimage
