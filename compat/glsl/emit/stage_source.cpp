#include "compat/glsl/emit/stage_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/glsl/emit/storage_images.h"

namespace mainimage {
namespace {

constexpr int kHighestCoreVersion = 450;

constexpr const char* kHighPrecision =
    "precision highp float; precision highp int;\n"
    "precision highp sampler2D; precision highp sampler3D; precision highp samplerCube;\n";

constexpr const char* kFragmentHead = R"(#define MI_DISCARD(result) discard
#define MI_DERIVATIVE(function) function
#define MI_BIAS(bias) , bias
)";
constexpr const char* kColorOutput = "layout(location = 0) out vec4 mi_color;\n";
constexpr const char* kImageOutput = "layout(binding = 0, {}) uniform writeonly highp image2D mi_target;\n";

// It has as many lines as kFragmentHead and an output, so that an error is reported at the same line of the
// body.
constexpr const char* kVertexHead = R"(#define MI_DISCARD(result) result
#define MI_DERIVATIVE(function) abs
#define MI_BIAS(bias)
layout(location = 0) in vec3 mi_position; layout(location = 1) in vec2 mi_texCoord; layout(location = 2) in vec3 mi_normal;
)";

constexpr const char* kFragmentMain = R"(void main() {{
  vec4 color = mi_shade({});
  mi_color = {};
}}
)";

constexpr const char* kStoringFragmentMain = R"(void main() {{
  vec4 color = mi_shade({});
  imageStore(mi_target, ivec2(gl_FragCoord.xy), {});
}}
)";

// Without GL_NV_compute_shader_derivatives, a pass that needs derivatives never runs as a compute shader.
// These macros only have to make unreachable functions compile.
constexpr const char* kNoDerivatives = "#define MI_DERIVATIVE(function) abs\n#define MI_BIAS(bias)\n";
constexpr const char* kQuadDerivatives = R"(#define MI_DERIVATIVE(function) function
#define MI_BIAS(bias) , bias
layout(derivative_group_quadsNV) in;
)";

constexpr const char* kComputeHead =
    R"(#define MI_DISCARD(result) do {{ mi_discarded = true; result; }} while (false)
layout(local_size_x = {0}, local_size_y = {0}) in;
uniform ivec4 mi_tileOffsets;
uniform ivec2 mi_tileBits;
bool mi_discarded = false;
)";

// Pixels past the edge run too, because derivatives need them.
// A slice of a pass is a grid of tiles, which the mi_tile uniforms spread over the image. See gl::Tiles.
constexpr const char* kComputeMain = R"(void main() {{
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  pixel += mi_tileOffsets.xy + (pixel >> mi_tileBits) * mi_tileOffsets.zw;
  vec4 color = mi_shade({});
  if (!mi_discarded && all(lessThan(pixel, imageSize(mi_target)))) imageStore(mi_target, pixel, {});
}}
)";

// A framebuffer stores NaN as 0, but llvmpipe's images store it as 255. The bits are tested because isnan()
// may be optimised away.
constexpr const char* kZeroForNan =
    "mix({0}, vec4(0), greaterThan(floatBitsToUint({0}) << 1, uvec4(0xFF000000u)))";

/// Returns an expression for gl_FragCoord in the whole image.
std::string fragCoordOf(const StageOptions& options) {
  const bool isCompute = options.stage == Stage::Compute;
  if (!isCompute && !options.isTiled) return "gl_FragCoord";
  std::string pixel = isCompute ? "vec2(pixel)" : "floor(gl_FragCoord.xy)";
  if (options.isTiled) pixel += " * mi_imageTile.z + mi_imageTile.xy";
  // mi_zero hides these sums from the compiler, which would otherwise merge them into the shader's arithmetic
  // and round differently.
  return fmt::format("uintBitsToFloat(floatBitsToUint(vec4({} + .5, .5, 1)) ^ mi_zero)", pixel);
}

std::string versionLine(const TranslatedPass& pass, const GlslTarget& target, Stage stage) {
  const int esVersion =
      (pass.checksLoops() || pass.needs.storageImages || !target.hasColorOutputs) && target.hasStorageBuffers
          ? 310
          : 300;
  if (target.api == GlApi::Es)
    return fmt::format("#version {} es\n", stage == Stage::Compute ? target.version : esVersion);
  const std::string line = fmt::format("#version {} core\n", std::min(target.version, kHighestCoreVersion));
  return target.version >= 420 ? line : line + "#extension GL_ARB_shading_language_packing : enable\n";
}

constexpr std::array kImageFormats = {"r8", "rgba8", "rgba16f",
                                      "rgba32f"};  // These are in the order of PixelFormat.

}  // namespace

bool canRunAsCompute(const StageNeeds& needs, bool readsMipmaps, const GlslTarget& target) {
  const bool needsQuads = needs.derivatives || (needs.implicitMipLevel && readsMipmaps);
  // A compute shader can only emulate discard with return, and the caller might then loop forever.
  if (!target.hasCompute || needs.discardsBelowEntry) return false;
  if (needs.storageImages) return false;  // Its pixels past the edge would write to them too.
  return !needsQuads || (target.hasComputeDerivatives && !needs.discards);
}

StageSource stageSource(const TranslatedPass& pass, const GlslTarget& target, const StageOptions& options) {
  const bool isCompute = options.stage == Stage::Compute;
  const bool hasQuads =
      isCompute && target.hasComputeDerivatives && (pass.needs.derivatives || pass.needs.implicitMipLevel);
  std::string head = versionLine(pass, target, options.stage);
  if (hasQuads) head += "#extension GL_NV_compute_shader_derivatives : require\n";
  if (target.api == GlApi::Es) head += kHighPrecision;
  if (isCompute) {
    head += fmt::format(kComputeHead, kWorkGroupSide);
    head += hasQuads ? kQuadDerivatives : kNoDerivatives;
  } else {
    head += kFragmentHead;
  }
  const bool storesToImage = isCompute || !target.hasColorOutputs;
  head += storesToImage ? fmt::format(kImageOutput, kImageFormats.at(static_cast<int>(options.format)))
                        : kColorOutput;
  if (isCompute || options.isTiled) head += "uniform uint mi_zero;\n";
  if (options.isTiled) head += "uniform vec3 mi_imageTile;\n";
  if (pass.checksLoops() && target.hasStorageBuffers) head += "#define MI_HAS_STORAGE_BUFFERS\n";
  head += pass.loopCheckHeader;
  if (pass.needs.storageImages) head += storageImagesHeader();
  std::string result = options.isOpaque ? "vec4(color.rgb, 1)" : "color";
  if (storesToImage && options.format == PixelFormat::Rgba8) result = fmt::format(kZeroForNan, result);
  const std::string main = isCompute       ? fmt::format(kComputeMain, fragCoordOf(options), result)
                           : storesToImage ? fmt::format(kStoringFragmentMain, fragCoordOf(options), result)
                                           : fmt::format(kFragmentMain, fragCoordOf(options), result);
  return {head + pass.body + main, static_cast<int>(std::ranges::count(head, '\n'))};
}

std::string vertexSource(const TranslatedPass& pass, const GlslTarget& target) {
  std::string head = versionLine(pass, target, Stage::Fragment);
  if (pass.vertexBody.empty())
    return head +
           "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); "
           "}\n";
  if (target.api == GlApi::Es) head += kHighPrecision;
  head += kVertexHead;
  if (pass.checksLoops() && target.hasStorageBuffers) head += "\n";  // The vertex stage reports nothing.
  return head + pass.loopCheckHeader + pass.vertexBody;
}

}  // namespace mainimage
