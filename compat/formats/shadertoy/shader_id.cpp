#include "compat/formats/shadertoy/shader_id.h"

#include <fmt/format.h>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxUrlLength = 2048;

/// Mail and chat programs put brackets or quotes around a link.
std::string_view bareLink(std::string_view text) {
  text = trim(text);
  const bool isWrapped = text.size() > 2 && ((text.starts_with('<') && text.ends_with('>')) ||
                                             (text.starts_with('"') && text.ends_with('"')));
  return isWrapped ? text.substr(1, text.size() - 2) : text;
}

/// Matches the start of any URL. Group 1 is set if the URL is on Shadertoy, and then ends before its path.
std::optional<Match> matchUrlStart(std::string_view text) {
  std::string base = environmentValue("MAINIMAGE_SITE");
  if (!base.empty()) base = fmt::format(R"(\Q{}/\E|)", base.substr(0, base.find_last_not_of('/') + 1));
  return Pattern(fmt::format(R"((?i)({}(?:https?://)?(?:www\.)?shadertoy\.com/)|https?://)", base))
      .matchAt(text);
}

}  // namespace

std::optional<std::string> shaderIdIn(std::string_view text) {
  text = bareLink(text);
  if (text.size() > kMaxUrlLength || text.find_first_of(" \t\r\n") != std::string_view::npos)
    return std::nullopt;
  static const Pattern id(R"([[:alnum:]]{6}\z)");
  if (id.matchAt(text)) return std::string(text);
  const std::optional<Match> url = matchUrlStart(text);
  if (!url) return std::nullopt;
  if ((*url)[1].empty()) {
    throw InputError("other-site", fmt::format("{} is not on shadertoy.com, and mainimage downloads from "
                                               "nowhere else. Save the page or its code, and open that file.",
                                               withoutQuery(text)));
  }
  static const Pattern shaderPath(R"((?i:view|embed|api/v1/shaders)/([[:alnum:]]{6})(?:[/?#&.,;)]|\z))");
  if (const std::optional<Match> path = shaderPath.matchAt(text, url->end)) return std::string((*path)[1]);
  throw InputError(
      "no-shader-id",
      fmt::format("{} is not the URL of a shader, which ends in /view/ and an id of six letters and digits.",
                  withoutQuery(text)));
}

std::string withoutQuery(std::string_view source) {
  const std::string_view link = bareLink(source);
  const std::size_t query = link.find('?');
  return std::string(query != std::string_view::npos && matchUrlStart(link) ? link.substr(0, query) : source);
}

}  // namespace mainimage
