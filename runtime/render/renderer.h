#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "runtime/gl/canvas.h"
#include "runtime/input/recording.h"
#include "runtime/render/compiled_shader.h"
#include "runtime/render/input_textures.h"
#include "runtime/render/loop_monitor.h"
#include "runtime/render/render_target.h"
#include "runtime/render/slice_planner.h"
#include "runtime/render/storage_buffers.h"
#include "runtime/render/uniform_values.h"

namespace mainimage {

/// Selects the passes that Renderer::draw runs.
enum class Passes {
  All,
  OnlyFeedback,   // These are enough for a frame that is not shown.
  OnlyStateless,  // These draw the same frame again at another time, as motion blur does.
  OnlyImage,      // This draws another tile of the same frame.
};

/// Places the pixels that the Image pass draws within the whole image.
struct Tile {
  int left = 0;
  int bottom = 0;
  int spacing = 1;  // Only one pixel in this many is drawn along each side.

  bool operator==(const Tile&) const = default;
};

enum class FrameState {
  Unchanged,  // No pass had to run.
  Unfinished,
  Finished,
};

/// Returns the value that the input gives the uniform by name, or else that of its binding.
[[nodiscard]] UniformValue valueOf(const BoundUniform& uniform, const FrameInput& input,
                                   const PassInfo& pass);

class ScriptRenderer;

/// Repeats a script's draw call with another program of the same pass, into a texture that it clears first.
using Redraw = std::function<void(const CompiledPass& other, const gl::Texture& target)>;
using ScriptCallObserver = std::function<void(std::size_t pass, const Redraw&)>;

/// Draws a compiled shader into a texture, frame by frame. The caller supplies the time and displays the
/// result. Use it on one thread, with the GL context that was current when it was created.
class Renderer {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// Throws InputError if the driver cannot draw at that size. By default, slicing is coarse on a GPU, and
  /// off on a software renderer, which has no watchdog timeout. With `tileSize`, image() holds only that many
  /// pixels, so `size` may exceed the driver's limit unless a buffer has it too.
  Renderer(std::shared_ptr<const CompiledShader> shader, Size size, std::optional<Slicing> slicing = {},
           std::optional<Size> tileSize = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// A pass whose inputs have not changed is skipped. Returns whether any pass ran. Throws InputError if a
  /// buffer's size cannot be computed or is too large, and ShaderError if the shader's script fails.
  bool draw(const FrameInput& input, Passes passes = Passes::All) {
    return drawUntil(TimePoint::max(), input, passes) == FrameState::Finished;
  }

  /// Draws at least one slice, and starts no other after `deadline`. While the frame is unfinished, call it
  /// again with the same input and passes. Other drawing may happen in between.
  FrameState drawUntil(TimePoint deadline, const FrameInput& input, Passes passes = Passes::All);
  /// Drops an unfinished frame, as resize(), rewind() and replace() do too. With Slicing::Fine, the buffers
  /// return to their state before that frame.
  void cancelFrame();
  [[nodiscard]] bool isInFrame() const { return nextStep_.has_value(); }
  /// Returns how much of an unfinished frame is done, from 0 to 1. Every pass counts the same.
  [[nodiscard]] double progress() const;

  /// Draws one step of the plan, for a caller that gives each pass a different input. With `corner`, only a
  /// region of that size at the bottom left is drawn.
  bool drawPass(const Step& step, const FrameInput& input, std::optional<Size> corner = {}) {
    fitBuffers(input);
    return drawPassUntil(TimePoint::max(), step, input, corner) == FrameState::Finished;
  }

  /// As on Shadertoy, buffers keep their bottom left corner, unscaled.
  void resize(Size size);
  /// Chooses the tile to draw next, and returns whether it is another one.
  bool moveTile(Tile tile);
  /// Clears the buffers. Resetting the time is up to the caller.
  void rewind();
  /// Rewinds and resizes as was recorded. Call this before drawing the frame's input.
  void prepareFor(const RecordedFrame& frame);
  /// Switches to another compiled shader, and keeps the buffers' contents.
  void replace(std::shared_ptr<const CompiledShader> shader);
  /// Binds `texture`, or nothing if it is null, to channel `index` of every pass that leaves it unbound. Each
  /// call marks the texture as changed, so the passes that read it are redrawn.
  void setExternalTexture(int index, const gl::Texture* texture) {
    externalTextures_.at(index) = {texture, externalTextures_[index].version + 1};
  }

  /// Makes the passes read the buffers of `other`, which must still exist whenever this one draws.
  void readBuffersOf(Renderer& other) { bufferOwner_ = &other; }

  /// Returns RGBA8, with the bottom row first. The texture is valid until the next call that is not const.
  [[nodiscard]] const gl::Texture& image() { return contentsOf(kImageTarget); }
  [[nodiscard]] const gl::Texture& contentsOf(int target) { return targets_.at(target).front(canvas_); }
  /// Returns what that pass reads from its channel `index`.
  TextureState textureOf(const Step& step, int index, const FrameInput& input);
  [[nodiscard]] PassInfo infoOf(const Step& step, const FrameInput& input) const;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const CompiledShader& shader() const { return *shader_; }
  [[nodiscard]] const std::shared_ptr<const CompiledShader>& sharedShader() const { return shader_; }
  [[nodiscard]] gl::Canvas& canvas() { return canvas_; }

  /// See LoopMonitor::take. A pass that has stopped draws again after rewind(), resize() or replace().
  [[nodiscard]] std::optional<LoopOverrun> takeLoopOverrun() { return loops_.take(*shader_); }
  void setLoopMode(LoopMonitor::Mode mode) { loops_.mode = mode; }

  /// `observer` is called after each pass has been submitted to the driver, for example to time it.
  void observePasses(std::function<void(const Step&)> observer) { observer_ = std::move(observer); }
  /// `observer` is called after each time that a script has drawn a pass.
  void observeScriptCalls(ScriptCallObserver observer) { callObserver_ = std::move(observer); }

 private:
  friend class ScriptRenderer;

  /// Everything that a pass's result depends on.
  struct PassInputs {
    std::vector<UniformValue> uniforms;
    std::array<std::uint64_t, kMaxChannels> versions{};

    bool operator==(const PassInputs&) const = default;
  };

  FrameState drawScriptUntil(TimePoint deadline, const FrameInput& input, Passes passes);
  FrameState drawPassUntil(TimePoint deadline, const Step& step, const FrameInput& input,
                           std::optional<Size> corner);
  void drawSlice(const CompiledPass& pass, const gl::Texture& destination,
                 const std::vector<gl::Tiles>& slice, std::optional<Size> corner);
  /// Lets the buffers share one back texture, which saves nearly half of their memory.
  void takeSpareTexture(const Step& step);
  void shapeTargets();
  /// Resizes the buffers that have a size of their own, which may depend on uniforms.
  void fitBuffers(const FrameInput& input);
  [[nodiscard]] const gl::Texture* externalTextureOf(const Channel& channel, int index) const;

  std::shared_ptr<const CompiledShader> shader_;
  Size size_;
  std::optional<Size> tileSize_;
  Tile tile_;
  Slicing slicing_;
  gl::Canvas canvas_;
  InputTextures inputTextures_;
  LoopMonitor loops_;
  std::optional<StorageBuffers> storage_;  // It is created when a pass first needs it.
  std::array<TextureState, kChannelCount> externalTextures_;
  std::array<RenderTarget, kTargetCount> targets_;
  std::array<std::optional<PassInputs>, kTargetCount> lastPassInputs_;
  std::array<SlicePlanner, kTargetCount> planners_;
  std::optional<std::size_t> nextStep_;  // This is set while a frame is unfinished.
  TargetSet drawnInFrame_;
  Renderer* bufferOwner_ = nullptr;
  std::unique_ptr<ScriptRenderer> script_;  // It exists from the first frame of a shader with a script.
  std::function<void(const Step&)> observer_;
  ScriptCallObserver callObserver_;
};

}  // namespace mainimage
