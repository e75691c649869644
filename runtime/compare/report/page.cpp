#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "generated/report_page.h"
#include "runtime/compare/report/report.h"
#include "runtime/export/image_encoders.h"

namespace mainimage::compare {
namespace {

std::string dataUrlOf(Image image) {
  image.flipRows();
  const std::string png = encodePng(image, true);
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

  // Escaping '<' stops text from a shader from closing the script element that holds it.
  const std::string escaped = absl::StrReplaceAll(toJsonLine(data), {{"<", "\\u003c"}});
  constexpr std::string_view kPlaceholder = "\"the comparison\"";
  std::string page = kReportPage;
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), escaped);
}

}  // namespace mainimage::compare
