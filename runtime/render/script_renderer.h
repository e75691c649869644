#pragma once

#include <map>
#include <memory>
#include <optional>

#include "runtime/render/renderer.h"
#include "runtime/render/script_layers.h"

namespace mainimage {

/// Draws the frames of a shader that has a script, for the Renderer that each call names. The script runs
/// once a frame, shown or not, but the drawing of a frame that is not shown is dropped if the next hides it.
class ScriptRenderer {
 public:
  /// Throws ShaderError when the script fails. After that it draws nothing more.
  FrameState drawUntil(Renderer& renderer, Renderer::TimePoint deadline, const FrameInput& input,
                       Passes passes);

  /// A script cannot take a frame back, so the next call finishes that frame first.
  void cancelFrame() { isResuming_ = false; }
  [[nodiscard]] double progress() const;

  /// Call this when the passes or the media have been replaced, but the script has not.
  void forgetShader();

 private:
  struct Frame {
    ScriptFrame script;
    FrameInput input;
  };

  /// Runs the script, and queues the calls that have to be drawn.
  void advance(Renderer& renderer, const FrameInput& input);
  /// A comparison skips frames. The script still sees them, so that its counters keep up with the frame
  /// number. Feedback through layers cannot keep up without drawing, and so stands still like that of
  /// buffers.
  void runSkippedFrames(Renderer& renderer, const FrameInput& next);
  /// Queues the last frame again, at another time if the script's state does not stand in the way.
  void repeat(Renderer& renderer, const FrameInput& input);
  /// Queues `frame`, after drawing or dropping the one before.
  void enqueue(Renderer& renderer, Frame frame);
  /// Whether drawing the frame would change nothing.
  [[nodiscard]] bool isShown(const Renderer& renderer, const Frame& frame) const;

  /// Returns whether the queued frame has been drawn in full.
  bool drawQueued(Renderer& renderer, Renderer::TimePoint deadline);
  bool drawCall(Renderer& renderer, const DrawCall& call, const FrameInput& input,
                Renderer::TimePoint deadline);
  const gl::Texture& textureOf(Renderer& renderer, const ScriptTexture& texture, int target,
                               const FrameInput& input);
  void usePlainProgram(const gl::Device& device, const DrawCall& call, bool premultiplies);

  std::unique_ptr<ScriptRun> run_;
  std::unique_ptr<ScriptRun> spareRun_;  // It computes the times between frames, so that `run_` need not.
  bool hasFailed_ = false;
  std::optional<Frame> last_;    // This is the newest frame of `run_`.
  std::optional<Frame> queued_;  // Its calls before `nextCall_` have been drawn.
  std::size_t nextCall_ = 0;
  bool isInterrupted_ = false;  // The queued frame has been drawn in part.
  bool isResuming_ = false;     // The caller has not cancelled it.
  std::optional<Frame> drawn_;
  std::optional<Size> presentedSize_;  // It is empty while the image lacks something that the canvas has.
  ScriptLayers layers_;
  std::map<std::size_t, SlicePlanner> planners_;
  std::map<int, gl::Texture> premultiplied_;  // The key is the channel of an image file.
  std::optional<gl::FullscreenProgram> plainProgram_;
};

}  // namespace mainimage
