#pragma once

#include <string>

#include "compat/glsl/emit/translate.h"

namespace mainimage {

enum class GlApi { Core, Es };
enum class Stage { Fragment, Compute };

/// A compute shader's work group is this many pixels wide and high.
constexpr int kWorkGroupSide = 8;

/// The GLSL that one driver supports.
struct GlslTarget {
  GlApi api = GlApi::Es;
  int version = 300;  // This is the highest supported version.
  bool hasCompute = false;
  bool hasComputeDerivatives = false;
  bool hasStorageBuffers = false;  // They must be available in fragment shaders too.
  /// With 512-bit vectors, llvmpipe crashes on any colour output. A fragment shader then writes to the image
  /// on unit 0, as a compute shader does.
  bool hasColorOutputs = true;
};

struct StageOptions {
  Stage stage = Stage::Fragment;
  PixelFormat format = PixelFormat::Rgba8;
  bool isOpaque = false;  // Forces alpha to 1.
  bool isTiled = false;   // The uniform mi_imageTile says which part of the image the target holds.
};

struct StageSource {
  std::string text;
  int linesBeforeBody = 0;
};

/// Whether the pass would draw the same image as a compute shader as it does as a fragment shader.
[[nodiscard]] bool canRunAsCompute(const StageNeeds& needs, bool readsMipmaps, const GlslTarget& target);

/// Builds the source of a complete shader. A compute shader writes to the image on unit 0.
[[nodiscard]] StageSource stageSource(const TranslatedPass& pass, const GlslTarget& target,
                                      const StageOptions& options);

/// Unless the pass has a vertex stage, this vertex shader covers the target with one triangle, and needs no
/// attributes.
[[nodiscard]] std::string vertexSource(const TranslatedPass& pass, const GlslTarget& target);

}  // namespace mainimage
