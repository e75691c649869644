#include "runtime/export/image/deflater.h"

#include <bit>
#include <cstring>
#include <utility>

#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

constexpr std::size_t kSampleSpacing = 29;  // It shares no factor with the size of a pixel.
constexpr int kBatchesPerTrial = 12;
constexpr double kMinMatchedShare = 0.7;  // Below this, batches go to ISA-L until the next trial.
constexpr double kMaxGrowth = 1.05;
// No code is shorter than a bit, so a batch that comes close to that is mostly flat.
constexpr double kMinBitsPerByte = 1.15;
constexpr int kEndOfBlock = 256;

/// Writes bits as deflate orders them, lowest first. It overwrites up to 8 bytes past its end.
class BitWriter {
 public:
  static constexpr unsigned kMaxBits = 56;

  explicit BitWriter(std::uint8_t* start) : end_(start) {}

  /// `count` is at most kMaxBits.
  void add(std::uint64_t bits, unsigned count) {
    static_assert(std::endian::native == std::endian::little);
    pending_ |= bits << pendingCount_;
    pendingCount_ += count;
    std::memcpy(end_, &pending_, sizeof pending_);
    end_ += pendingCount_ / 8;
    pending_ >>= pendingCount_ & ~7U;
    pendingCount_ %= 8;
  }

  void padToByte() { add(0, (8 - pendingCount_) % 8); }
  [[nodiscard]] std::uint8_t* end() const { return end_; }

 private:
  std::uint8_t* end_;
  std::uint64_t pending_ = 0;
  unsigned pendingCount_ = 0;
};

}  // namespace

Deflater::Deflater() {
  isal_deflate_init(&stream_);
  stream_.level = 1;
  stream_.level_buf = workspace_.data();
  stream_.level_buf_size = workspace_.size();
}

std::string_view Deflater::compress(Bytes batch, bool isLast) {
  checksum_ = isal_adler32(checksum_, batch.data(), batch.size());
  const bool isTrial = batchCount_++ % kBatchesPerTrial == 0;
  if (isTrial || matchedShare_ >= kMinMatchedShare) {
    addEitherWay(batch, isTrial, isLast);
  } else {
    addWithMatches(batch, batchCount_ % kBatchesPerTrial == 0, isLast);
  }
  if (isLast) {
    output_.resize(filled_);
    filled_ = output_.append(bigEndian(checksum_)).size();
  }
  return {output_.data(), std::exchange(filled_, 0)};
}

void Deflater::addEitherWay(Bytes batch, bool isTrial, bool isLast) {
  const double codedSize = fitCodes(batch);
  const double allowedSize = kMaxGrowth * matchedShare_ * codedSize;
  const std::size_t start = filled_;
  if (!isTrial && 8 * codedSize > kMinBitsPerByte * static_cast<double>(batch.size()) &&
      codedSize <= allowedSize + spareBytes_) {
    addWithoutMatches(batch);
    spareBytes_ += allowedSize - static_cast<double>(filled_ - start);
    if (isLast) addWithMatches({}, true, true);
    return;
  }
  addWithMatches(batch, true, isLast);
  const auto size = static_cast<double>(filled_ - start);
  spareBytes_ += (kMaxGrowth - 1) * size;
  matchedShare_ = size / codedSize;
}

double Deflater::fitCodes(Bytes batch) {
  isal_huff_histogram counts{};
  for (std::size_t i = 0; i < batch.size(); i += kSampleSpacing) ++counts.lit_len_histogram[batch[i]];
  isal_create_hufftables(&codes_, &counts);
  std::uint64_t bits = 0;
  for (int byte = 0; byte < kEndOfBlock; ++byte)
    bits += counts.lit_len_histogram[byte] * codes_.lit_table_sizes[byte];
  return static_cast<double>(bits * kSampleSpacing) / 8;
}

void Deflater::addWithMatches(Bytes bytes, bool flushes, bool isLast) {
  constexpr std::size_t kRoom = 64 << 10;
  stream_.next_in = const_cast<std::uint8_t*>(bytes.data());
  stream_.avail_in = bytes.size();
  stream_.flush = flushes ? FULL_FLUSH : NO_FLUSH;
  stream_.end_of_stream = isLast ? 1 : 0;
  do {
    stream_.next_out = reserve(kRoom);
    stream_.avail_out = kRoom;
    isal_deflate(&stream_);
    filled_ += kRoom - stream_.avail_out;
  } while (stream_.avail_in > 0 || stream_.avail_out == 0);
}

void Deflater::addWithoutMatches(Bytes bytes) {
  std::uint8_t* start = reserve(2 * bytes.size() + 2 * sizeof codes_.deflate_hdr);
  BitWriter writer(start);
  const std::uint8_t* header = codes_.deflate_hdr;
  writer.add(header[0] & ~1U, 8);  // ISA-L's header marks the block as the last.
  for (std::size_t i = 1; i < codes_.deflate_hdr_count; ++i) writer.add(header[i], 8);
  writer.add(header[codes_.deflate_hdr_count], codes_.deflate_hdr_extra_bits);

  const auto& codes = codes_.lit_table;
  const auto& lengths = codes_.lit_table_sizes;
  const auto codeOfThree = [&](std::size_t at) {
    const unsigned a = bytes[at];
    const unsigned b = bytes[at + 1];
    const unsigned c = bytes[at + 2];
    const std::uint64_t lastTwo = codes[b] | std::uint64_t{codes[c]} << lengths[b];
    return std::pair<std::uint64_t, unsigned>(codes[a] | lastTwo << lengths[a],
                                              lengths[a] + lengths[b] + lengths[c]);
  };
  for (; bytes.size() >= 6; bytes = bytes.subspan(6)) {
    const auto [first, firstLength] = codeOfThree(0);
    const auto [second, secondLength] = codeOfThree(3);
    if (firstLength + secondLength <= BitWriter::kMaxBits) [[likely]] {
      writer.add(first | second << firstLength, firstLength + secondLength);
    } else {
      writer.add(first, firstLength);
      writer.add(second, secondLength);
    }
  }
  for (const std::uint8_t byte : bytes) writer.add(codes[byte], lengths[byte]);
  writer.add(codes[kEndOfBlock], lengths[kEndOfBlock]);

  // An empty stored block ends on a whole byte, where the next block can start.
  writer.add(0, 3);
  writer.padToByte();
  writer.add(0xFFFF0000, 32);
  filled_ += writer.end() - start;
}

std::uint8_t* Deflater::reserve(std::size_t count) {
  if (output_.size() < filled_ + count) output_.resize(filled_ + count);
  return reinterpret_cast<std::uint8_t*>(&output_[filled_]);
}

}  // namespace mainimage
