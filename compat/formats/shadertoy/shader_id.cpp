#include "compat/formats/shadertoy/shader_id.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

constexpr std::size_t kIdLength = 6;
constexpr std::size_t kMaxUrlLength = 2048;

bool isId(std::string_view text) {
  return text.size() == kIdLength &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0; });
}

/// Removes `prefix`, which is in lower case, if `text` starts with it in any case.
bool skipPrefix(std::string_view& text, std::string_view prefix) {
  if (lowercase(std::string(text.substr(0, prefix.size()))) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool skipScheme(std::string_view& text) {
  return skipPrefix(text, "https://") || skipPrefix(text, "http://");
}

/// Leaves the path, without its first slash, if `address` is on the site.
bool skipShadertoyHost(std::string_view& address) {
  std::string chosen = lowercase(environmentValue("MAINIMAGE_SITE"));
  if (!chosen.empty() && skipPrefix(address, chosen.ends_with('/') ? chosen : chosen + '/')) return true;
  std::string_view rest = address;
  skipScheme(rest);
  if (!skipPrefix(rest, "www.shadertoy.com/") && !skipPrefix(rest, "shadertoy.com/")) return false;
  address = rest;
  return true;
}

bool isUrl(std::string_view text) {
  return skipShadertoyHost(text) || skipScheme(text);
}

/// Mail and chat put brackets or quotes around a link.
std::string_view bareLink(std::string_view text) {
  text = trim(text);
  const bool isWrapped = text.size() > 2 && (text.front() == '<' ? text.back() == '>'
                                                                 : text.front() == '"' && text.back() == '"');
  return isWrapped ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

std::optional<std::string> shaderIdIn(std::string_view text) {
  text = bareLink(text);
  if (isId(text)) return std::string(text);
  if (text.size() > kMaxUrlLength || text.find_first_of(" \t\r\n") != std::string_view::npos || !isUrl(text))
    return std::nullopt;

  std::string_view path = text;
  if (!skipShadertoyHost(path)) {
    throw InputError("other-site", fmt::format("{} is not on shadertoy.com, and nothing else is downloaded; "
                                               "save the page or its code, and open the file",
                                               withoutQuery(text)));
  }
  if (skipPrefix(path, "view/") || skipPrefix(path, "embed/") || skipPrefix(path, "api/v1/shaders/")) {
    const std::string_view id = path.substr(0, path.find_first_of("/?#&.,;)"));
    if (isId(id)) return std::string(id);
  }
  throw InputError("no-shader-id",
                   fmt::format("{} is not the address of one shader, which ends in /view/ and an id of six "
                               "letters and digits",
                               withoutQuery(text)));
}

std::string withoutQuery(std::string_view source) {
  const std::string_view link = bareLink(source);
  return std::string(isUrl(link) ? link.substr(0, link.find('?')) : source);
}

}  // namespace mainimage
