#include "compat/formats/three/write_three.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/formats/web/web.h"
#include "generated/three_example.h"
#include "generated/three_passes_script.h"

namespace mainimage::three {
namespace {

constexpr const char* kModule = R"({{credit}}//
//   const shader = await load(renderer);
//   shader.render(seconds);          // Draws the next frame onto the canvas.
//   shader.render(seconds, target);  // Or into a WebGLRenderTarget, whose texture a mesh can show.
import * as THREE from "three";
import { loadPasses } from "./passes.js";

export const load = (renderer) => loadPasses(renderer, { materials, manifest, media });

// These are the shader's own uniforms. You may change their values at any time.
export const parameters = {{{parameters}}};

// render() sets the others, and those of the channels.
const uniforms = {
  ...parameters,
{{uniforms}}};

const vertexShader = /* glsl */ `
in vec3 position;
void main() { gl_Position = vec4(position.xy, 0, 1); }`;

const materialOf = (fragmentShader) => new THREE.RawShaderMaterial({
  glslVersion: THREE.GLSL3, uniforms, vertexShader, fragmentShader, blending: THREE.NoBlending, depthTest: false });

export const materials = {
{{materials}}};

export const manifest = {{manifest}};

const media = {{{media}}};
)";

/// three.js adds the #version line and two macros, expands `#include <...>` even in a comment, and replaces
/// names such as NUM_POINT_LIGHTS by numbers.
std::string codeForThree(std::string_view text) {
  static const Pattern replaced(
      R"(NUM_((DIR|SPOT|RECT_AREA|POINT|HEMI|SUN)_LIGHT|LIGHT_PROBE)|(NUM|UNION)_CLIPPING_PLANES|SHADER_(NAME|TYPE))");
  const std::string renamed = replaced.replace(text.substr(text.find('\n')), [](const Match& match) {
    return std::string(match[0]).insert(match[0].find('_'), "0");
  });
  return absl::StrReplaceAll(renamed, {{"#include", "# include"}, {"#pragma unroll", "# pragma unroll"}});
}

std::string templateLiteral(const std::string& text) {
  return '`' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"`", "\\`"}, {"${", "\\${"}}) + '`';
}

std::string valueOf(const porting::PlainUniform& uniform) {
  const glsl::Type& type = uniform.type;
  UniformValue numbers = uniform.binding.constant;
  numbers.resize(static_cast<std::size_t>(type.rows) * type.columns * std::max(type.arraySize, 1));
  return fmt::format(fmt::runtime(type.isScalar() ? "{}" : "[{}]"), fmt::join(numbers, ", "));
}

/// Moves the uniforms with constant values from the manifest into `parameters`.
void declareUniforms(porting::ManifestPort& ported, TemplateValues& parts) {
  for (const auto& [name, uniform] : ported.uniforms) {
    const bool isMember = name.find('.') != std::string::npos;
    if (isMember || uniform.binding.semantic == UniformSemantic::ChannelSampler) continue;
    const std::string source = shadertoySourceOf(uniform);
    const std::string_view comment = porting::explainUniform(source);
    parts[source.empty() ? "parameters" : "uniforms"] += fmt::format(
        "  {}: {{ value: {} }},{}{}\n", name, valueOf(uniform), comment.empty() ? "" : " // ", comment);
    if (source.empty()) ported.manifest["uniforms"].erase(name);
  }
  if (ported.manifest.contains("uniforms") && ported.manifest["uniforms"].empty())
    ported.manifest.erase("uniforms");
}

}  // namespace

Port write(const Shader& shader, const MediaLibrary& media, const PortSettings& /*settings*/) {
  porting::ManifestPort ported = makeBrowserPort(shader, media);
  TemplateValues parts = {{"credit", ported.credit.comment()}};
  declareUniforms(ported, parts);
  for (std::size_t index = 0; index < ported.passes.size(); ++index) {
    const porting::PortedPass& pass = ported.passes[index];
    parts["materials"] += fmt::format("  \"{}\": materialOf(/* glsl */ {}),\n", pass.name,
                                      templateLiteral(codeForThree(pass.text)));
    ported.manifest["passes"][index].erase("file");
  }
  // A bundler recognises this form of URL, and copies the file.
  for (const auto& [path, bytes] : ported.media)
    parts["media"] += fmt::format("  \"{0}\": new URL(\"./{0}\", import.meta.url),\n", path.generic_string());
  for (const char* list : {"parameters", "media"}) {
    if (parts.contains(list)) parts[list].insert(0, "\n");
  }
  parts["manifest"] = trim(porting::textOfManifest(ported.manifest));

  Port port{std::move(ported.media), kPortModule};
  port.files[kPortModule] = fillTemplate(kModule, parts);
  port.files[kPortRuntime] = fmt::format("import * as THREE from \"three\";\n\n{}\n{}",
                                         passRunnerScript(ported), kThreePassesScript);
  port.files["index.html"] = fillTemplate(kThreeExample, {{"title", escapedForHtml(ported.credit.title)}});
  return port;
}

}  // namespace mainimage::three
