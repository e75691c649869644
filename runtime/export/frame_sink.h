#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/gl/size.h"

namespace mainimage {

/// How a frame's bytes are laid out. All but RGBA are BT.709 in limited range.
enum class FrameLayout { Rgba, Nv12, Yuv444, Yuva420 };

/// A frame in memory that someone else owns.
struct Frame {
  std::int64_t number = 0;
  Size size;
  /// From the top, and plane after plane.
  std::vector<std::span<const std::uint8_t>> rows;
};

/// Where an export's frames go. Failures are thrown as SystemError.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  [[nodiscard]] virtual FrameLayout layout() const { return FrameLayout::Rgba; }

  /// If not, write() is called for several frames at once.
  [[nodiscard]] virtual bool needsOrder() const { return true; }
  [[nodiscard]] virtual bool wants(std::int64_t /*frame*/) const { return true; }

  /// Never called on the thread that draws.
  virtual void write(const Frame& frame) = 0;

  /// Called after the last write, unless something failed. `isComplete` is false after an interruption.
  virtual void finish(bool /*isComplete*/) {}
};

}  // namespace mainimage
