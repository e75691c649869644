#include "player/editor/live/previews.h"

#include <algorithm>

#include "compat/base/text.h"
#include "compat/glsl/editing/preview.h"
#include "player/editor/live/live_literal.h"
#include "player/editor/text/text_commands.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxPreviewBytes = 2000;

/// Leaves out the spaces and a semicolon at the ends, which a selection by hand often has.
TextRange trimmed(const TextBuffer& buffer, TextRange range) {
  std::string_view text = trim(buffer.textOf(range));
  if (text.ends_with(';')) text = trim(text.substr(0, text.size() - 1));
  const std::size_t begin = text.empty() ? range.begin : text.data() - buffer.text().data();
  return {begin, begin + text.size()};
}

/// The pass becomes the only one. A script needs all its passes, so its preview draws the whole sketch.
Shader shaderOfPreview(Shader shader, std::size_t pass) {
  if (shader.script) return shader;
  Pass only = shader.passes.at(pass);
  only.kind = PassKind::Image;
  only.target = {};
  shader.passes = {std::move(only)};
  return shader;
}

}  // namespace

void Previews::select(DocumentPart& part, TextRange range) {
  range = trimmed(part.buffer, range);
  // A number is selected to be replaced, and would only show one colour.
  const bool isNumber = !range.empty() && wordAt(part.buffer, range.begin + 1) == range &&
                        findNumberAt(part.buffer, range.begin + 1);
  if (range.empty() || isNumber || range.size() > kMaxPreviewBytes) return selected_.reset();
  if (selected_ && selected_->part == &part && *selected_->range == range) return;
  // The last image stays until the next is ready, so that the shader's own does not flash up in between.
  if (!selected_ || std::ranges::count(pinned_, selected_) > 0) selected_ = std::make_shared<Preview>();
  selected_->part = &part;
  selected_->range = part.buffer.track(range);
  selected_->base.reset();
  if (!selected_->hasImage) selected_->label = part.buffer.textOf(range);
}

void Previews::pinSelected() {
  if (!selected_ || selected_->isInvalid || std::ranges::count(pinned_, selected_) > 0) return;
  if (pinned_.size() == kMaxPinned) unpin(*pinned_.front());
  pinned_.push_back(selected_);
}

void Previews::unpin(const Preview& preview) {
  if (shownPin_.get() == &preview) shownPin_.reset();
  pinned_.erase(std::ranges::find(pinned_, &preview, &std::shared_ptr<Preview>::get));
}

Preview* Previews::shown() const {
  for (Preview* preview : {selected_.get(), shownPin_.get()}) {
    if (preview != nullptr && preview->image() != nullptr) return preview;
  }
  return nullptr;
}

std::vector<std::shared_ptr<Preview>> Previews::all() const {
  std::vector<std::shared_ptr<Preview>> previews = pinned_;
  if (selected_ && std::ranges::count(pinned_, selected_) == 0) previews.insert(previews.begin(), selected_);
  return previews;
}

void Previews::update(VariantCompiler& compiler) {
  if (std::exchange(documentNumber_, workspace_.documentNumber()) != workspace_.documentNumber()) {
    selected_ = shownPin_ = nullptr;
    pinned_.clear();
  }
  const std::shared_ptr<const CompiledShader> build = workspace_.currentBuild();
  for (const std::shared_ptr<Preview>& preview : all()) {
    if (build && !compiler.isBusy() && preview->base.lock() != build) compile(preview, build, compiler);
  }
}

void Previews::compile(const std::shared_ptr<Preview>& preview,
                       const std::shared_ptr<const CompiledShader>& build, VariantCompiler& compiler) {
  preview->base = build;
  const CodeRange range = codeRangeOf(*preview->part, *preview->range);
  const auto found = std::make_shared<PreviewPass>();
  CompileOptions options = workspace_.rebuildOptions();
  const LoopCheck loopCheck = options.loopCheck;
  options.keepAlpha = options.keepFloatImage = true;
  options.translator = [found, loopCheck](const Shader& shader, const Pass& pass) {
    const bool isPreviewed = !shader.script || &pass == &shader.passes[found->pass];
    return isPreviewed ? found->translated : translate(shader, pass, {.loopCheck = loopCheck});
  };
  const auto make = [found, build, range, loopCheck] {
    *found = translatePreview(build->shader, range, loopCheck).value();
    return shaderOfPreview(build->shader, found->pass);
  };
  compiler.start(make, options,
                 [preview, found, build, label = range.text](std::shared_ptr<const CompiledShader> compiled) {
                   if (!compiled) return preview->invalidate();
                   preview->isInvalid = false;
                   preview->label = label;
                   preview->type = found->type;
                   preview->components = found->components;
                   preview->target =
                       build->shader.script ? kImageTarget : *targetOf(build->shader.passes[found->pass]);
                   if (preview->renderer) return preview->renderer->replace(std::move(compiled));
                   preview->renderer.emplace(std::move(compiled), Size{1, 1}, Slicing::Fine);
                 });
}

bool Previews::advance(PlaybackSession& session, Renderer::TimePoint deadline) {
  bool hasChanged = false;
  for (const std::shared_ptr<Preview>& preview : all()) {
    if (!preview->renderer) continue;
    Renderer& renderer = *preview->renderer;
    renderer.readBuffersOf(session.renderer());
    if (!renderer.isInFrame()) {
      const bool isNewFrame = preview->input.frame != session.lastFrame().input.frame || !preview->hasImage;
      if ((session.drawingSince() && preview->hasImage) || (renderer.shader().shader.script && !isNewFrame))
        continue;
      preview->input = session.lastFrame().input;
      const Size size = preview->target == kImageTarget
                            ? session.renderer().size()
                            : session.renderer().contentsOf(preview->target).size();
      if (renderer.size() != size) renderer.resize(size);
    }
    try {
      if (renderer.drawUntil(deadline, preview->input) != FrameState::Finished) continue;
      preview->hasImage = true;
    } catch (const Error&) {
      preview->invalidate();  // The script has failed, which the shader's own run reports.
    }
    hasChanged = true;
  }
  return hasChanged;
}

bool Previews::isInFrame() const {
  return std::ranges::any_of(all(), [](const std::shared_ptr<Preview>& each) {
    return each->renderer && each->renderer->isInFrame();
  });
}

}  // namespace mainimage
