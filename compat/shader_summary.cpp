#include "compat/shader_summary.h"

#include <algorithm>
#include <iterator>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/media/media_library.h"
#include "compat/model/licence.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "compat/os/isolation.h"

namespace mainimage {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderInfo, id, title, author, description, tags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderSummary, info, licence)

namespace {

constexpr std::size_t kMaxHeaderBytes = 2000;
constexpr ResourceLimits kSummaryLimits = {std::chrono::seconds(3), std::size_t{2} << 30};

ShaderSummary summarizeShader(const std::function<Shader()>& load, std::vector<std::string>& files) try {
  const Shader shader = load();
  for (const std::filesystem::path& file : shader.files) files.push_back(file.string());
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind) || shader.embedded.contains(channel.media.path)) continue;
      const std::vector<std::filesystem::path> found = MediaLibrary().find(shader, channel);
      for (const std::filesystem::path& file : found) files.push_back(file.string());
      // Stock files come from the user's media folder, whose time changes when one is added.
      if (found.empty()) files.push_back((dataFolder() / "media").string());
    }
  }
  ShaderSummary summary = {shader.info, licenceOf(shader).name};
  summary.info.description = descriptionOf(shader);
  return summary;
} catch (const Error&) {
  return {};
}

SourceSummary stamped(SourceSummary summary, const ShaderAddress& source) {
  if (!source.path.empty()) summary.files.push_back(source.path);
  std::ranges::sort(summary.files);
  summary.files.erase(std::unique(summary.files.begin(), summary.files.end()), summary.files.end());
  summary.stamp = stampOfFiles(summary.files);
  return summary;
}

SourceSummary summarizeSource(const ShaderAddress& source) {
  SourceSummary summary;
  try {
    const Collection collection =
        source.path.empty() ? openText(source.text, "clipboard") : openSource(source.path);
    for (const auto& load : collection.entries)
      summary.shaders.push_back(summarizeShader(load, summary.files));
  } catch (const Error&) {
    summary.shaders.resize(1);
  }
  return stamped(std::move(summary), source);
}

}  // namespace

void to_json(Json& json, const SourceSummary& summary) {
  json = Json::array({summary.shaders, summary.files, summary.stamp});
}

void from_json(const Json& json, SourceSummary& summary) {
  summary = {json.at(0), json.at(1), json.at(2)};
}

std::string descriptionOf(const Shader& shader) {
  static const Pattern markup(R"((?i)\[/?(?:url|b|i|u|code|img|video)(?:=[^\]]*)?\]|\r)");
  const Code& code = imagePassOf(shader).code;
  const auto top =
      std::ranges::find(code, 1, &CodePiece::firstLine);  // Declarations may have been put before it.
  if (!shader.info.description.empty() || !shader.info.id.empty() || top == code.end())
    return std::string(trim(markup.replace(shader.info.description, "")));
  static const Pattern header(R"(\s*(?:(?://.*\n?)+|/\*(?s:.*?)\*/))");
  static const Pattern commentMarks(R"(^[ \t]*// *@.*\n?|^[ \t]*(?://+|/\*+|\* ) ?|\*+/|\r)");
  const std::optional<Match> comment = header.matchAt(std::string_view(top->text).substr(0, kMaxHeaderBytes));
  return comment ? std::string(trim(commentMarks.replace((*comment)[0], ""))) : "";
}

std::string stampOfFiles(const std::vector<std::string>& files) {
  std::string stamp;
  for (const std::string& file : files) stamp += fileStamp(file) + ' ';
  return stamp;
}

std::vector<SourceSummary> summarizeSources(const std::vector<ShaderAddress>& sources) {
  if (const std::optional<Json> result = runIsolated("summarize-sources", sources, kSummaryLimits))
    return *result;
  if (sources.size() == 1) return {stamped({std::vector<ShaderSummary>(1)}, sources.front())};
  const auto middle = sources.begin() + std::ssize(sources) / 2;
  std::vector<SourceSummary> summaries = summarizeSources({sources.begin(), middle});
  std::ranges::move(summarizeSources({middle, sources.end()}), std::back_inserter(summaries));
  return summaries;
}

Json summarizeSourcesTask(const Json& sources) {
  Json summaries = Json::array();
  for (const Json& source : sources) summaries.push_back(summarizeSource(source));
  return summaries;
}

}  // namespace mainimage
