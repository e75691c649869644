#include <absl/strings/escaping.h>

#include <algorithm>

#include "generated/report_page.h"
#include "runtime/compare/report/report.h"
#include "runtime/export/image_encoders.h"

namespace mainimage::compare {
namespace {

std::string dataUrlOf(Image picture) {
  picture.flipRows();
  const std::string png = encodePng(picture, true);
  return "data:image/png;base64," + absl::Base64Escape(png);
}

}  // namespace

std::string reportPage(const Comparison& comparison, const std::string& originalName,
                       const std::string& portName) {
  Json data = toJson(comparison);
  data["names"] = {{"original", originalName}, {"port", portName}};
  data["tolerance"] = comparison.toleratedLevels;
  data["first"] = comparison.first ? describe(*comparison.first) : "";
  data["shown"] = Json::array();
  for (const ShownFrame& shown : comparison.shown)
    data["shown"].push_back(
        {{"frame", shown.frame}, {"original", dataUrlOf(shown.original)}, {"port", dataUrlOf(shown.port)}});

  // Without a '<', no text of a shader's can end the script element that holds it.
  std::string escaped;
  for (const char character : toJsonLine(data))
    escaped += character == '<' ? "\\u003c" : std::string(1, character);
  constexpr std::string_view kMark = "\"the comparison\"";
  std::string page = kReportPage;
  return page.replace(page.find(kMark), kMark.size(), escaped);
}

}  // namespace mainimage::compare
