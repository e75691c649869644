#include "compat/formats/shadertoy/shadertoy.h"

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/os/http.h"
#include "generated/bookmarklet_page.h"
#include "generated/bookmarklet_script.h"

namespace mainimage {
namespace {

/// The JSON may follow comments or be inside a Markdown code fence. A title such as "[Day 29]" is not JSON.
std::optional<Collection> openJson(std::string_view text, const Origin& origin) {
  static const Pattern start(R"(((?:(?://|```).*\n\s*)*)(?:\[\s*(?:[\][{"]|\z)|\{\s*(?:["}]|\z)))");
  const std::optional<Match> match = start.matchAt(text);
  const bool isWrapped = match && !(*match)[1].empty();
  if (!match || (isWrapped && text.find("\"renderpass\"") == std::string_view::npos)) return std::nullopt;
  if (text.ends_with("```")) text.remove_suffix(3);
  return readShadertoyJson(text.substr((*match)[1].size()), origin);
}

/// Shadertoy code often has a main() for other hosts, which an #if switches off.
bool hasActiveMain(std::string_view text) {
  try {
    return std::ranges::count(glsl::preprocess({&text, 1}, shadertoyPreprocessorOptions(PassKind::Image)),
                              "main", &glsl::Token::text) > 0;
  } catch (const glsl::CodeError&) {
    return true;
  }
}

Guess detectShadertoy(const Clues& clues) {
  if (!clues.hasMain && clues.hasMainImageAndBlock()) return {};
  if (countWord(clues.code, "mainImage") > 0 && !(clues.hasMain && hasActiveMain(clues.text)))
    return {Guess::Certain};
  static const Pattern uniforms(R"(\bi(Resolution|Time|GlobalTime|Mouse|Channel\d)\b)");
  if (clues.declaresNothing() && uniforms.isIn(clues.code)) return {Guess::Certain};
  return {clues.hasMain ? Guess::None : Guess::Fallback};
}

Shader readShadertoyCode(const ProgramSource& source, const Origin& origin) {
  return {.info = {.title = origin.name}, .passes = {{.code = source.fragment}}, .folder = origin.folder};
}

}  // namespace

extern const Format kShadertoyFormat = {.name = "shadertoy",
                                        .open = openJson,
                                        .detect = detectShadertoy,
                                        .read = readShadertoyCode,
                                        .feedsWellKnownUniforms = true,
                                        .writer = {.write = writeShadertoyJson,
                                                   .summary = "One JSON file, as Shadertoy exports it",
                                                   .copiesStockMedia = false}};

std::string bookmarkletPage() {
  return fillTemplate(kBookmarkletPage, {{"script", percentEncoded(kBookmarkletScript)}});
}

}  // namespace mainimage
