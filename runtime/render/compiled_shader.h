#pragma once

#include <array>
#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "compat/media/media_library.h"
#include "compat/model/shader.h"
#include "compat/os/disk_cache.h"
#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/texture.h"
#include "runtime/media/live_input.h"
#include "runtime/render/pass_plan.h"

namespace mainimage {

struct CompileOptions {
  /// Compute applies to each pass that can give the same picture that way. See backend_choice.h.
  Stage stage = Stage::Fragment;
  MediaLibrary media;
  DiskCache cache;
  bool keepAlpha = false;         // The site's picture is always opaque.
  bool keepUnreadPasses = false;  // For looking into buffers that the picture does not use.
  bool keepFloatImage = false;    // For looking at the Image pass's values before they become bytes.
  /// Falls back on fragment shaders if compute shaders draw another picture. See compute_probe.h.
  bool probesCompute = false;
  /// Takes the place of `translate`, for experiments on a shader.
  std::function<TranslatedPass(const Shader&, const Pass&)> translator;
};

struct BoundUniform {
  gl::ActiveUniform active;
  std::string name;  // The author's.
  UniformBinding binding;
};

struct CompiledPass {
  TranslatedPass translated;
  gl::FullscreenProgram program;
  std::vector<BoundUniform> uniforms;
  PassUsage use;
  /// For channels that show a still file that was found, if the pass has any use for it.
  std::array<std::shared_ptr<const gl::Texture>, kChannelCount> files;

  [[nodiscard]] bool uses(UniformSemantic semantic) const;
};

/// A shader's programs and media on the GPU. It never changes, and holds only what contexts can
/// share, so one thread may compile it (ending with glFinish) for another to draw.
struct CompiledShader {
  Shader shader;
  gl::Device device;
  std::vector<CompiledPass> passes;  // One for each of shader.passes.
  PassPlan plan;
  bool keepsAlpha = false;
  std::array<gl::TextureLayout, kTargetCount> targets;  // The renderer fills in the size, except Cube A's.
  Diagnostics warnings;  // A channel whose file is missing is unbound, with a warning here.
  MediaLibrary media;    // Where its music and videos are to be looked for.

  /// Whether a pass that runs reads a uniform of that meaning, or a channel of that kind.
  [[nodiscard]] bool uses(UniformSemantic semantic) const;
  [[nodiscard]] bool uses(ChannelKind kind) const;

  /// The live sources that those passes can sample or ask about.
  [[nodiscard]] std::set<LiveSource> liveSources(bool onlyForState = false) const;
  /// Into `passes`.
  [[nodiscard]] std::optional<std::size_t> soundPass() const;

  /// Throws InputError if one of these is no uniform of the shader, or has the wrong number of components.
  void checkSettable(const UniformValues& values) const;
};

/// Needs a current context of `device`. Throws ShaderError with the errors of all passes, or
/// InputError for damaged media.
[[nodiscard]] std::shared_ptr<const CompiledShader> compileShader(const gl::Device& device, Shader shader,
                                                                  const CompileOptions& options = {});

}  // namespace mainimage
