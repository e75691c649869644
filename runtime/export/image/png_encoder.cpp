// PNGs use one filter and a fast deflate, a few rows at a time so that they stay in the CPU's cache. libpng
// and libspng can use only zlib, which is several times slower.
#include <isa-l/crc.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "runtime/export/image/deflater.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

constexpr std::uint8_t kFilterUp = 2;
constexpr std::size_t kBatchBytes = 256 << 10;
constexpr double kMetresPerInch = 0.0254;

using ByteVector [[gnu::vector_size(16)]] = std::uint8_t;
using WordVector [[gnu::vector_size(16)]] = std::uint64_t;

/// Applies the Up filter to a row of RGBA pixels, and keeps `pixelBytes` of each: 3, 4, 6 or 8. It may write
/// up to a ByteVector beyond the row.
void filterRow(Row row, Row above, std::size_t pixelBytes, std::uint8_t* out) {
  const std::size_t bytesOfWord = pixelBytes % 3 == 0 ? 6 : 8;
  const auto filter = [&](std::size_t at, std::size_t count) {
    ByteVector bytes{};
    ByteVector bytesAbove{};
    std::memcpy(&bytes, &row[at], count);
    std::memcpy(&bytesAbove, &above[at], count);
    auto words = std::bit_cast<WordVector>(bytes - bytesAbove);
    // The second pixel of a word moves over the first one's alpha. The last alpha is overwritten below.
    if (pixelBytes == 3) words = (words & 0xFF'FFFF) | (words >> 8 & ~std::uint64_t{0xFF'FFFF});
    for (const std::uint64_t word : {words[0], words[1]}) {
      std::memcpy(out, &word, sizeof word);
      out += bytesOfWord;
    }
  };
  const std::size_t rest = row.size() % sizeof(ByteVector);
  for (std::size_t at = 0; at < row.size() - rest; at += sizeof(ByteVector)) filter(at, sizeof(ByteVector));
  if (rest > 0) filter(row.size() - rest, rest);
}

std::vector<std::uint8_t> toBigEndianSamples(Row floats) {
  const std::vector<std::uint16_t> samples = toSixteenBits(floats);
  std::vector<std::uint8_t> bytes(2 * samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    bytes[2 * i] = samples[i] >> 8;
    bytes[2 * i + 1] = samples[i] & 0xFF;
  }
  return bytes;
}

class PngEncoder : public ImageEncoder {
 public:
  PngEncoder(const ImageHeader& header, std::ostream& file)
      : file_(file),
        isDeep_(header.depth > 8),
        pixelBytes_((header.hasAlpha ? 4 : 3) * header.depth / 8),
        rowBytes_(1 + pixelBytes_ * header.size.width),
        rowsLeft_(header.size.height),
        lastRow_(static_cast<std::size_t>(header.size.width) * header.depth / 2),
        batch_(kBatchBytes + rowBytes_ + sizeof(ByteVector)) {
    writeHeader(header);
  }

  void addRows(std::span<const Row> rows) override {
    Row above = lastRow_;
    for (const Row row : rows) {
      batch_[filled_] = kFilterUp;
      if (isDeep_) {
        std::vector<std::uint8_t> samples = toBigEndianSamples(row);
        filterRow(samples, lastRow_, pixelBytes_, &batch_[filled_ + 1]);
        lastRow_ = std::move(samples);
      } else {
        filterRow(row, std::exchange(above, row), pixelBytes_, &batch_[filled_ + 1]);
      }
      filled_ += rowBytes_;
      if (--rowsLeft_ == 0 || filled_ >= kBatchBytes) compressBatch();
    }
    if (!isDeep_) lastRow_.assign(rows.back().begin(), rows.back().end());
    if (rowsLeft_ == 0) writeChunk("IEND", "");
  }

 private:
  void writeHeader(const ImageHeader& header) {
    file_ << "\x89PNG\r\n\x1A\n";
    writeChunk("IHDR",
               bigEndian(header.size.width) + bigEndian(header.size.height) +
                   std::string{static_cast<char>(header.depth), header.hasAlpha ? '\6' : '\2', 0, 0, 0});
    if (header.isSrgb) writeChunk("sRGB", std::string(1, '\0'));
    if (header.dpi) {
      const std::string pixelsPerMetre = bigEndian(std::lround(*header.dpi / kMetresPerInch));
      writeChunk("pHYs", pixelsPerMetre + pixelsPerMetre + '\1');
    }
    writeText("Comment", header.comment);
    writeText("Title", header.credit.title);
    writeText("Author", header.credit.author);
    writeText("Copyright", header.credit.licence);
    if (header.isEquirect) writeText("XML:com.adobe.xmp", panoramaXmp(header.size));
  }

  /// The zeros say that the text is not compressed, and has no language or translated keyword.
  void writeText(const std::string& keyword, const std::string& text) {
    if (!text.empty()) writeChunk("iTXt", keyword + std::string(5, '\0') + text);
  }

  void writeChunk(std::string_view type, std::string_view data) {
    std::uint32_t crc = 0;
    for (const std::string_view part : {type, data})
      crc = crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(part.data()), part.size());
    file_ << bigEndian(data.size()) << type << data << bigEndian(crc);
  }

  void compressBatch() {
    const std::string_view data =
        deflater_.compress({batch_.data(), std::exchange(filled_, 0)}, rowsLeft_ == 0);
    if (!data.empty()) writeChunk("IDAT", data);
  }

  std::ostream& file_;
  bool isDeep_;
  std::size_t pixelBytes_;
  std::size_t rowBytes_;
  int rowsLeft_;
  std::vector<std::uint8_t> lastRow_;
  std::vector<std::uint8_t> batch_;
  std::size_t filled_ = 0;
  Deflater deflater_;
};

}  // namespace

std::unique_ptr<ImageEncoder> startPng(const ImageHeader& header, std::ostream& file) {
  return std::make_unique<PngEncoder>(header, file);
}

}  // namespace mainimage
