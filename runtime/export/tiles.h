// An image that is too large for the driver or for memory is drawn in tiles, and written a band at a time.
#pragma once

#include <future>
#include <optional>

#include "runtime/export/accumulator.h"
#include "runtime/export/sinks.h"
#include "runtime/export/stop_gate.h"

namespace mainimage {

/// Returns whether the job's images are too large to draw at once.
[[nodiscard]] bool needsTiles(const Job& job, const gl::Device& device);

/// Returns the size of a tile in pixels of the output, or nothing if this shader must be drawn whole. Throws
/// InputError with the reason if that, or the shader's buffers, would not fit.
[[nodiscard]] std::optional<Size> chooseTileSize(const CompiledShader& shader, const Job& job);

/// Draws the rows that a sink wants. One band is encoded while the next is drawn.
class BandWriter {
 public:
  BandWriter(Accumulator& accumulator, Size imageSize, Size tileSize, FrameSink& sink, StopGate& gate);

  /// Draws and writes one frame, and calls `onBand` before each band.
  void send(std::int64_t frame, const std::function<void(int band)>& onBand);
  [[nodiscard]] int bandCount() const { return topBand_ - bottomBand_ + 1; }

 private:
  /// Returns `rows` of the band that starts at `bottom`, counted from there.
  std::vector<std::uint8_t> drawBand(std::int64_t frame, int bottom, Range rows);

  Accumulator& accumulator_;
  Size imageSize_;
  Size tileSize_;
  FrameSink& sink_;
  StopGate& gate_;
  Range rows_;  // These count from the bottom, as tiles and bands do.
  int topBand_;
  int bottomBand_;
};

}  // namespace mainimage
