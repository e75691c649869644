// Which passes run, in what order, and what each must keep. Made once for a shader; needs no GL.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

/// What passes draw into: Buffers A to D are 0 to 3.
constexpr int kCubeTarget = kBufferCount;
constexpr int kImageTarget = kBufferCount + 1;
constexpr int kTargetCount = kBufferCount + 2;

using TargetSet = std::bitset<kTargetCount>;

/// Nothing for the Sound pass, and for a channel that shows no pass's result.
[[nodiscard]] std::optional<int> targetOf(const Pass& pass);
[[nodiscard]] std::optional<int> targetOf(const Channel& channel);

/// What compiling has shown of a pass.
struct PassUsage {
  std::bitset<kChannelCount> sampledChannels;
  bool discards = false;
};

struct Step {
  std::size_t pass = 0;  // Into Shader::passes.
  int target = 0;
  bool discards = false;
  /// Draws into a second texture, as it reads its own last frame or lets an older one show through.
  bool isDoubleBuffered = false;
  /// Later frames depend on it, so it runs even for a frame that nobody will see.
  bool hasFeedback = false;
};

struct PassPlan {
  std::vector<Step> steps;

  [[nodiscard]] bool hasFeedback() const;
};

/// `uses` has an entry for each pass. Passes that cannot reach the picture are left out, unless `keepUnread`.
[[nodiscard]] PassPlan planPasses(const Shader& shader, std::span<const PassUsage> uses,
                                  bool keepUnread = false);

/// The targets that some channel reads through that filter or a finer one.
[[nodiscard]] TargetSet targetsReadWith(const Shader& shader, Filter atLeast);

}  // namespace mainimage
