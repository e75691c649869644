#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/gl/canvas.h"

namespace mainimage {

/// How a Renderer cuts a slow pass into shorter draws. The pixels are the same in every mode.
enum class Slicing {
  Off,
  /// Draws stay well below the GPU's watchdog timeout. A pass that is known to be fast is not timed, so a
  /// sudden slowdown is noticed only after it has happened.
  Coarse,
  /// Draws are short enough for a window to respond between them. Every pass is timed, and a few pixels are
  /// drawn first to catch a sudden slowdown. An unfinished frame is invisible and can be cancelled.
  Fine,
};

/// Decides which pixels of one pass to draw next, from the times of earlier slices. It makes no GL calls.
///
/// The cost of a pixel varies greatly across an image, so a slice is not a band. The target is divided into a
/// grid of cells, and a slice takes the same tile from every cell. Each slice is then a fair sample of the
/// image, and predicts the next. Tiles are made of whole work groups, so derivatives do not change.
class SlicePlanner {
 public:
  using Seconds = std::chrono::duration<double>;

  struct Slice {
    std::vector<gl::Tiles> tiles;
    bool isTimed = true;  // If set, the caller must wait for the draws and pass their time to record().
  };

  /// `maxIterations` is an upper bound on the loop iterations in one pixel.
  void startPass(const gl::TextureLayout& layout, Slicing mode, bool isSoftware, double maxIterations,
                 std::chrono::steady_clock::time_point now);
  [[nodiscard]] Slice next();
  void record(Seconds time);
  void cancel() { remainingBlocks_ = 0; }

  [[nodiscard]] bool isInPass() const { return remainingBlocks_ > 0; }
  /// Returns the finished fraction of the pass that is under way.
  [[nodiscard]] double progress() const;

 private:
  /// These return the number of blocks that lie inside the target. A block is one work group.
  std::int64_t addSingleBlocks(Slice& slice, int firstCell, int count, int block) const;
  std::int64_t addTilesOfAllCells(Slice& slice, int block, int count) const;
  [[nodiscard]] std::int64_t totalBlocks() const { return blocks_.area() * faceCount_; }

  Size blocks_;  // This is the size of one face in blocks.
  int faceCount_ = 1;
  int cellSide_ = 1;  // In blocks, and a power of two.
  Size cells_;
  Seconds budget_{};
  bool isSoftware_ = false;
  bool needsTiming_ = true;
  std::int64_t minSliceBlocks_ = 1;
  std::vector<int> probeSizes_;  // These are the pending probes' sizes in blocks. The last runs next.
  int probeRetries_ = 0;
  int maxGrowth_ = 1;

  // Blocks are numbered row by row within a cell. Those before nextBlock_ have been drawn in every cell.
  int nextBlock_ = 0;
  int nextCell_ = 0;
  std::int64_t remainingBlocks_ = 0;
  std::int64_t lastSliceBlocks_ = 0;

  // These carry over to the next frame.
  std::int64_t sliceBlocks_ = 0;
  Seconds usualProbe_{};
  Seconds pixelTime_{};
  std::chrono::steady_clock::time_point lastStart_;
};

/// Calls `draw` with the planner's next slice, and times it if the planner asks for that.
void drawNextSlice(SlicePlanner& planner, const std::function<void(const std::vector<gl::Tiles>&)>& draw);

}  // namespace mainimage
