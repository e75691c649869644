#include "player/session/saving.h"

#include <fmt/format.h>

#include <system_error>

#include "compat/base/limits.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/model/shader.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxStemLength = 48;

/// Keeps only letters and digits, with dashes between words, which is safe in a shell and on any file system.
std::string stemFor(std::string_view title) {
  static const Pattern word("[a-z0-9]+");
  const std::string name = titleForFileNames(title).substr(0, kMaxStemLength);
  std::string stem;
  for (const Match& match : word.findAll(name)) stem.append(stem.empty() ? "" : "-").append(match[0]);
  return stem.empty() ? "shader" : stem;
}

}  // namespace

std::filesystem::path freePath(const std::filesystem::path& folder, std::string_view title,
                               const std::string& extension) {
  return freePathNamed(folder / stemFor(title), extension);
}

std::filesystem::path freePathNamed(const std::filesystem::path& stem, const std::string& extension) {
  std::filesystem::path path = stem.string() + extension;
  std::error_code ignored;
  for (int number = 2; exists(symlink_status(path, ignored)); ++number)
    path = fmt::format("{}-{}{}", stem.string(), number, extension);
  return path;
}

std::string shellQuoted(const std::string& text) {
  return Pattern(R"(\A[\w/.-]*\z)").isIn(text) ? text : singleQuoted(text);
}

Image screenshotOf(Renderer& renderer) {
  const gl::Texture bytes({renderer.size()});  // The image holds floats while the inspector is open.
  renderer.canvas().copy(renderer.image(), bytes);
  Image image{.size = renderer.size(), .texels = renderer.canvas().readBytes(bytes)};
  image.flipRows();
  return image;
}

Recorder::Recorder(std::filesystem::path path) : path_(std::move(path)) {
  writeFile(path_, "");
  file_ = openForWriting(path_);
}

void Recorder::add(const RecordedFrame& frame) {
  const std::string text = encoder_.encode(frame);
  if (const int error = writeAll(file_.number(), std::as_bytes(std::span(text)))) {
    // Half a frame at the end would make all the others unreadable.
    std::error_code ignored;
    resize_file(path_, byteCount_, ignored);
    checkWritten(error, "more of the recording " + path_.string());
  }
  ++frameCount_;
  byteCount_ += text.size();
}

bool Recorder::isFull() const {
  return frameCount_ >= kMaxRecordedFrames || byteCount_ >= limits::kMaxFileBytes / 10 * 9;
}

}  // namespace mainimage
