#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player/editor/document/workspace.h"
#include "player/editor/live/variant_compiler.h"
#include "player/session/playback_session.h"
#include "player/ui/texture_probe.h"

namespace mainimage {

/// The value of one expression in every pixel.
struct Preview {
  const DocumentPart* part = nullptr;
  std::shared_ptr<const TextRange> range;
  std::string label;
  std::string type;
  int components = 0;
  TextureProbe::ViewOptions view;
  bool isInvalid = false;  // The text is not an expression that the shader runs.

  std::weak_ptr<const CompiledShader> base;  // The preview was last compiled from this build.
  int target = kImageTarget;                 // The expression is in the pass that draws this.
  std::optional<Renderer> renderer;
  FrameInput input;
  bool hasImage = false;

  [[nodiscard]] const gl::Texture* image() { return hasImage ? &renderer->image() : nullptr; }
  void invalidate() {
    isInvalid = true;
    hasImage = false;
    renderer.reset();
  }
};

/// Draws the selected expression and the pinned ones. Each runs its pass once more into a texture of its own,
/// with the inputs of the shader's last frame, so the shader and its buffers go on undisturbed.
class Previews {
 public:
  static constexpr std::size_t kMaxPinned = 4;

  explicit Previews(Workspace& workspace) : workspace_(workspace) {}

  /// An empty range ends the preview of the selection.
  void select(DocumentPart& part, TextRange range);
  /// The oldest pin makes room if there are too many.
  void pinSelected();
  void unpin(const Preview& preview);
  /// Shows a pinned preview in place of the image, or the image again if it is shown already.
  void toggleShown(const std::shared_ptr<Preview>& pinned) {
    shownPin_ = shownPin_ == pinned ? nullptr : pinned;
  }
  /// Returns whether a pinned preview was shown.
  bool hidePinned() { return std::exchange(shownPin_, nullptr) != nullptr; }

  /// Returns the preview that takes the place of the image, or null.
  [[nodiscard]] Preview* shown() const;
  [[nodiscard]] const std::vector<std::shared_ptr<Preview>>& pinned() const { return pinned_; }
  [[nodiscard]] bool isEmpty() const { return pinned_.empty() && shown() == nullptr; }

  /// Starts compiling a preview that is out of date.
  void update(VariantCompiler& compiler);
  /// Draws until `deadline`. Returns whether an image has changed.
  bool advance(PlaybackSession& session, Renderer::TimePoint deadline);
  [[nodiscard]] bool isInFrame() const;

 private:
  [[nodiscard]] std::vector<std::shared_ptr<Preview>> all() const;
  void compile(const std::shared_ptr<Preview>& preview, const std::shared_ptr<const CompiledShader>& build,
               VariantCompiler& compiler);

  Workspace& workspace_;
  int documentNumber_ = 0;
  std::shared_ptr<Preview> selected_;
  std::shared_ptr<Preview> shownPin_;
  std::vector<std::shared_ptr<Preview>> pinned_;
};

}  // namespace mainimage
