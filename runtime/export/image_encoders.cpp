// PNGs use one filter and ISA-L's deflate, a few rows at a time so that they stay in the CPU's cache. libpng
// and libspng can use only zlib, which is several times slower.
#include "runtime/export/image_encoders.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <turbojpeg.h>

#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

constexpr std::uint8_t kFilterUp = 2;
constexpr std::size_t kBatchBytes = 128 << 10;

std::string bigEndian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

void appendChunk(std::string& png, std::string_view type, std::string_view data) {
  png += bigEndian(data.size());
  const std::size_t start = png.size();
  png.append(type).append(data);
  png +=
      bigEndian(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&png[start]), png.size() - start));
}

/// Applies the Up filter to a row of RGBA8 pixels. It may write one byte beyond the row.
template <std::size_t kChannels>
void filterRow(const std::uint8_t* row, const std::uint8_t* above, int width, std::uint8_t* out) {
  using Pixel [[gnu::vector_size(4)]] = std::uint8_t;
  for (int x = 0; x < width; ++x, row += 4, above += 4, out += kChannels) {
    Pixel pixel;
    Pixel pixelAbove;
    std::memcpy(&pixel, row, 4);
    std::memcpy(&pixelAbove, above, 4);
    pixel -= pixelAbove;
    std::memcpy(out, &pixel, 4);
  }
}

class Deflater {
 public:
  Deflater() {
    isal_deflate_init(stream_.get());
    stream_->gzip_flag = IGZIP_ZLIB;
    stream_->level = 1;
    stream_->level_buf = workspace_.get();
    stream_->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  }

  void add(std::span<std::uint8_t> bytes, bool isLast, std::string& png) {
    stream_->next_in = bytes.data();
    stream_->avail_in = bytes.size();
    stream_->end_of_stream = isLast ? 1 : 0;
    do {
      stream_->next_out = output_.data();
      stream_->avail_out = output_.size();
      isal_deflate(stream_.get());
      const std::size_t length = output_.size() - stream_->avail_out;
      if (length > 0) appendChunk(png, "IDAT", {reinterpret_cast<const char*>(output_.data()), length});
    } while (stream_->avail_in > 0 || stream_->avail_out == 0);
  }

 private:
  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
  std::unique_ptr<std::uint8_t[]> workspace_ = std::make_unique<std::uint8_t[]>(ISAL_DEF_LVL1_DEFAULT);
  std::array<std::uint8_t, 64 << 10> output_{};
};

}  // namespace

std::string encodePng(const Frame& frame, bool withAlpha) {
  const auto [width, height] = frame.size;
  std::string png = "\x89PNG\r\n\x1A\n";
  appendChunk(png, "IHDR",
              bigEndian(width) + bigEndian(height) + std::string{8, withAlpha ? '\6' : '\2', 0, 0, 0});

  if (!frame.comment.empty()) appendChunk(png, "tEXt", std::string("Comment") + '\0' + frame.comment);
  const std::size_t rowBytes = 1 + static_cast<std::size_t>(width) * (withAlpha ? 4 : 3);
  const std::vector<std::uint8_t> blankRow(frame.rows[0].size());
  std::vector<std::uint8_t> batch(kBatchBytes + rowBytes + 1);
  std::size_t filled = 0;
  Deflater deflater;
  for (int y = 0; y < height; ++y) {
    batch[filled] = kFilterUp;
    const std::uint8_t* above = y == 0 ? blankRow.data() : frame.rows[y - 1].data();
    (withAlpha ? filterRow<4> : filterRow<3>)(frame.rows[y].data(), above, width, &batch[filled + 1]);
    filled += rowBytes;
    const bool isLast = y == height - 1;
    if (isLast || filled >= kBatchBytes) deflater.add({batch.data(), std::exchange(filled, 0)}, isLast, png);
  }
  appendChunk(png, "IEND", "");
  return png;
}

std::string encodePng(const Image& image, bool withAlpha) {
  std::vector<std::uint8_t> expanded;
  if (image.channels == 1) {
    for (const std::uint8_t red : image.texels) expanded.insert(expanded.end(), {red, 0, 0, 255});
  }
  const std::span rgba(image.channels == 1 ? std::as_const(expanded) : image.texels);
  const std::size_t rowBytes = rgba.size() / image.size.height;
  Frame frame{.size = image.size};
  for (int y = 0; y < image.size.height; ++y) frame.rows.push_back(rgba.subspan(y * rowBytes, rowBytes));
  return encodePng(frame, withAlpha);
}

std::string encodeJpeg(const Frame& frame, int quality) {
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
  // RGBA frames lie in memory as GL read them, from the bottom up.
  const int status =
      tjCompress2(encoder.get(), frame.rows.back().data(), frame.size.width, 0, frame.size.height, TJPF_RGBX,
                  &bytes, &length, TJSAMP_444, quality, TJFLAG_BOTTOMUP);
  const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owner(bytes, tjFree);
  if (status != 0)
    throw SystemError("encoder", std::string("Cannot encode a JPEG: ") + tjGetErrorStr2(encoder.get()));
  std::string jpeg(bytes, bytes + length);
  constexpr std::size_t kJfifHeaderBytes = 20;
  if (frame.comment.empty()) return jpeg;
  return jpeg.insert(kJfifHeaderBytes,
                     "\xFF\xFE" + bigEndian(frame.comment.size() + 2).substr(2) + frame.comment);
}

}  // namespace mainimage
