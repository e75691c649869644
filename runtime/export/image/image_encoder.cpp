#include "runtime/export/image/image_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>
#include <utility>

namespace mainimage {
namespace {

std::string encodeInMemory(const Image& image, decltype(&startPng) start, const ImageHeader& header) {
  std::vector<std::uint8_t> expanded;
  if (image.channels == 1) {
    for (const std::uint8_t red : image.texels) expanded.insert(expanded.end(), {red, 0, 0, 255});
  }
  const Row rgba(image.channels == 1 ? std::as_const(expanded) : image.texels);
  const std::size_t rowBytes = rgba.size() / image.size.height;
  std::vector<Row> rows(image.size.height);
  for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = rgba.subspan(y * rowBytes, rowBytes);
  std::ostringstream file;
  start(header, file)->addRows(rows);
  return std::move(file).str();
}

}  // namespace

std::string encodePng(const Image& image, bool withAlpha) {
  return encodeInMemory(image, startPng, {.size = image.size, .hasAlpha = withAlpha});
}

std::string encodeJpeg(const Image& image, int quality) {
  return encodeInMemory(image, startJpeg, {.size = image.size, .jpegQuality = quality});
}

std::vector<std::uint16_t> toSixteenBits(Row floats) {
  std::vector<std::uint16_t> samples(floats.size() / sizeof(float));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    float value = 0;
    std::memcpy(&value, &floats[i * sizeof value], sizeof value);
    samples[i] = value > 0 ? std::lrint(std::min(value, 1.F) * 65535.0) : 0;  // NaN fails the test.
  }
  return samples;
}

std::string bigEndian(std::uint32_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

std::string panoramaXmp(Size size) {
  return fmt::format(
      R"(<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/"
 GPano:ProjectionType="equirectangular" GPano:UsePanoramaViewer="True"
 GPano:FullPanoWidthPixels="{0}" GPano:FullPanoHeightPixels="{1}"
 GPano:CroppedAreaImageWidthPixels="{0}" GPano:CroppedAreaImageHeightPixels="{1}"
 GPano:CroppedAreaLeftPixels="0" GPano:CroppedAreaTopPixels="0"/></rdf:RDF></x:xmpmeta>
<?xpacket end="r"?>)",
      size.width, size.height);
}

}  // namespace mainimage
