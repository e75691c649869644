#include "runtime/compare/report/evidence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compat/base/text.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxListedPerSide = 12;
constexpr std::size_t kMaxUnreachedText = 100;

std::string describeUnreached(const std::vector<UnreachedCode>& all, bool isInPort) {
  std::string text;
  std::size_t count = 0;
  for (const UnreachedCode& code : all) {
    if (code.isInPort != isInPort || ++count > kMaxListedPerSide) continue;
    const Location& at = code.location;
    const std::string lines =
        code.lastLine <= at.line ? ""
        : code.firstLine == code.lastLine
            ? fmt::format(", so line {} never ran", code.lastLine)
            : fmt::format(", so lines {} to {} never ran", code.firstLine, code.lastLine);
    text += fmt::format("    {} line {} ({}{}): {}\n", printable(at.file.empty() ? code.pass : at.file),
                        at.line, code.reason, lines, printable(trim(at.text), kMaxUnreachedText));
  }
  if (count == 0) return "";
  if (count > kMaxListedPerSide)
    text += fmt::format("    and {} more, which --json lists\n", count - kMaxListedPerSide);
  return fmt::format("  Never ran in the {}:\n{}", isInPort ? "port" : "original", text);
}

}  // namespace

std::string summaryOfEvidence(const Comparison& comparison) {
  const Evidence& evidence = comparison.evidence;
  if (evidence.isIdentical) return "both sides have the same code and inputs";
  if (!evidence.isExplored) return "";
  const std::string branches =
      evidence.hasCoverage ? fmt::format("{} of {} branches", evidence.reachedBranches, evidence.branches)
                           : "branches not measured";
  const std::string sound =
      evidence.soundSeconds > 0 ? fmt::format(", {:.0f} s of sound", evidence.soundSeconds) : "";
  return fmt::format("{}, {} frames{}", branches, evidence.frames, sound);
}

std::string describeEvidence(const Comparison& comparison) {
  if (const std::optional<RenderCommands>& commands = comparison.commands)
    return fmt::format("  These commands show the difference:\n    {}\n    {}\n",
                       printable(commands->original), printable(commands->port));
  const Evidence& evidence = comparison.evidence;
  if (comparison.verdict == Verdict::Differs || !evidence.isExplored) return "";
  std::string text = comparison.verdict == Verdict::Match
                         ? ""
                         : fmt::format("  Evidence: {}\n", summaryOfEvidence(comparison));
  text += fmt::format("  Compared: {}\n", fmt::join(comparison.passes, ", "));
  if (!evidence.varied.empty())
    text += fmt::format("  Varied: {}\n", printable(fmt::to_string(fmt::join(evidence.varied, ", "))));
  return text + describeUnreached(evidence.unreached, false) + describeUnreached(evidence.unreached, true);
}

void addEvidence(Json& json, const Comparison& comparison) {
  const Evidence& evidence = comparison.evidence;
  Json unreached = Json::array();
  for (const UnreachedCode& code : evidence.unreached) {
    unreached.push_back({{"side", code.isInPort ? "port" : "original"},
                         {"pass", code.pass},
                         {"file", code.location.file},
                         {"line", code.location.line},
                         {"text", code.location.text},
                         {"reason", code.reason},
                         {"first_line", code.firstLine},
                         {"last_line", code.lastLine}});
  }
  const auto ifMeasured = [&](int count) { return evidence.hasCoverage ? Json(count) : Json(); };
  json["evidence"] = {{"identical", evidence.isIdentical},
                      {"branches", ifMeasured(evidence.branches)},
                      {"branches_reached", ifMeasured(evidence.reachedBranches)},
                      {"frames", evidence.frames},
                      {"sound_seconds", evidence.soundSeconds},
                      {"varied", evidence.varied},
                      {"never_ran", unreached}};
  json["render"] = nullptr;
  if (comparison.commands)
    json["render"] = {{"original", comparison.commands->original}, {"port", comparison.commands->port}};
}

}  // namespace mainimage::compare
