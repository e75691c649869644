#include "player/editor/live/variant_compiler.h"

namespace mainimage {

void VariantCompiler::start(std::function<Shader()> make, const CompileOptions& options, Done done) {
  if (!context_) context_.emplace(window_.shareContext());
  done_ = std::move(done);
  const Selection selection{.open = [make = std::move(make)] { return collectionOf(make()); }};
  loader_.start(*context_,
                std::bind_front(loadSelection, selection, window_.device(), options, LiveOverrides()));
}

bool VariantCompiler::poll() {
  const std::optional<LoadResult> result = loader_.poll();
  if (result && result->shader) lastDrawn_ = result->shader;
  if (result) std::exchange(done_, nullptr)(result->shader);
  return result.has_value();
}

}  // namespace mainimage
