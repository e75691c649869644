#pragma once

#include <functional>
#include <map>
#include <set>

#include "runtime/compare/experiment/instrument.h"
#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

/// Whole draws every pixel. Sparse draws about 1,500 pixels, spread over the image.
enum class Sampling { Whole, Sparse };

/// Renders a scenario's frames with a shader into which deliberate mistakes are injected.
class Experiment {
 public:
  /// The callback returns false to stop the run.
  using FrameCallback = std::function<bool(std::size_t index, Image image)>;

  /// `scenario` must outlive the experiment. Throws ShaderError.
  Experiment(const Scenario& scenario, const Side& side);

  /// Continues with another scenario, which saves compiling again.
  void switchTo(const Scenario& scenario);

  /// Passes the frames with these indices to `onFrame`, in order. Sparse sampling requires canSample().
  void run(const Combination& combination, const std::set<std::size_t>& indices, Sampling sampling,
           const FrameCallback& onFrame);
  [[nodiscard]] FrameSet render(const Combination& combination, const std::set<std::size_t>& indices);

  [[nodiscard]] bool canSample() const;
  /// Extracts from a whole image the pixels that a sparse run draws.
  [[nodiscard]] Image sampleOf(const Image& whole) const;

  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  [[nodiscard]] const CompiledShader& shader() const { return renderers_.at({}).shader(); }
  [[nodiscard]] const std::vector<Location>& sitesOf(int target, Construct construct) const;
  [[nodiscard]] bool has(Construct construct) const;

  /// Returns the large factors of the shader's hashes, such as 43758.5 in fract(sin(x) * 43758.5).
  [[nodiscard]] const std::set<float>& hashFactors() const { return hashFactors_; }

 private:
  using MistakesByTarget = std::array<Mistakes, kTargetCount>;
  using ChannelChanges =
      std::map<std::pair<int, int>, Channel>;  // The key is the render target and the channel index.

  Renderer& rendererFor(const MistakesByTarget& mistakes);
  void draw(Renderer& renderer, const Step& step, FrameInput input, const Mistakes& mistakes,
            Sampling sampling) const;
  [[nodiscard]] Size sampleSize() const;

  const Scenario* scenario_ = nullptr;
  gl::Device device_;
  Shader shader_;
  CompileOptions options_;
  int stride_ = 0;
  std::array<Sites, kTargetCount> sites_;
  std::set<float> hashFactors_;
  std::map<ChannelChanges, Renderer> renderers_;
};

[[nodiscard]] std::set<std::size_t> indicesOf(const FrameSet& images);

}  // namespace mainimage::compare
