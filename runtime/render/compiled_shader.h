#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "compat/media/media_library.h"
#include "compat/model/shader.h"
#include "compat/os/disk_cache.h"
#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/texture.h"
#include "runtime/media/live_input.h"
#include "runtime/render/constant_tables.h"
#include "runtime/render/pass_plan.h"
#include "runtime/render/precompute_pass.h"

namespace mainimage {

struct CompiledShader;

struct CompileOptions {
  /// Compute applies only to passes that can run that way. See backend_choice.h.
  Stage stage = Stage::Fragment;
  MediaLibrary media;
  DiskCache cache;
  bool keepAlpha = false;         // By default the image is opaque, as on Shadertoy.
  bool keepUnreadPasses = false;  // This lets an inspector show buffers that nothing reads.
  bool keepFloatImage = false;    // This keeps the Image pass's values unclamped.
  bool allowsTiles = false;       // A Renderer may then be given a tile size.
  /// If this is set, fragment shaders are used unless computeMatchesFragment().
  bool probesCompute = false;
  bool movesTables = false;  // This takes long constant arrays out of the code.
  /// On llvmpipe, this rotates loops and precomputes uniform work. In rare cases the driver then unrolls or
  /// regroups other code and rounds it differently, so the caller must compare the pixels.
  bool optimizes = false;
  bool isTuned = false;  // The code is optimised, or the context has wide vectors. See TunedLoopCut.
  /// Renderer::takeLoopOverrun returns the results. On a GPU, every value except Guard is treated as None.
  LoopCheck loopCheck = LoopCheck::None;
  /// If set, this replaces translate(), to draw an instrumented or altered shader.
  std::function<TranslatedPass(const Shader&, const Pass&)> translator;
  /// The textures of this build of the same shader are reused, so that its files are not decoded again.
  std::shared_ptr<const CompiledShader> earlierBuild;
};

[[nodiscard]] bool isSamplerType(GLenum type);

struct BoundUniform {
  gl::ActiveUniform active;  // Its location is -1 if only the PrecomputePass reads it.
  std::string name;          // This is the name in the author's code.
  UniformBinding binding;
  gl::ActiveUniform inPrecomputePass;
};

struct CompiledPass {
  TranslatedPass translated;
  gl::FullscreenProgram program;
  std::vector<BoundUniform> uniforms;
  PassUsage use;
  /// The textures of image and volume files. One is null if its file is missing or the pass does not use it.
  std::array<std::shared_ptr<const gl::Texture>, kMaxChannels> files;
  int channelCount = kChannelCount;      // The pass neither binds nor samples a later channel.
  std::optional<ConstantTables> tables;  // Its texture takes the unit after the channels.
  std::optional<PrecomputePass> precomputePass;

  [[nodiscard]] bool uses(UniformSemantic semantic) const;
  /// Puts the program in use, with a value for each of `uniforms`. The channels must be bound already.
  void prepare(const gl::Canvas& canvas, std::span<const UniformValue> values) const;
};

/// A shader's programs and textures on the GPU. It is immutable and holds only objects that contexts can
/// share, so one thread may compile it (ending with glFinish) for another to draw.
struct CompiledShader {
  Shader shader;
  gl::Device device;
  std::vector<CompiledPass> passes;  // These correspond to shader.passes.
  PassPlan plan;
  bool keepsAlpha = false;
  bool isTuned = false;
  std::array<gl::TextureLayout, kTargetCount> targets;  // The renderer fills in the size, except Cube A's.
  Diagnostics warnings;  // A channel whose file is missing is unbound, with a warning here.
  MediaLibrary media;    // Audio and video files are looked up here.

  /// Returns the number of texture units that drawing uses.
  [[nodiscard]] int textureUnitCount() const;

  /// These return whether any pass in the plan reads a uniform with `semantic`, or samples a `kind` channel.
  [[nodiscard]] bool uses(UniformSemantic semantic) const;
  [[nodiscard]] bool uses(ChannelKind kind) const;

  /// Returns the live sources that the plan uses, or only those that its feedback passes use.
  [[nodiscard]] std::set<LiveSource> liveSources(bool onlyForFeedback = false) const;
  /// Returns the index of the Sound pass in `passes`, if there is one.
  [[nodiscard]] std::optional<std::size_t> soundPass() const;

  /// Throws InputError if a value is for an unknown uniform, or has the wrong number of components.
  void checkSettable(const UniformValues& values) const;
};

/// Needs a current context of `device`. Throws ShaderError with the errors of all passes, or
/// InputError for damaged media or a buffer that is too large.
[[nodiscard]] std::shared_ptr<const CompiledShader> compileShader(const gl::Device& device, Shader shader,
                                                                  const CompileOptions& options = {});

}  // namespace mainimage
