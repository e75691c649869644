#pragma once

#include <isa-l/igzip_lib.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace mainimage {

/// Compresses batches of filtered pixels into one zlib stream. ISA-L takes a batch that repeats itself. In a
/// noisy one its search for matches takes most of the time and gains nothing, so that gets Huffman codes
/// alone.
class Deflater {
 public:
  using Bytes = std::span<const std::uint8_t>;

  Deflater();
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;

  /// Returns the next part of the stream, which may be empty. It is valid until the next call.
  [[nodiscard]] std::string_view compress(Bytes batch, bool isLast);

 private:
  /// Adds the batch in whichever way suits it. A trial always goes to ISA-L, to measure what matches gain.
  void addEitherWay(Bytes batch, bool isTrial, bool isLast);
  /// Fits codes_ to a sample of the batch, and returns the size that they would give the whole batch.
  double fitCodes(Bytes batch);
  /// After a flush the stream ends on a whole byte, and later batches refer to no earlier one.
  void addWithMatches(Bytes bytes, bool flushes, bool isLast);
  void addWithoutMatches(Bytes bytes);
  /// Returns the end of the output, with room for that many bytes.
  std::uint8_t* reserve(std::size_t count);

  isal_zstream stream_{};
  std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> workspace_{};
  isal_hufftables codes_{};
  int batchCount_ = 0;
  double matchedShare_ = 0;  // This is ISA-L's size over that of codes alone, as last measured.
  double spareBytes_ = 0;    // The stream may still grow by this much over what ISA-L would make of it.
  std::uint32_t checksum_ = 1;
  std::string output_ = "\x78\x01";
  std::size_t filled_ = output_.size();
};

}  // namespace mainimage
