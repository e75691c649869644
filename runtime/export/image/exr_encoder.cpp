#include <fmt/format.h>
#include <openexr.h>

#include <string_view>

#include "compat/base/diagnostic.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

constexpr int kOnlyPart = 0;
constexpr int kRowsPerChunk = 16;  // ZIP compression fixes this.

void checkExr(exr_result_t result) {
  if (result != EXR_ERR_SUCCESS)
    throw SystemError("encoder",
                      fmt::format("Cannot encode an EXR: {}", exr_get_default_error_message(result)));
}

void describeExr(exr_context_t exr, const ImageHeader& header) {
  int part = 0;
  checkExr(exr_add_part(exr, nullptr, EXR_STORAGE_SCANLINE, &part));
  checkExr(exr_initialize_required_attr_simple(exr, part, header.size.width, header.size.height,
                                               EXR_COMPRESSION_ZIP));
  checkExr(exr_set_zip_compression_level(exr, part, 4));
  for (const char channel : std::string_view(header.hasAlpha ? "RGBA" : "RGB")) {
    checkExr(exr_add_channel(exr, part, std::string(1, channel).c_str(),
                             header.depth == 16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                             EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  }
  constexpr exr_attr_chromaticities_t kSrgb = {.64F, .33F, .3F, .6F, .15F, .06F, .3127F, .329F};
  checkExr(exr_attr_set_chromaticities(exr, part, "chromaticities", &kSrgb));
  if (header.dpi) checkExr(exr_attr_set_float(exr, part, "xDensity", static_cast<float>(*header.dpi)));
  if (header.isEquirect) checkExr(exr_attr_set_envmap(exr, part, "envmap", EXR_ENVMAP_LATLONG));
  for (const auto& [name, text] : {std::pair("comments", header.comment),
                                   {"title", header.credit.title},
                                   {"owner", header.credit.author},
                                   {"copyright", header.credit.licence}}) {
    if (!text.empty()) checkExr(exr_attr_set_string(exr, part, name, text.c_str()));
  }
}

/// A reader takes a chunk of the raw size for raw, but the library's own step may write a compressed one.
exr_result_t writeSmallerForm(exr_encode_pipeline_t* pipeline) {
  const bool hasShrunk = pipeline->compressed_bytes < pipeline->packed_bytes;
  return exr_write_scanline_chunk(const_cast<exr_context_t>(pipeline->context), kOnlyPart,
                                  pipeline->chunk.start_y,
                                  hasShrunk ? pipeline->compressed_buffer : pipeline->packed_buffer,
                                  hasShrunk ? pipeline->compressed_bytes : pipeline->packed_bytes);
}

class ExrEncoder : public ImageEncoder {
 public:
  ExrEncoder(const ImageHeader& header, std::ostream& file) : file_(file), size_(header.size) {
    exr_context_initializer_t options{};
    options.size = sizeof options;
    options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    options.user_data = this;
    options.write_fn = write;
    exr_context_t exr = nullptr;
    checkExr(exr_start_write(&exr, "image", EXR_WRITE_FILE_DIRECTLY, &options));
    exr_.reset(exr);
    describeExr(exr, header);
    checkExr(exr_write_header(exr));
  }

  void addRows(std::span<const Row> rows) override {
    for (const Row row : rows) {
      chunk_.insert(chunk_.end(), row.begin(), row.end());
      if (++rowCount_ % kRowsPerChunk == 0 || rowCount_ == size_.height) writeChunk();
    }
  }

 private:
  struct Finish {
    void operator()(exr_context_t exr) const { exr_finish(&exr); }
  };

  /// This leaves errors to the stream's owner, who also sees those at the file's end.
  static std::int64_t write(exr_const_context_t /*exr*/, void* encoder, const void* bytes,
                            std::uint64_t count, std::uint64_t offset,
                            exr_stream_error_func_ptr_t /*onError*/) {
    ExrEncoder& self = *static_cast<ExrEncoder*>(encoder);
    if (offset != self.position_) self.file_.seekp(static_cast<std::streamoff>(offset));
    self.file_.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
    self.position_ = offset + count;
    return static_cast<std::int64_t>(count);
  }

  /// After the last chunk, the library writes the table of their offsets.
  void writeChunk() {
    exr_chunk_info_t chunk{};
    checkExr(exr_write_scanline_chunk_info(exr_.get(), kOnlyPart,
                                           (rowCount_ - 1) / kRowsPerChunk * kRowsPerChunk, &chunk));
    exr_encode_pipeline_t pipeline{};
    checkExr(exr_encoding_initialize(exr_.get(), kOnlyPart, &chunk, &pipeline));
    for (exr_coding_channel_info_t& channel : std::span(pipeline.channels, pipeline.channel_count)) {
      channel.encode_from_ptr = &chunk_[std::string_view("RGBA").find(channel.channel_name) * sizeof(float)];
      channel.user_data_type = EXR_PIXEL_FLOAT;
      channel.user_bytes_per_element = sizeof(float);
      channel.user_pixel_stride = 4 * sizeof(float);
      channel.user_line_stride = channel.user_pixel_stride * size_.width;
    }
    exr_result_t result = exr_encoding_choose_default_routines(exr_.get(), kOnlyPart, &pipeline);
    pipeline.write_fn = writeSmallerForm;
    if (result == EXR_ERR_SUCCESS) result = exr_encoding_run(exr_.get(), kOnlyPart, &pipeline);
    exr_encoding_destroy(exr_.get(), &pipeline);
    checkExr(result);
    chunk_.clear();
  }

  std::ostream& file_;
  Size size_;
  std::uint64_t position_ = 0;
  int rowCount_ = 0;
  std::vector<std::uint8_t> chunk_;
  std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish> exr_;
};

}  // namespace

std::unique_ptr<ImageEncoder> startExr(const ImageHeader& header, std::ostream& file) {
  return std::make_unique<ExrEncoder>(header, file);
}

}  // namespace mainimage
