// The plan says which passes run, in what order, and which have feedback. Making it needs no GL.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

/// Render targets are numbered. The buffers come first, and Buffer A is 0.
constexpr int kCubeTarget = kMaxBuffers;
constexpr int kImageTarget = kMaxBuffers + 1;
constexpr int kTargetCount = kMaxBuffers + 2;

using TargetSet = std::bitset<kTargetCount>;

/// These return nothing for the Sound pass, and for a channel that does not read a pass's output.
[[nodiscard]] std::optional<int> targetOf(const Pass& pass);
[[nodiscard]] std::optional<int> targetOf(const Channel& channel);

/// The properties of a pass that are only known after it is compiled.
struct PassUsage {
  std::bitset<kMaxChannels> sampledChannels;
  bool discards = false;
  bool hasStorageImages = false;  // They carry state to the next frame, as reading its own target would.
};

struct Step {
  std::size_t pass = 0;  // This is an index into Shader::passes.
  int target = 0;
  bool discards = false;
  /// The pass ping-pongs between two textures, because it reads its own last frame or discards.
  bool isDoubleBuffered = false;
  /// Later frames depend on the pass, so it runs even for a frame that is not shown.
  bool hasFeedback = false;
  /// These channels read a buffer that is not persistent before its pass has drawn it.
  std::bitset<kMaxChannels> blankChannels;

  /// Unless pixels are discarded, nothing in the back texture survives a draw, so passes can share one.
  [[nodiscard]] bool canShareBack() const { return isDoubleBuffered && !discards; }
};

struct PassPlan {
  std::vector<Step> steps;

  [[nodiscard]] bool hasFeedback() const;
};

/// `uses` has an entry for each pass. Passes that cannot affect the image are left out, unless `keepUnread`.
[[nodiscard]] PassPlan planPasses(const Shader& shader, std::span<const PassUsage> uses,
                                  bool keepUnread = false);

/// Returns the targets that some channel reads with the filter `atLeast` or a higher-quality one.
[[nodiscard]] TargetSet targetsReadWith(const Shader& shader, Filter atLeast);

}  // namespace mainimage
