#pragma once

#include <array>
#include <memory>
#include <optional>

#include "compat/glsl/editing/code_range.h"
#include "player/editor/document/workspace.h"
#include "player/editor/live/variant_compiler.h"
#include "player/editor/text/literals.h"
#include "player/session/playback_session.h"

namespace mainimage {

/// Changes one number or colour in the code, and the image with it. As soon as the pointer is over a literal,
/// a variant of the shader is compiled that reads it from a uniform, so dragging it needs no compile. Only
/// that variant has the uniform, and it plays only during the drag, so the image is otherwise exactly the
/// author's.
class LiveLiteral {
 public:
  explicit LiveLiteral(Workspace& workspace) : workspace_(workspace) {}

  /// Names the literal that the user may be about to change. It does nothing during an adjustment.
  void aimAt(DocumentPart& part, const AdjustableLiteral& literal);
  /// Starts to adjust the literal that was last aimed at.
  void begin();
  /// Writes the values into the text. They are rounded to `step`.
  void set(std::array<double, 4> values, double step);
  void end();

  /// Returns null unless an adjustment is going on. The values are those at its start.
  [[nodiscard]] const AdjustableLiteral* adjusted() const {
    return isAdjusting_ ? &target_->literal : nullptr;
  }
  /// Whether the image follows the adjustment without compiling the text.
  [[nodiscard]] bool isLive() const { return isAdjusting_ && target_->make && !target_->hasFailed; }

  /// Call this before each frame.
  void update(PlaybackSession* session, VariantCompiler& compiler);

 private:
  struct Target {
    DocumentPart* part = nullptr;
    AdjustableLiteral literal;
    int documentNumber = 0;
    int version = 0;  // The literal's range holds for this version of the document.
    std::shared_ptr<const CompiledShader> base;
    std::function<Shader()> make;
    bool isStarted = false;
    bool hasFailed = false;
    std::shared_ptr<const CompiledShader> variant;
    std::optional<UniformValue> values;
  };

  [[nodiscard]] bool isTargetValid() const;
  void prepareVariant();

  Workspace& workspace_;
  std::shared_ptr<Target> target_;
  bool isAdjusting_ = false;
  std::weak_ptr<const CompiledShader> playing_;
};

/// Describes a range of a part's text for the compiler.
[[nodiscard]] CodeRange codeRangeOf(const DocumentPart& part, TextRange range);

}  // namespace mainimage
