#include "player/editor/live/live_literal.h"

#include "compat/glsl/editing/live_value.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage {

CodeRange codeRangeOf(const DocumentPart& part, TextRange range) {
  const TextBuffer& buffer = part.buffer;
  const int line = buffer.lineAt(range.begin);
  const TextRange whole = buffer.rangeOfLine(line);
  return {part.codeName, line + 1, std::string(buffer.textOf(whole)), range.begin - whole.begin,
          std::string(buffer.textOf(range))};
}

bool LiveLiteral::isTargetValid() const {
  return target_ && target_->documentNumber == workspace_.documentNumber() &&
         target_->version == workspace_.document()->version();
}

void LiveLiteral::aimAt(DocumentPart& part, const AdjustableLiteral& literal) {
  if (isAdjusting_) return;
  const std::shared_ptr<const CompiledShader> build = workspace_.currentBuild();
  const bool isSame = isTargetValid() && target_->part == &part && target_->literal.range == literal.range &&
                      target_->literal.count == literal.count &&
                      (!build || !target_->base || build == target_->base);
  if (!isSame)
    target_ = std::make_shared<Target>(
        Target{&part, {}, workspace_.documentNumber(), workspace_.document()->version()});
  target_->literal = literal;
  prepareVariant();
}

void LiveLiteral::prepareVariant() {
  const std::optional<std::string> expression = target_->literal.readFrom(kLiveUniform);
  if (target_->make || !expression) return;
  target_->base = workspace_.currentBuild();
  if (!target_->base) return;
  target_->make = [base = target_->base, range = codeRangeOf(*target_->part, target_->literal.range),
                   expression] { return withLiveValue(base->shader, range, *expression); };
}

void LiveLiteral::begin() {
  isAdjusting_ = isTargetValid();
  if (isAdjusting_) target_->part->buffer.endUndoStep();
}

void LiveLiteral::set(std::array<double, 4> values, double step) {
  if (!isAdjusting_ || !isTargetValid()) return end();
  AdjustableLiteral& literal = target_->literal;
  const std::string text = literal.spell(values, step);
  if (text == target_->part->buffer.textOf(literal.range)) return;
  target_->part->buffer.change(literal.range, text, EditKind::Adjusting);
  literal.range.end = literal.range.begin + text.size();
  target_->version = workspace_.document()->version();
  target_->values = UniformValue(values.begin(), values.end());
}

void LiveLiteral::end() {
  isAdjusting_ = false;
}

void LiveLiteral::update(PlaybackSession* session, VariantCompiler& compiler) {
  if (!isTargetValid()) {
    target_.reset();
    end();
  }
  if (isAdjusting_) prepareVariant();
  if (target_ && target_->make && !compiler.isBusy() && !std::exchange(target_->isStarted, true)) {
    compiler.start(target_->make, workspace_.rebuildOptions(),
                   [target = target_](std::shared_ptr<const CompiledShader> variant) {
                     target->hasFailed = !variant;
                     target->variant = std::move(variant);
                   });
  }
  if (session == nullptr) return;
  UniformValues uniforms = session->uniforms();
  // The last value of a drag stays on the screen until the text has been compiled.
  if (target_ && target_->variant && target_->values && !workspace_.currentBuild()) {
    if (&session->shader() != target_->variant.get()) session->rebuild(target_->variant);
    playing_ = target_->variant;
    uniforms[kLiveUniform] = *target_->values;
  } else if (&session->shader() != playing_.lock().get()) {
    uniforms.erase(kLiveUniform);
    if (target_) target_->values.reset();
  }
  if (uniforms != session->uniforms()) session->setUniforms(std::move(uniforms));
}

}  // namespace mainimage
