#include "compat/formats/bonzomatic/prelude.h"

#include <fmt/format.h>

#include "compat/base/code_text.h"
#include "compat/formats/common/desktop_functions.h"
#include "compat/glsl/emit/storage_images.h"

namespace mainimage::bonzomatic {
namespace {

// The FFT textures have 1024 texels, and are filtered linearly and repeated.
constexpr const char* kSampler1D = R"(struct sampler1D { int component; };
vec4 texelFetch(sampler1D fft, int bin, int level) {
    return vec4(texelFetch(iChannel0, ivec2(bin & 31, (bin & 1023) >> 5), 0)[fft.component], 0, 0, 1);
}
vec4 texture(sampler1D fft, float x) {
    float at = fract(x) * 1024. - .5;
    return mix(texelFetch(fft, int(floor(at)), 0), texelFetch(fft, int(floor(at)) + 1, 0), fract(at));
}
vec4 texture(sampler1D fft, float x, float bias) { return texture(fft, x); }
vec4 textureLod(sampler1D fft, float x, float level) { return texture(fft, x); }
vec4 textureOffset(sampler1D fft, float x, int offset) { return texture(fft, x + float(offset) / 1024.); }
vec4 texture1D(sampler1D fft, float x) { return texture(fft, x); }
int textureSize(sampler1D fft, int level) { return 1024; }
)";

constexpr const char* kImageFunctions = R"(
ivec2 imageSize(uimage2D image) { return ivec2(iResolution.xy); }
uint accessImage(int operation, uimage2D image, ivec2 at, uint value, uint compared) {
    ivec2 size = imageSize(image);
    if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, size))) return 0u;
    return hostImageAccess(operation, image.index >= 3, (image.index % 3 * size.y + at.y) * size.x + at.x, value, compared);
}
uvec4 imageLoad(uimage2D image, ivec2 at) { return uvec4(accessImage(0, image, at, 0u, 0u), 0, 0, 1); }
void imageStore(uimage2D image, ivec2 at, uvec4 value) { accessImage(1, image, at, value.x, 0u); }
uint imageAtomicCompSwap(uimage2D image, ivec2 at, uint compared, uint value) { return accessImage(2, image, at, value, compared); }
void memoryBarrier() {}
void memoryBarrierImage() {}
)";

std::string imageFunctions() {
  std::string text = std::string(kImageAccessStub) + kImageFunctions;
  int operation = kFirstAtomicOperation;
  for (const char* name : kAtomicOperations) {
    text += fmt::format(
        "uint imageAtomic{}(uimage2D image, ivec2 at, uint value) {{ return accessImage({}, image, at, "
        "value, 0u); }}\n",
        name, operation++);
  }
  return text;
}

}  // namespace

std::string preludeFor(std::string_view code) {
  std::string prelude = desktopFunctionsFor(code);
  if (countWord(code, "sampler1D") > 0) prelude += kSampler1D;
  if (countWord(code, "uimage2D") > 0) prelude += "struct uimage2D { int index; };\n" + imageFunctions();
  return prelude;
}

}  // namespace mainimage::bonzomatic
