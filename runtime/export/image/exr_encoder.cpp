#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <half.h>

#include <cstring>

#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

/// Unlike OpenEXR's own stream, this leaves errors to the caller, who also sees those at the file's end.
class ExrStream : public Imf::OStream {
 public:
  explicit ExrStream(std::ostream& file) : Imf::OStream(""), file_(file) {}

  void write(const char* bytes, int count) override {
    file_.write(bytes, count);
    position_ += count;
  }
  std::uint64_t tellp() override { return position_; }
  void seekp(std::uint64_t position) override {
    file_.seekp(static_cast<std::streamoff>(position_ = position));
  }

 private:
  std::ostream& file_;
  std::uint64_t position_ = 0;
};

Imf::Header exrHeaderOf(const ImageHeader& header) {
  Imf::Header exr(header.size.width, header.size.height);
  for (const char channel : std::string(header.hasAlpha ? "RGBA" : "RGB"))
    exr.channels().insert(std::string(1, channel), Imf::Channel(header.depth == 16 ? Imf::HALF : Imf::FLOAT));
  Imf::addChromaticities(exr, {});  // The defaults are the primaries of sRGB.
  if (header.dpi) Imf::addXDensity(exr, static_cast<float>(*header.dpi));
  if (header.isEquirect) Imf::addEnvmap(exr, Imf::ENVMAP_LATLONG);
  for (const auto& [name, text] : {std::pair("comments", header.comment),
                                   {"title", header.credit.title},
                                   {"owner", header.credit.author},
                                   {"copyright", header.credit.licence}}) {
    if (!text.empty()) exr.insert(name, Imf::StringAttribute(text));
  }
  return exr;
}

class ExrEncoder : public ImageEncoder {
 public:
  ExrEncoder(const ImageHeader& header, std::ostream& file)
      : stream_(file), floats_(std::size_t{4} * header.size.width), rowsLeft_(header.size.height) {
    exr_.emplace(stream_, exrHeaderOf(header));
    const bool isHalf = header.depth == 16;
    if (isHalf) halves_.resize(floats_.size());
    char* samples =
        isHalf ? reinterpret_cast<char*>(halves_.data()) : reinterpret_cast<char*>(floats_.data());
    const std::size_t sampleBytes = header.depth / 8;
    // With a row stride of 0, every row is read from the same place.
    Imf::FrameBuffer row;
    for (const char* channel : {"R", "G", "B", "A"}) {
      row.insert(channel, Imf::Slice(isHalf ? Imf::HALF : Imf::FLOAT, samples, 4 * sampleBytes, 0));
      samples += sampleBytes;
    }
    exr_->setFrameBuffer(row);
  }

  void addRows(std::span<const Row> rows) override {
    for (const Row row : rows) {
      std::memcpy(floats_.data(), row.data(), row.size());
      for (std::size_t i = 0; i < halves_.size(); ++i) halves_[i] = floats_[i];
      exr_->writePixels();
      if (--rowsLeft_ == 0) exr_.reset();  // This writes the table of row offsets.
    }
  }

 private:
  ExrStream stream_;
  std::vector<float> floats_;
  std::vector<Imath::half> halves_;
  int rowsLeft_;
  std::optional<Imf::OutputFile> exr_;
};

}  // namespace

std::unique_ptr<ImageEncoder> startExr(const ImageHeader& header, std::ostream& file) {
  return std::make_unique<ExrEncoder>(header, file);
}

}  // namespace mainimage
