#pragma once

#include <functional>
#include <map>
#include <set>

#include "runtime/compare/experiment/instrument.h"
#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

/// Every pixel, or about one and a half thousand that are spread over the picture.
enum class Sampling { Whole, Sparse };

/// Draws a shader through a trial, with whatever mistakes are asked for.
class Experiment {
 public:
  /// Returns whether to go on.
  using Viewer = std::function<bool(std::size_t moment, Image picture)>;

  /// `scenario` must outlive it. Throws ShaderError.
  Experiment(const Scenario& scenario, const Side& side);

  /// Shows `viewer` those moments, in order. Sparse needs canSample().
  void run(const Theory& theory, const std::set<std::size_t>& moments, Sampling sampling,
           const Viewer& viewer);
  [[nodiscard]] FrameSet film(const Theory& theory, const std::set<std::size_t>& moments);

  [[nodiscard]] bool canSample() const;
  /// What a sparse run would have drawn of that picture.
  [[nodiscard]] Image sampleOf(const Image& whole) const;

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const CompiledShader& shader() const { return renderers_.at({}).shader(); }
  [[nodiscard]] const std::vector<Location>& sitesOf(int target, Construct construct) const;
  [[nodiscard]] bool has(Construct construct) const;

  /// The large factors of its sine hashes.
  [[nodiscard]] const std::set<float>& hashFactors() const { return hashFactors_; }

 private:
  using MistakesByTarget = std::array<Mistakes, kTargetCount>;
  using ChannelChanges = std::map<std::pair<int, int>, Channel>;  // By target and channel.

  Renderer& rendererFor(const MistakesByTarget& mistakes);
  void draw(Renderer& renderer, const Step& step, FrameInput input, const Mistakes& mistakes,
            Sampling sampling) const;
  [[nodiscard]] Size sampleSize() const;

  const Scenario& scenario_;
  gl::Device device_;
  Shader shader_;
  CompileOptions options_;
  int stride_;
  std::array<Sites, kTargetCount> sites_;
  std::set<float> hashFactors_;
  std::map<ChannelChanges, Renderer> renderers_;
};

[[nodiscard]] std::set<std::size_t> momentsOf(const FrameSet& film);

}  // namespace mainimage::compare
