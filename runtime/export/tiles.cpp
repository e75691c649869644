#include "runtime/export/tiles.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/os/cpu.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxUntiledPixels = std::size_t{1} << 25;  // This is just over 8K.
constexpr Size kDrawnTileSize = {2048, 512};
constexpr int kMaxBandPixels = 1 << 22;

/// Returns why the Image pass can only be drawn whole, if so.
std::optional<std::string> obstacleToTiles(const CompiledShader& shader, const Job& job) {
  if (shader.shader.script) return "a script draws it";
  const bool drawsOnce = job.frameCount == 1 && job.input.prerollFrames() == 0 && job.blurSamples == 1;
  if (shader.plan.steps.back().discards && !drawsOnce)
    return "its Image pass discards pixels, which then keep the colour of an earlier frame";
  if (job.isResizedInReplay()) return "the window was resized during the recording";
  return std::nullopt;
}

std::size_t bytesOfWindowSizedBuffers(const CompiledShader& shader, Size size) {
  std::size_t bytes = 0;
  std::size_t sharedBytes = 0;
  for (const Step& step : shader.plan.steps) {
    if (step.target >= kCubeTarget || shader.shader.passes[step.pass].target.isSized()) continue;
    const gl::TextureLayout layout = {size, shader.targets[step.target].format};
    bytes += layout.readbackBytes() * (step.isDoubleBuffered && !step.canShareBack() ? 2 : 1);
    if (step.canShareBack()) sharedBytes = layout.readbackBytes();
  }
  return bytes + sharedBytes;
}

}  // namespace

bool needsTiles(const Job& job, const gl::Device& device) {
  const Size size = job.drawnSize();
  return size.area() > kMaxUntiledPixels || std::max(size.width, size.height) > device.maxTextureSize;
}

std::optional<Size> chooseTileSize(const CompiledShader& shader, const Job& job) {
  const Size size = job.drawnSize();
  const auto refuse = [&](const std::string& reason, const std::string& limit) {
    throw InputError("too-large",
                     fmt::format("Cannot draw this shader at {}x{}. {}, and {}. Choose a smaller "
                                 "--size or --supersample.",
                                 size.width, size.height, reason, limit));
  };
  const auto checkSides = [&](const std::string& reason) {
    if (std::max(size.width, size.height) > shader.device.maxTextureSize)
      refuse(reason, fmt::format("this driver allows {} pixels a side", shader.device.maxTextureSize));
  };
  if (const std::size_t bytes = bytesOfWindowSizedBuffers(shader, size); bytes > 0) {
    const char* reason = "Its buffers are as large as the image and cannot be cut into tiles";
    checkSides(reason);
    // A GPU reports a failed allocation, but a software renderer would be killed.
    if (shader.device.isSoftware && bytes > physicalMemoryBytes())
      refuse(reason, fmt::format("they need {} GiB, which is more than this machine has", (bytes >> 30) + 1));
  }
  if (const std::optional<std::string> obstacle = obstacleToTiles(shader, job)) {
    checkSides("It cannot be cut into tiles, because " + *obstacle);
    return std::nullopt;
  }
  // Tiles start on whole work groups, so that derivatives pair the same pixels as in the whole image.
  const auto aligned = [](int side) { return (side + kWorkGroupSide - 1) / kWorkGroupSide * kWorkGroupSide; };
  const int width = std::min(kDrawnTileSize.width, shader.device.maxTextureSize / 2) / job.supersampling;
  const int columns = (job.size.width + width - 1) / width;
  return Size{aligned((job.size.width + columns - 1) / columns),
              aligned(std::min({kDrawnTileSize.height / job.supersampling, kMaxBandPixels / job.size.width,
                                job.size.height}))};
}

BandWriter::BandWriter(Accumulator& accumulator, Size imageSize, Size tileSize, FrameSink& sink,
                       StopGate& gate)
    : accumulator_(accumulator),
      imageSize_(imageSize),
      tileSize_(tileSize),
      sink_(sink),
      gate_(gate),
      rows_{imageSize.height - sink.rows().end, imageSize.height - sink.rows().first},
      topBand_(static_cast<int>((rows_.end - 1) / tileSize.height)),
      bottomBand_(static_cast<int>(rows_.first / tileSize.height)) {}

void BandWriter::send(std::int64_t frame, const std::function<void(int band)>& onBand) {
  std::future<void> written;
  for (int band = topBand_; band >= bottomBand_; --band) {
    onBand(topBand_ - band);
    const int bottom = band * tileSize_.height;
    const Range rows = {std::max<std::int64_t>(rows_.first - bottom, 0),
                        std::min<std::int64_t>(rows_.end - bottom, tileSize_.height)};
    std::vector<std::uint8_t> pixels = drawBand(frame, bottom, rows);
    if (written.valid()) written.get();
    written = std::async(std::launch::async, [=, this, pixels = std::move(pixels)] {
      const auto ticket = gate_.enter();
      Frame part = {.number = frame, .firstRow = imageSize_.height - bottom - rows.end};
      const std::size_t rowBytes = pixels.size() / rows.count();
      for (std::int64_t y = rows.count() - 1; y >= 0; --y)
        part.rows.emplace_back(&pixels[y * rowBytes], rowBytes);
      sink_.write(part);
    });
  }
  written.get();
}

std::vector<std::uint8_t> BandWriter::drawBand(std::int64_t frame, int bottom, Range rows) {
  const std::size_t pixelBytes = gl::TextureLayout{.format = sink_.layout().drawnFormat()}.readbackBytes();
  std::vector<std::uint8_t> band(pixelBytes * imageSize_.width * rows.count());
  std::vector<std::uint8_t> tile(pixelBytes * tileSize_.area());
  for (int left = 0; left < imageSize_.width; left += tileSize_.width) {
    accumulator_.canvas().readInto(accumulator_.draw(frame, {left, bottom}), tile.data());
    gl::checkErrors("drawing");
    for (std::int64_t y = rows.first; y < rows.end; ++y) {
      std::copy_n(&tile[pixelBytes * tileSize_.width * y],
                  pixelBytes * std::min(tileSize_.width, imageSize_.width - left),
                  &band[pixelBytes * (imageSize_.width * (y - rows.first) + left)]);
    }
  }
  return band;
}

}  // namespace mainimage
