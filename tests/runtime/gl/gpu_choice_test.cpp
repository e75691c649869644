#include "runtime/gl/gpu_choice.h"

#include <gmock/gmock.h>

#include "compat/base/diagnostic.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using gl::GpuKind;
using testing::ElementsAre;
using testing::HasSubstr;

/// A machine with two NVIDIA cards, an integrated GPU and Mesa's software renderer.
class GpuChoice : public testing::Test {
 protected:
  gl::Gpu gpu(GpuKind kind, const std::string& name, const std::string& uuid = "") {
    return {kind, !uuid.empty(), uuid, [this, name] { return ++slowQueries, name; },
            [this, uuid] { return ++slowQueries, uuid == firstCudaDevice; }};
  }

  std::vector<std::size_t> choose(const gl::GpuRequest& request) { return gl::chooseGpus(gpus, request); }

  std::string errorOf(const gl::GpuRequest& request) {
    try {
      choose(request);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  int slowQueries = 0;
  std::string firstCudaDevice;
  std::vector<gl::Gpu> gpus = {gpu(GpuKind::Discrete, "NVIDIA H100", "GPU-aa11"),
                               gpu(GpuKind::Discrete, "NVIDIA GeForce RTX 4090", "GPU-bb22"),
                               gpu(GpuKind::Integrated, "Mesa Intel(R) UHD"),
                               gpu(GpuKind::Software, "llvmpipe")};
};

TEST_F(GpuChoice, CommonRequestsStartNoDriver) {
  EXPECT_THAT(choose({}), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(choose({.cudaVisibleDevices = "1", .prefersSoftware = true}), ElementsAre(3, 0, 1, 2));
  EXPECT_THAT(choose({"2"}), ElementsAre(2));
  EXPECT_THAT(choose({.cudaVisibleDevices = "GPU-bb,GPU-aa11"}), ElementsAre(1));
  gpus.erase(gpus.begin());
  EXPECT_THAT(choose({.cudaVisibleDevices = "0"}), ElementsAre(0));
  EXPECT_EQ(slowQueries, 0);
}

TEST_F(GpuChoice, TheOptionMatchesNamesAndOverridesTheEnvironment) {
  EXPECT_THAT(choose({"4090", "0"}), ElementsAre(1));
  EXPECT_THAT(choose({"nvidia", ""}), ElementsAre(0, 1));
  EXPECT_THAT(choose({"gpu-AA", nullptr, true}), ElementsAre(0));
}

TEST_F(GpuChoice, CudasNumberingWinsOverThatOfEgl) {
  EXPECT_THAT(choose({.cudaVisibleDevices = "1,0"}), ElementsAre(1, 0));
  firstCudaDevice = "GPU-bb22";  // Slurm's cgroup hides the other card from CUDA, and the variable says 0.
  EXPECT_THAT(choose({.cudaVisibleDevices = "0"}), ElementsAre(1));
}

TEST_F(GpuChoice, HidingAllCudaDevicesLeavesTheOthers) {
  for (const char* list : {"", "-1", "NoDevFiles"})
    EXPECT_THAT(choose({.cudaVisibleDevices = list}), ElementsAre(2, 3)) << list;
  gpus.erase(gpus.begin(), gpus.begin() + 2);
  EXPECT_THAT(choose({.cudaVisibleDevices = "5"}), ElementsAre(0, 1));
}

TEST_F(GpuChoice, AWrongChoiceListsTheDevices) {
  for (const gl::GpuRequest& request :
       {gl::GpuRequest{"4"}, {"radeon"}, {"", "2"}, {"", "GPU-cc"}, {"", "MIG-aa"}})
    EXPECT_THAT(errorOf(request), HasSubstr(R"(1: "NVIDIA GeForce RTX 4090", GPU-bb22; 2: "Mesa Intel)"));
}

TEST(GpuOption, ReachesEveryHeadlessCommand) {
  const TempFolder folder;
  const std::string shader = folder.write("a.glsl", mainImageOf("o = p.xyxy / 99.;"));
  for (Words words : {Words{"render", shader, "-o", "-"},
                      {"check", shader},
                      {"bench", shader},
                      {"compare", shader, shader},
                      {"port", shader, "--to", "glsl", "-o", folder / "port"}}) {
    words.insert(words.end(), {"--gpu", "99"});
    EXPECT_THAT(runMainimage(words).err, HasSubstr("No device matches --gpu 99. The devices are 0"))
        << words[0];
  }
  EXPECT_EQ(runMainimage({"check", shader, "--gpu", "llvmpipe"}).status, 0);
}

}  // namespace
}  // namespace mainimage::test
