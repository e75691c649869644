#include "runtime/render/slice_planner.h"

#include <algorithm>
#include <bit>

namespace mainimage {
namespace {

using namespace std::chrono_literals;

constexpr auto kFineBudget = 25ms;
constexpr auto kCoarseBudget = 250ms;  // The strictest watchdogs allow about 600 ms.
constexpr int kMaxCellsPerFace = 160;
constexpr int kFastGrowth = 4;
constexpr int kSlowGrowth = 2;
constexpr double kMinBudgetInPixelTimes = 2.2;  // Slices grow by doubling, so this must be above 2.
// Stepping through the cells by a large prime visits each once, in a scattered order.
constexpr std::int64_t kCellStride = 7919;
// A probe shows a slowdown if it takes this much longer than usual.
constexpr int kSlowProbeFactor = 3;
constexpr auto kProbeNoise = 200us;
constexpr int kProbeRetries = 2;
// A probe is a small timed draw before the pass that detects a sudden slowdown. Only long loops can cause
// one, so passes with at most this many iterations are not probed.
constexpr double kMaxUnprobedIterations = 100;

int divideRoundingUp(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

Size divideRoundingUp(Size size, int divisor) {
  return {divideRoundingUp(size.width, divisor), divideRoundingUp(size.height, divisor)};
}

}  // namespace

void SlicePlanner::startPass(const gl::TextureLayout& layout, Slicing mode, bool isSoftware,
                             double maxIterations, std::chrono::steady_clock::time_point now) {
  blocks_ = divideRoundingUp(layout.size, kWorkGroupSide);
  faceCount_ = layout.faceCount();
  for (cellSide_ = 1; divideRoundingUp(blocks_, cellSide_).area() > kMaxCellsPerFace;) cellSide_ *= 2;
  cells_ = divideRoundingUp(blocks_, cellSide_);
  nextBlock_ = nextCell_ = 0;
  remainingBlocks_ = totalBlocks();
  isSoftware_ = isSoftware;
  probeRetries_ = kProbeRetries;
  maxGrowth_ = kFastGrowth;

  // A GPU draws one block of every cell as quickly as a single block, but a CPU does not.
  const bool isFine = mode == Slicing::Fine;
  const int cellCount = static_cast<int>(cells_.area()) * faceCount_;
  probeSizes_ = isFine && isSoftware ? std::vector{32, 8, 2} : std::vector{cellCount};
  minSliceBlocks_ = probeSizes_.back();
  if (!isFine || maxIterations <= kMaxUnprobedIterations || sliceBlocks_ == 0) probeSizes_.clear();

  budget_ = isFine ? kFineBudget : kCoarseBudget;
  // Without timing, a long gap between frames is the only sign that the pass may have become slow.
  if (!isFine && !needsTiming_ && now - lastStart_ > budget_) sliceBlocks_ = 0;
  lastStart_ = now;
  needsTiming_ = isFine || (mode == Slicing::Coarse && sliceBlocks_ < totalBlocks());
  sliceBlocks_ = mode == Slicing::Off ? totalBlocks() : std::max(sliceBlocks_, minSliceBlocks_);
}

SlicePlanner::Slice SlicePlanner::next() {
  Slice slice{.isTimed = needsTiming_};
  const int cellCount = static_cast<int>(cells_.area()) * faceCount_;
  if (!probeSizes_.empty()) {
    // A probe only measures time. Its pixels are drawn again later, so a fast pass still needs one draw.
    lastSliceBlocks_ = probeSizes_.back() < cellCount ? addSingleBlocks(slice, 0, probeSizes_.back(), 0)
                                                      : addTilesOfAllCells(slice, 0, 1);
    return slice;
  }
  lastSliceBlocks_ = 0;
  if (remainingBlocks_ == totalBlocks() && sliceBlocks_ >= remainingBlocks_) {
    for (int face = 0; face < faceCount_; ++face) slice.tiles.push_back({face});
    lastSliceBlocks_ = remainingBlocks_;
  }
  while (lastSliceBlocks_ == 0) {
    if (nextCell_ > 0 || sliceBlocks_ < cellCount) {
      const auto count = static_cast<int>(std::min<std::int64_t>(sliceBlocks_, cellCount - nextCell_));
      lastSliceBlocks_ = addSingleBlocks(slice, nextCell_, count, nextBlock_);
      nextCell_ = (nextCell_ + count) % cellCount;
      if (nextCell_ == 0) ++nextBlock_;
    } else {
      // A run of 2^n blocks that starts at a multiple of 2^n is a rectangle: part of a row, or whole rows.
      auto count = static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(
          std::min<std::int64_t>(sliceBlocks_ / cellCount, cellSide_ * cellSide_))));
      while (nextBlock_ % count != 0) count /= 2;
      lastSliceBlocks_ = addTilesOfAllCells(slice, nextBlock_, count);
      nextBlock_ += count;
    }
  }
  remainingBlocks_ -= lastSliceBlocks_;
  return slice;
}

