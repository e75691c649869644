// Plain GLSL, with the conventions of The Book of Shaders, glslCanvas and glslViewer.
#include <fmt/format.h>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/desktop_functions.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/glsl/viewer_passes.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/manifest/write_manifest.h"

namespace mainimage {
namespace {

/// As in glslCanvas, a comment after a sampler's declaration can name the image to load for it.
void bindImagesInComments(Shader& shader, const std::string& text) {
  static const Pattern named(
      R"(\s*uniform\s+sampler2D\s+(\w*?([0-3])?)\s*;[ \t]*//[ \t]*(\S+\.(?i:png|jpe?g|bmp|tga|gif))\s*$)");
  for (const std::string_view line : splitLines(text)) {
    const std::optional<Match> found = named.matchAt(line);
    if (!found) continue;
    const Match& match = *found;
    const std::optional<int> index =
        claimChannel(shader, std::string(match[1]), match[2].empty() ? 0 : match[2][0] - '0');
    if (!index) continue;
    Channel& channel = shader.passes.front().channels[*index];
    channel.kind = ChannelKind::Texture;
    channel.media = {std::string(match[3])};
  }
}

Shader readGlsl(const ProgramSource& source, const Origin& origin) {
  static const Pattern recentVersion(R"(#\s*version\s+4\d0)");
  const std::string text = textOf(source.fragment);
  const std::string code = withoutComments(text);
  Shader shader = hostedShader(source, origin,
                               {.uniforms = conventionalUniforms(),
                                .prelude = recentVersion.isIn(code) ? desktopFunctionsFor(code) : ""});
  if (!definesMain(code) && countWord(code, "mainImage") > 0)
    shader.passes.front().code.push_back({"", kMainOfMainImage});
  bindImagesInComments(shader, text);
  addViewerPasses(shader, text, code);
  return shader;
}

Guess detectGlsl(const Clues& clues) {
  if (!clues.hasMain && clues.hasMainImageAndBlock()) return {Guess::Likely, "it has a block of uniforms"};
  return clues.hasMain ? Guess{Guess::Fallback, "it has a main() of its own"} : Guess();
}

Port writeGlsl(const Shader& shader, const MediaLibrary& media, const PortSettings& settings) {
  porting::ManifestPort ported = porting::makeManifestPort(shader, media, settings.glslVersion);
  Port port{std::move(ported.media), manifest::kFileName, media.listMissing(shader)};
  for (porting::PortedPass& pass : ported.passes) port.files[pass.file] = std::move(pass.text);
  port.files[port.entry] = porting::textOfManifest(ported.manifest);
  return port;
}

}  // namespace

extern const Format kGlslFormat = {
    .name = "glsl",
    .traits = {.glsl = HostTraits::Glsl::EsOrDesktop, .hasWebGlGuarantees = false, .showsAlpha = true},
    .detect = detectGlsl,
    .read = readGlsl,
    .feedsWellKnownUniforms = true,
    .writer = {.write = writeGlsl,
               .summary = "A plain fragment shader for each pass, and a manifest that connects them",
               .imageEncoding = ImageEncoding::Common,
               .takesGlslVersion = true}};

}  // namespace mainimage
