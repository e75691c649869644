#include "runtime/compare/report/report.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "generated/report_page.h"
#include "runtime/compare/report/causes.h"
#include "runtime/compare/report/evidence.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage::compare {
namespace {

bool isOutOfTime(const Comparison& comparison) {
  return std::ranges::count(comparison.notes, kOutOfTimeId, &Diagnostic::id) > 0;
}

/// Returns what to say in place of the causes, or nothing if there are some.
std::string whyNoCause(const Comparison& comparison) {
  if (comparison.verdict != Verdict::Differs || !comparison.causes.empty()) return "";
  return isOutOfTime(comparison)
             ? "The search ran out of time before it found a cause."
             : "No known porting mistake explains the difference, and no change to the port's code was found "
               "that removes it.";
}

std::string dataUrlOf(Image image) {
  image.flipRows();
  const std::string png = encodePng(image, true);
  return "data:image/png;base64," + absl::Base64Escape(png);
}

}  // namespace

std::string summaryOf(const Comparison& comparison) {
  if (std::string evidence = summaryOfEvidence(comparison);
      comparison.verdict == Verdict::Match && !evidence.empty())
    return evidence;
  const std::vector<FrameError>& errors = comparison.frameErrors;
  if (errors.empty()) return "the port could not be run";
  const std::string frames = fmt::format("{} frame{} at {}x{}", errors.size(), errors.size() == 1 ? "" : "s",
                                         comparison.size.width, comparison.size.height);
  const auto wrongCount =
      std::ranges::count_if(errors, [](const FrameError& error) { return error.wrongFraction > 0; });
  if (comparison.verdict == Verdict::Match)
    return fmt::format("{} agree{} in {}", fmt::join(comparison.passes, ", "),
                       comparison.passes.size() == 1 ? "s" : "", frames);
  if (wrongCount == 0)
    return fmt::format("the images are within {}/255 of each other in {}", comparison.toleratedLevels,
                       frames);
  return fmt::format("up to {:.3g}% of the pixels are wrong, in {} of {}",
                     100 * std::ranges::max(errors, {}, &FrameError::wrongFraction).wrongFraction, wrongCount,
                     frames);
}

std::string describe(const FirstDifference& first) {
  const std::string place =
      first.pass == "Sound"
          ? fmt::format("sample {} ({:.4g} s)", first.frame, first.seconds)
          : fmt::format("frame {} (iTime {:.4g}), {}pixel ({}, {}) from the bottom left", first.frame,
                        first.seconds, first.pass == "Cube A" ? fmt::format("face {}, ", first.face) : "",
                        first.x, first.y);
  return fmt::format("{}, {}: the original has ({:.4g}) and the port ({:.4g})", first.pass, place,
                     fmt::join(first.original, ", "), fmt::join(first.port, ", "));
}

std::string describe(const Comparison& comparison) {
  std::string text = fmt::format("{}: {}\n", nameOf(comparison.verdict), summaryOf(comparison));
  if (comparison.firstDifference)
    text += fmt::format("  First difference in {}\n", describe(*comparison.firstDifference));
  for (const Cause& cause : comparison.causes) text += describe(cause);
  if (const std::string why = whyNoCause(comparison); !why.empty()) text += fmt::format("  {}\n", why);
  return text + describeEvidence(comparison);
}

Json toJson(const Comparison& comparison) {
  Json json = {{"verdict", nameOf(comparison.verdict)},
               {"summary", summaryOf(comparison)},
               {"causes", Json::array()},
               {"explanations", Json::array()},
               {"out_of_time", isOutOfTime(comparison)},
               {"first_difference", nullptr},
               {"size", {comparison.size.width, comparison.size.height}},
               {"passes", comparison.passes},
               {"frames", Json::array()},
               {"diagnostics", comparison.notes}};
  for (const Cause& cause : comparison.causes) {
    if (std::find(json["causes"].begin(), json["causes"].end(), cause.id) == json["causes"].end())
      json["causes"].push_back(cause.id);
    json["explanations"].push_back(toJson(cause));
  }
  if (const std::optional<FirstDifference>& first = comparison.firstDifference) {
    json["first_difference"] = {
        {"pass", first->pass}, {"frame", first->frame}, {"time", first->seconds},      {"x", first->x},
        {"y", first->y},       {"face", first->face},   {"original", first->original}, {"port", first->port}};
  }
  for (const FrameError& error : comparison.frameErrors) {
    json["frames"].push_back({{"frame", error.frame},
                              {"time", error.seconds},
                              {"input", error.event},
                              {"wrong_share", error.wrongFraction},
                              {"mean_error", error.meanLevels}});
  }
  addEvidence(json, comparison);
  return json;
}

std::string reportPage(const Comparison& comparison, const std::string& originalName,
                       const std::string& portName) {
  Json data = toJson(comparison);
  data["names"] = {{"original", originalName}, {"port", portName}};
  data["tolerance"] = comparison.toleratedLevels;
  data["first"] = comparison.firstDifference ? describe(*comparison.firstDifference) : "";
  data["no_cause"] = whyNoCause(comparison);
  data["shown"] = Json::array();
  for (const ReportFrame& shown : comparison.reportFrames)
    data["shown"].push_back(
        {{"frame", shown.frame}, {"original", dataUrlOf(shown.original)}, {"port", dataUrlOf(shown.port)}});

  // Escaping '<' stops text from a shader from closing the script element that holds it.
  const std::string escaped = absl::StrReplaceAll(toJsonLine(data), {{"<", "\\u003c"}});
  constexpr std::string_view kPlaceholder = "\"the comparison\"";
  std::string page = kReportPage;
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), escaped);
}

}  // namespace mainimage::compare
