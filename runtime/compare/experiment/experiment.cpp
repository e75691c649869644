#include "runtime/compare/experiment/experiment.h"

#include <algorithm>
#include <cmath>

namespace mainimage::compare {
namespace {

constexpr double kSampledQuads = 375;
constexpr int kQuadSide = 2;
constexpr std::size_t kMaxRenderers = 8;

/// Returns an image of `size` whose pixel (x, y) is `from`'s pixel (place(x), place(y)).
Image gatherPixels(const Image& from, Size size, const std::function<int(int)>& place) {
  Image image{size};
  image.texels.reserve(4 * size.area());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto pixel =
          from.texels.begin() + 4 * (static_cast<std::ptrdiff_t>(place(y)) * from.size.width + place(x));
      image.texels.insert(image.texels.end(), pixel, pixel + 4);
    }
  }
  return image;
}

}  // namespace

Experiment::Experiment(const Scenario& scenario, const Side& side)
    : device_(side.compiled->device), shader_(side.compiled->shader), options_(side.options) {
  switchTo(scenario);
  std::erase_if(shader_.passes, [](const Pass& pass) { return !targetOf(pass); });
  std::map<int, TranslatedPass> translations;
  for (const Pass& pass : shader_.passes) {
    const int target = targetOf(pass).value();
    InstrumentedPass instrumented = instrument(shader_, pass);
    translations[target] = std::move(instrumented.translated);
    sites_[target] = std::move(instrumented.sites);
    hashFactors_.merge(instrumented.hashFactors);
  }
  options_.translator = [translations](const Shader&, const Pass& pass) {
    return translations.at(targetOf(pass).value());
  };
  rendererFor({});
}

void Experiment::switchTo(const Scenario& scenario) {
  scenario_ = &scenario;
  stride_ = static_cast<int>(std::sqrt(static_cast<double>(scenario.size.area()) / kSampledQuads));
  for (auto& entry : renderers_) entry.second.resize(scenario.size);
}

void Experiment::run(const Combination& combination, const std::set<std::size_t>& indices, Sampling sampling,
                     const FrameCallback& onFrame) {
  MistakesByTarget mistakes;
  for (const Pass& pass : shader_.passes) {
    const int target = targetOf(pass).value();
    mistakes[target].target = target;
    for (const Hypothesis& hypothesis : combination) {
      if (hypothesis.passes[target]) hypothesis.apply(mistakes[target]);
    }
  }
  Renderer& renderer = rendererFor(mistakes);
  const PassPlan& plan = renderer.shader().plan;
  if (plan.hasFeedback()) resetRenderer(renderer);
  for (std::size_t index = 0; !indices.empty() && index <= *indices.rbegin(); ++index) {
    const bool isShown = indices.contains(index);
    for (const Step& step : plan.steps) {
      if (isShown || step.hasFeedback)
        draw(renderer, step, scenario_->frames[index].input, mistakes[step.target], sampling);
    }
    if (!isShown) continue;
    Image image = readImage(renderer);
    if (sampling == Sampling::Sparse) image = gatherPixels(image, sampleSize(), std::identity());
    if (!onFrame(index, std::move(image))) return;
  }
}

FrameSet Experiment::render(const Combination& combination, const std::set<std::size_t>& indices) {
  FrameSet images;
  run(combination, indices, Sampling::Whole, [&](std::size_t index, Image image) {
    images[index] = std::move(image);
    return true;
  });
  return images;
}

bool Experiment::canSample() const {
  const bool isLargeEnough = stride_ > kQuadSide && sampleSize().area() > 0;
  return isLargeEnough && !shader().plan.steps.back().hasFeedback;
}

Image Experiment::sampleOf(const Image& whole) const {
  return gatherPixels(whole, sampleSize(),
                      [&](int place) { return place / kQuadSide * stride_ + place % kQuadSide; });
}

const std::vector<Location>& Experiment::sitesOf(int target, Construct construct) const {
  return sites_.at(target)[static_cast<std::size_t>(construct)];
}

bool Experiment::has(Construct construct) const {
  return std::ranges::any_of(shader().plan.steps,
                             [&](const Step& step) { return !sitesOf(step.target, construct).empty(); });
}

Renderer& Experiment::rendererFor(const MistakesByTarget& mistakes) {
  ChannelChanges changes;
  for (int target = 0; target < kTargetCount; ++target) {
    for (const auto& [index, channel] : mistakes[target].channels) changes[{target, index}] = channel;
  }
  if (const auto known = renderers_.find(changes); known != renderers_.end()) return known->second;
  if (renderers_.size() == kMaxRenderers) renderers_.erase(std::next(renderers_.begin()), renderers_.end());
  Shader changed = shader_;
  for (Pass& pass : changed.passes) {
    for (const auto& [index, channel] : mistakes[targetOf(pass).value()].channels)
      pass.channels.at(index) = channel;
  }
  return renderers_
      .try_emplace(changes, compileShader(device_, std::move(changed), options_), scenario_->size)
      .first->second;
}

void Experiment::draw(Renderer& renderer, const Step& step, FrameInput input, const Mistakes& mistakes,
                      Sampling sampling) const {
  for (const auto& change : mistakes.inputChanges) change(input);
  for (const auto& [name, binding] : mistakes.bindings)
    input.uniforms[name] = valueOf(binding, input, {scenario_->size});
  const bool isSparse = sampling == Sampling::Sparse && step.target == kImageTarget;
  setSwitches(input.uniforms, mistakes, isSparse ? stride_ : kQuadSide);
  renderer.drawPass(step, input, isSparse ? std::optional(sampleSize()) : std::nullopt);
}

Size Experiment::sampleSize() const {
  return {scenario_->size.width / stride_ * kQuadSide, scenario_->size.height / stride_ * kQuadSide};
}

std::set<std::size_t> indicesOf(const FrameSet& images) {
  std::set<std::size_t> indices;
  for (const auto& entry : images) indices.insert(entry.first);
  return indices;
}

}  // namespace mainimage::compare