void SlicePlanner::record(Seconds time) {
  if (!probeSizes_.empty()) {
    const bool hasSlowedDown = usualProbe_ > 0s && time > kSlowProbeFactor * usualProbe_ + kProbeNoise;
    // A busy machine can delay a single probe, so the probe is repeated to confirm the slowdown.
    if (hasSlowedDown && time < budget_ / 2 && probeRetries_-- > 0) return;
    probeSizes_.pop_back();
    if (hasSlowedDown) {
      sliceBlocks_ = minSliceBlocks_;
      probeSizes_.clear();
    }
    // One probe that was delayed by chance must not hide a real slowdown in the next frame.
    if (probeSizes_.empty()) usualProbe_ = usualProbe_ > 0s ? std::min(time, 2 * usualProbe_) : time;
    return;
  }
  // On a GPU, even the smallest slice takes as long as its slowest pixel. If that is over the budget, the
  // budget is raised, because small slices would only leave the GPU idle.
  pixelTime_ = lastSliceBlocks_ <= minSliceBlocks_ ? time : std::min(pixelTime_, time);
  const Seconds budget = isSoftware_ ? budget_ : std::max(budget_, kMinBudgetInPixelTimes * pixelTime_);
  if (time > budget) maxGrowth_ = kSlowGrowth;  // Later slices may be fast only by missing slow pixels.
  const double factor = std::min<double>(budget / std::max<Seconds>(time, 1ns), maxGrowth_);
  const auto fitting = static_cast<std::int64_t>(factor * static_cast<double>(lastSliceBlocks_));
  // A slice at the end of a row can be much smaller than planned, which is no reason to shrink the next.
  sliceBlocks_ = std::max(fitting, time > budget ? minSliceBlocks_ : sliceBlocks_);
}

double SlicePlanner::progress() const {
  return isInPass() ? 1 - static_cast<double>(remainingBlocks_) / static_cast<double>(totalBlocks()) : 0;
}

std::int64_t SlicePlanner::addSingleBlocks(Slice& slice, int firstCell, int count, int block) const {
  const std::int64_t cellCount = cells_.area() * faceCount_;
  for (int i = firstCell; i < firstCell + count; ++i) {
    // The order starts at the middle cell, because corners are often cheap sky and would mislead a probe.
    const auto cell = static_cast<int>((i * kCellStride + cellCount / 2) % cellCount);
    const int x = cell % cells_.width * cellSide_ + block % cellSide_;
    const int y = cell / cells_.width % cells_.height * cellSide_ + block / cellSide_;
    const auto face = static_cast<int>(cell / cells_.area());
    if (x < blocks_.width && y < blocks_.height)
      slice.tiles.push_back({face, x * kWorkGroupSide, y * kWorkGroupSide, {kWorkGroupSide, kWorkGroupSide}});
  }
  return std::ssize(slice.tiles);
}

std::int64_t SlicePlanner::addTilesOfAllCells(Slice& slice, int block, int count) const {
  const Size size = {std::min(count, cellSide_), divideRoundingUp(count, cellSide_)};
  gl::Tiles tiles = {0,
                     block % cellSide_ * kWorkGroupSide,
                     block / cellSide_ * kWorkGroupSide,
                     {size.width * kWorkGroupSide, size.height * kWorkGroupSide},
                     cellSide_ * kWorkGroupSide};
  const std::int64_t pixels =
      tiles.packedSize({blocks_.width * kWorkGroupSide, blocks_.height * kWorkGroupSide}).area();
  for (; pixels > 0 && tiles.face < faceCount_; ++tiles.face) slice.tiles.push_back(tiles);
  return pixels / kWorkGroupSide / kWorkGroupSide * faceCount_;
}

void drawNextSlice(SlicePlanner& planner, const std::function<void(const std::vector<gl::Tiles>&)>& draw) {
  const SlicePlanner::Slice slice = planner.next();
  // OpenGL ES 3.0 has no timer queries, so slices are timed on the CPU. glFinish excludes earlier work.
  if (slice.isTimed) glFinish();
  const auto start = std::chrono::steady_clock::now();
  draw(slice.tiles);
  if (!slice.isTimed) return;
  glFinish();
  planner.record(std::chrono::steady_clock::now() - start);
}

}  // namespace mainimage
