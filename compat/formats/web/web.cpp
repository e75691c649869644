// The webgl format is one HTML page, which keeps a manifest, the shaders and their media in <script>
// elements.
#include "compat/formats/web/web.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/model/size_formula.h"
#include "compat/os/temporary_file.h"
#include "generated/date_script.h"
#include "generated/inputs_script.h"
#include "generated/page_script.h"
#include "generated/page_template.h"
#include "generated/passes_script.h"
#include "generated/playback_script.h"
#include "generated/webgl_passes_script.h"

namespace mainimage {
namespace {

constexpr std::string_view kBytesType = "application/octet-stream";

std::string scriptElement(std::string_view type, const std::string& file, std::string_view content) {
  return fmt::format("<script type=\"{}\" data-file=\"{}\">{}</script>\n", type, file, content);
}

std::string fileElements(const porting::ManifestPort& ported) {
  // Only "</script" and "<!--" can change where a <script> element ends. A space after the "<" prevents that,
  // and changes no GLSL token.
  static const Pattern markup(R"((?i)<(/script|!--))");
  const auto spaced = [](const Match& match) { return fmt::format("< {}", match[1]); };
  std::string html =
      scriptElement("application/json", manifest::kFileName,
                    absl::StrReplaceAll(porting::textOfManifest(ported.manifest), {{"<", "\\u003c"}}));
  for (const porting::PortedPass& pass : ported.passes)
    html += '\n' + scriptElement("x-shader/x-fragment", pass.file, markup.replace(pass.text, spaced));
  for (const auto& [name, bytes] : ported.media)
    html += '\n' + scriptElement(kBytesType, name.generic_string(), absl::Base64Escape(bytes));
  return html;
}

/// Writes a buffer's size formula as JavaScript. Only numbers, operators and names get through.
std::string sizeFormulaInScript(const std::string& formula) {
  static const Pattern token(R"(\$\s*(\w+)|([a-z]\w*)|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[-+*/%(),])");
  (void)evaluateSize(formula, [](std::string_view) { return 1.0; });  // This throws for a malformed one.
  std::vector<std::string> parts;
  for (const Match& match : token.findAll(formula)) {
    parts.push_back(!match[1].empty()   ? fmt::format("valueOf(\"{}\")", match[1])
                    : match[2] == "mod" ? "((a, b) => a % b)"
                    : !match[2].empty() ? fmt::format("Math.{}", match[2])
                    : !match[3].empty() ? fmt::format("Number(\"{}\")", match[3])
                                        : std::string(match[0]));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

/// A page may not evaluate text, so the manifest's formulas become functions.
std::string sizeFormulasScript(const porting::ManifestPort& ported) {
  std::string entries;
  for (const std::string& formula : sizeFormulasOf(ported))
    entries += fmt::format("  {}: (valueOf) => {},\n", toJsonLine(formula), sizeFormulaInScript(formula));
  return entries.empty() ? "" : fmt::format("const SIZE_FORMULAS = {{\n{}}};\n", entries);
}

Port writeWebPage(const Shader& shader, const MediaLibrary& media, const PortSettings& /*settings*/) {
  const porting::ManifestPort ported = makeBrowserPort(shader, media);
  const Credit& credit = ported.credit;
  const std::string title = escapedForHtml(credit.title);
  std::string byline = credit.url.empty() ? title : fmt::format(R"(<a href="{}">{}</a>)", credit.url, title);
  if (!credit.author.empty()) byline += " by " + escapedForHtml(credit.author);
  Port port{.entry = "index.html"};
  port.files[port.entry] = fillTemplate(
      kPageTemplate,
      {{"title", title},
       {"credit", byline},
       {"licence", escapedForHtml(credit.licence)},
       {"files", fileElements(ported)},
       {"script", fmt::format("{}\n{}\n{}", passRunnerScript(ported), kWebGlPassesScript, kPageScript)}});
  return port;
}

/// Reads the elements that writeWebPage() wrote. The page's own script is not run.
std::optional<Collection> openWebPage(std::string_view text, const Origin& origin) {
  if (!isPortedPage(text)) return std::nullopt;
  static const Pattern opening(R"re(<script type="([^"]*)" data-file="([^"]*)">\s*)re");
  std::map<std::string, std::string> code;
  std::map<std::string, std::size_t> offsets;
  EmbeddedMedia media;
  for (std::size_t end = 0; const std::optional<Match> element = opening.find(text, end);) {
    const std::string name((*element)[2]);
    end = text.find("</script", element->end);
    if (end == std::string_view::npos)
      throw InputError("bad-manifest",
                       fmt::format("{} is truncated in the middle of {}.", origin.name, name));
    const std::string content(text.substr(element->end, end - element->end));
    if ((*element)[1] == kBytesType) {
      std::string bytes;
      if (!absl::Base64Unescape(content, &bytes))
        throw InputError(
            "bad-manifest",
            fmt::format("The copy of {} in {} is damaged. Port the shader again.", name, origin.name));
      media[name] = std::make_shared<const EmbeddedFile>(bytes);
    } else {
      code[name] = content;
      offsets[name] = element->end;
    }
  }
  Shader shader =
      manifest::read(code[manifest::kFileName], origin, [&](const std::string& name, bool /*isSketch*/) {
        if (code.contains(name)) return code[name];
        throw InputError("missing-file", fmt::format("{} does not contain {}.", origin.name, name));
      });
  for (Pass& pass : shader.passes) {
    CodePiece& piece = pass.code.back();
    piece.firstLine = 1 + static_cast<int>(std::ranges::count(text.substr(0, offsets[piece.file]), '\n'));
    piece.file = origin.name;
  }
  shader.dialect = "webgl";
  shader.embedded = std::move(media);
  return collectionOf(std::move(shader));
}

}  // namespace

extern const Format kWebFormat = {
    .name = "webgl",
    .traits = {.glsl = HostTraits::Glsl::WebGl1Or2, .showsAlpha = true},
    .open = openWebPage,
    .writer = {writeWebPage, "One self-contained HTML page", ImageEncoding::Common}};

porting::ManifestPort makeBrowserPort(const Shader& shader, const MediaLibrary& media) {
  for (const Pass& pass : shader.passes) {
    for (int i = 0; i < channelCountOf(pass); ++i) {
      const Channel& channel = pass.channels[i];
      if (channel.kind == ChannelKind::MusicStream ||
          (channel.kind == ChannelKind::Microphone && channel.media.path == "system")) {
        failPort(pass,
                 "iChannel{0} is {1}, which a page cannot reach. Bind an audio file with "
                 "--channel{0} instead.",
                 i, channel.kind == ChannelKind::MusicStream ? "a SoundCloud stream" : "the system's audio");
      }
    }
  }
  media.requireAll(shader);
  porting::ManifestPort ported = porting::makeManifestPort(shader, media, GlslVersion::Es300);
  for (const auto& [name, uniform] : ported.uniforms) {
    if (uniform.type.columns > 1 && uniform.type.columns != uniform.type.rows)
      failPort({}, "The uniform {} is a matrix that is not square.", name);
  }
  return ported;
}

std::set<std::string> sizeFormulasOf(const porting::ManifestPort& ported) {
  std::set<std::string> formulas;
  for (const auto& pass : ported.manifest.at("passes")) {
    for (const char* side : {"width", "height"}) {
      if (pass.contains(side)) formulas.insert(pass[side].get<std::string>());
    }
  }
  return formulas;
}

std::string passRunnerScript(const porting::ManifestPort& ported) {
  return fmt::format(
      "// Runs a shader's passes by Shadertoy's rules. This script is part of mainimage, under the MIT "
      "licence.\n\n{}\n{}\n{}\n{}{}",
      kDateScript, kInputsScript, kPlaybackScript, sizeFormulasScript(ported), kPassesScript);
}

std::string escapedForHtml(std::string_view text) {
  static const Pattern special(R"([&<>"'])");
  return special.replace(text, [](const Match& match) { return fmt::format("&#{};", int{match[0][0]}); });
}

bool isPortedPage(std::string_view text) {
  return text.starts_with('<') &&
         text.find(fmt::format("data-file=\"{}\">", manifest::kFileName)) != std::string_view::npos;
}

}  // namespace mainimage
