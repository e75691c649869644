// Plain GLSL, with the conventions of The Book of Shaders, glslCanvas and glslViewer.
#include <fmt/format.h>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/desktop_functions.h"
#include "compat/formats/common/hosted_shader.h"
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

/// The same code draws every buffer: it draws u_buffer0 when BUFFER_0 is defined, and so on.
void addBufferPasses(Shader& shader, const std::string& code) {
  std::vector<std::string> macros;
  for (const auto& [sampler, macro] :
       {std::pair("u_buffer", "BUFFER_"), {"u_doubleBuffer", "DOUBLE_BUFFER_"}}) {
    for (int number = 0; number < kBufferCount; ++number) {
      if (countWord(code, fmt::format("{}{}", macro, number)) == 0) continue;
      const auto index = claimChannel(shader, fmt::format("{}{}", sampler, number), kChannelCount - 1);
      if (!index) continue;
      shader.passes.front().channels[*index] = {.kind = ChannelKind::Buffer,
                                                .buffer = static_cast<int>(macros.size())};
      macros.push_back(fmt::format("#define {}{}\n", macro, number));
    }
  }
  for (int buffer = 0; buffer < std::ssize(macros); ++buffer) {
    Pass pass = shader.passes.back();
    pass.kind = PassKind::Buffer;
    pass.buffer = buffer;
    pass.host->prelude += macros[buffer];
    shader.passes.insert(shader.passes.end() - 1, std::move(pass));
  }
}

Shader readGlsl(const ProgramSource& source, const Origin& origin) {
  static const Pattern recentVersion(R"(#\s*version\s+4\d0)");
  const std::string text = textOf(source.fragment);
  const std::string code = withoutComments(text);
  Shader shader = hostedShader(source, origin,
                               {.uniforms = conventionalUniforms(),
                                .prelude = recentVersion.isIn(code) ? desktopFunctionsFor(code) : ""});
  bindImagesInComments(shader, text);
  addBufferPasses(shader, code);
  return shader;
}

Guess detectGlsl(const Clues& clues) {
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
