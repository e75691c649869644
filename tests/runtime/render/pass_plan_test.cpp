#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "runtime/render/backend_choice.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

/// A pass that sums its sources and a term, as the GPU runs it and as plain numbers.
struct SumPass {
  int target = 0;
  std::vector<int> sources;
  bool addsFrame = false;
  bool discardsAtTimes = false;

  [[nodiscard]] Pass toPass() const {
    std::string body = discardsAtTimes ? "if (iFrame % 3 == 1) discard;" : "";
    body += addsFrame ? "float sum = float(iFrame);" : "float sum = 1.;";
    Channels channels;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      channels[i] = bufferChannel(static_cast<char>('A' + sources[i]));
      body += fmt::format("sum += texture(iChannel{}, p).r;", i);
    }
    body += "o.r = float(int(sum) % 251)";
    return target == kImageTarget ? imagePass(body + " / 255.;", channels)
                                  : bufferPass(static_cast<char>('A' + target), body + ";", channels);
  }
};

std::vector<SumPass> randomPasses(std::mt19937& random) {
  std::vector<int> targets = {0, 1, 2, 3};
  std::ranges::shuffle(targets, random);
  targets.push_back(kImageTarget);
  std::vector<SumPass> passes;
  for (const int target : targets) {
    passes.push_back({target, std::vector<int>(random() % 3), random() % 2 == 0, random() % 5 == 0});
    if (target == kImageTarget) passes.back().sources.resize(2);
    for (int& source : passes.back().sources) source = static_cast<int>(random() % kBufferCount);
  }
  return passes;
}

TEST(PassPlan, SkippingNeverChangesTheImageOfRandomPasses) {
  const gl::HeadlessContext context;
  std::mt19937 random(5);
  for (int round = 0; round < 25; ++round) {
    const std::vector<SumPass> passes = randomPasses(random);
    Shader shader;
    for (const SumPass& pass : passes) shader.passes.push_back(pass.toPass());
    Renderer renderer(compileShader(context.device(), shader), {1, 1});

    // Shadertoy runs every pass in every frame, with two textures for each buffer.
    std::array<int, kTargetCount> front{};
    std::array<int, kTargetCount> back{};
    for (int frame = 0; frame < 14; ++frame) {
      for (const SumPass& pass : passes) {
        int sum = pass.addsFrame ? frame : 1;
        for (const int source : pass.sources) sum += front[source];
        if (pass.target != kImageTarget) std::swap(front[pass.target], back[pass.target]);
        if (!pass.discardsAtTimes || frame % 3 != 1) front[pass.target] = sum % 251;
      }
      const bool isSeen = random() % 2 == 0;
      renderer.draw({.frame = frame}, isSeen ? Passes::All : Passes::OnlyFeedback);
      if (!isSeen) continue;
      ASSERT_EQ(pixelOf(imageOf(renderer))[0], front[kImageTarget])
          << "round " << round << ", frame " << frame;
    }
  }
}

TEST(BackendChoice, AutoRemembersItsAnswer) {
  const gl::HeadlessContext context;
  gl::Device device = context.device();
  device.isSoftware = false;  // Only a GPU is timed.
  const TempFolder folder;
  const DiskCache cache(folder.path());
  const std::string key = "backend " + device.identity;
  const Stage measured = chooseStage(Backend::Auto, device, cache);
  EXPECT_EQ(cache.find(key), measured == Stage::Compute ? "compute" : "fragment");
  cache.store(key, "compute");
  EXPECT_EQ(chooseStage(Backend::Auto, device, cache), Stage::Compute);
  EXPECT_EQ(chooseStage(Backend::Fragment, device, cache), Stage::Fragment);
}

TEST(BackendChoice, TheProbeKeepsComputeOnlyIfItMatchesFragment) {
  const gl::HeadlessContext context;
  const TempFolder folder;
  const CompileOptions options = {
      .stage = Stage::Compute, .cache = DiskCache(folder.path()), .probesCompute = true};
  const auto stageOf = [&](const std::string& body) {
    return compileShader(context.device(), snippetOf(mainImageOf(body)), options)->passes[0].program.stage();
  };
  EXPECT_EQ(stageOf("o.rg = fract(p * iTime);"), Stage::Compute);

  const std::vector<std::uint8_t> gray(16, 100);
  std::vector<std::uint8_t> other = gray;
  other[1] = 103;
  other[6] = 96;
  EXPECT_EQ(shareOfVisibleDifferences(gray, other), .25);
}

}  // namespace
}  // namespace mainimage::test
