#include "compat/formats/glsl/write_glsl.h"

#include "compat/formats/manifest/manifest.h"
#include "compat/formats/manifest/write_manifest.h"

namespace mainimage {

Port writeGlsl(const Shader& shader, const MediaLibrary& media, const PortSettings& choices) {
  porting::ManifestPort ported = porting::makeManifestPort(shader, media, choices.glslVersion);
  Port port{std::move(ported.media), manifest::kFileName, media.listMissing(shader)};
  for (porting::PortedPass& pass : ported.passes) port.files[pass.file] = std::move(pass.text);
  port.files[port.entry] = porting::textOfManifest(ported.manifest);
  return port;
}

}  // namespace mainimage
