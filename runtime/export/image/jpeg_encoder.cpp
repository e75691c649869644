#include <array>
#include <cmath>
#include <cstdio>  // jpeglib.h needs this first.
#include <utility>

#include <jpeglib.h>

#include "compat/base/diagnostic.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

/// Returns an Exif block with the credit, which also says that the colours are sRGB.
std::string exifOf(const Credit& credit) {
  constexpr int kText = 2;
  constexpr int kShort = 3;
  constexpr int kLong = 4;
  const auto entry = [](int tag, int type, std::size_t count, const std::string& value) {
    return bigEndian(tag, 2) + bigEndian(type, 2) + bigEndian(count) + value +
           std::string(4 - value.size(), 0);
  };
  const auto directory = [](const std::string& entries) {
    return bigEndian(entries.size() / 12, 2) + entries + bigEndian(0);
  };
  // Offsets count from the start of the 8-byte header. What the main directory points to comes before it.
  constexpr std::size_t kHeaderBytes = 8;
  std::string data = directory(entry(0xA001, kShort, 1, bigEndian(1, 2)));  // ColorSpace
  std::string entries;
  // These are ImageDescription, Artist and Copyright.
  for (auto [tag, text] :
       {std::pair(0x010E, credit.title), {0x013B, credit.author}, {0x8298, credit.licence}}) {
    if (text.empty()) continue;
    text += '\0';
    const bool isInline = text.size() <= 4;
    entries += entry(tag, kText, text.size(), isInline ? text : bigEndian(kHeaderBytes + data.size()));
    if (!isInline) data += text + std::string(text.size() % 2, 0);
  }
  entries += entry(0x8769, kLong, 1, bigEndian(kHeaderBytes));  // ExifOffset
  return std::string("Exif\0\0MM\0*", 10) + bigEndian(kHeaderBytes + data.size()) + data + directory(entries);
}

class JpegEncoder : public ImageEncoder {
 public:
  JpegEncoder(const ImageHeader& header, std::ostream& file) : file_(file) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      jpeg->err->format_message(jpeg, message.data());
      throw SystemError("encoder", std::string("Cannot encode a JPEG: ") + message.data());
    };
    jpeg_create_compress(&jpeg_);
    connectFile();
    jpeg_.image_width = header.size.width;
    jpeg_.image_height = header.size.height;
    jpeg_.input_components = 4;
    jpeg_.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, header.jpegQuality, TRUE);
    jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;  // Chroma keeps its resolution.
    if (header.dpi) {
      jpeg_.density_unit = 1;
      jpeg_.X_density = jpeg_.Y_density = std::lround(*header.dpi);
    }
    jpeg_start_compress(&jpeg_, TRUE);
    writeMarker(JPEG_APP0 + 1, exifOf(header.credit));
    if (header.isEquirect)
      writeMarker(JPEG_APP0 + 1,
                  std::string("http://ns.adobe.com/xap/1.0/") + '\0' + panoramaXmp(header.size));
    if (!header.comment.empty()) writeMarker(JPEG_COM, header.comment);
  }

  void addRows(std::span<const Row> rows) override {
    for (const Row row : rows) {
      auto* samples = const_cast<JSAMPLE*>(row.data());
      jpeg_write_scanlines(&jpeg_, &samples, 1);
    }
    if (jpeg_.next_scanline == jpeg_.image_height) jpeg_finish_compress(&jpeg_);
  }

 private:
  void connectFile() {
    jpeg_.client_data = this;
    jpeg_.dest = &destination_;
    destination_.init_destination = [](j_compress_ptr jpeg) { flush(jpeg, kBufferBytes); };
    destination_.empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      flush(jpeg, 0);
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr jpeg) { flush(jpeg, jpeg->dest->free_in_buffer); };
  }

  static void flush(j_compress_ptr jpeg, std::size_t unusedBytes) {
    auto& self = *static_cast<JpegEncoder*>(jpeg->client_data);
    self.file_ << std::string_view(self.buffer_.data(), kBufferBytes - unusedBytes);
    jpeg->dest->next_output_byte = reinterpret_cast<JOCTET*>(self.buffer_.data());
    jpeg->dest->free_in_buffer = kBufferBytes;
  }

  void writeMarker(int marker, const std::string& data) {
    jpeg_write_marker(&jpeg_, marker, reinterpret_cast<const JOCTET*>(data.data()), data.size());
  }

  static constexpr std::size_t kBufferBytes = 64 << 10;

  std::ostream& file_;
  std::array<char, kBufferBytes> buffer_{};
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
  jpeg_compress_struct jpeg_{};
  std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> cleanUp_{&jpeg_, jpeg_destroy_compress};
};

}  // namespace

std::unique_ptr<ImageEncoder> startJpeg(const ImageHeader& header, std::ostream& file) {
  return std::make_unique<JpegEncoder>(header, file);
}

}  // namespace mainimage
