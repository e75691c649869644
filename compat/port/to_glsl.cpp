#include "compat/port/to_glsl.h"

#include "compat/dialect/manifest/manifest.h"
#include "compat/port/wiring.h"

namespace mainimage {

Port portToGlsl(const Shader& shader, const MediaLibrary& media, const PortChoices& choices) {
  porting::Wiring wiring = porting::wire(shader, media, choices.glslVersion);
  Port port{std::move(wiring.media), manifest::kFileName, media.listMissing(shader)};
  for (porting::WiredPass& pass : wiring.passes) port.files[pass.file] = std::move(pass.text);
  port.files[port.entry] = porting::textOfManifest(wiring.manifest);
  return port;
}

}  // namespace mainimage
