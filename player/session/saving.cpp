#include "player/session/saving.h"

#include <fmt/format.h>

#include <system_error>

#include "compat/base/file_names.h"
#include "compat/base/limits.h"
#include "compat/model/shader.h"
#include "compat/os/files.h"

namespace mainimage {

std::filesystem::path freePath(const std::filesystem::path& folder, std::string_view title,
                               const std::string& extension) {
  return freePathNamed(folder / safeFileName(titleForFileNames(title), "shader", NameCharacters::Words),
                       extension);
}

std::filesystem::path freePathNamed(const std::filesystem::path& stem, const std::string& extension) {
  std::filesystem::path path = stem.string() + extension;
  std::error_code ignored;
  for (int number = 2; exists(symlink_status(path, ignored)); ++number)
    path = fmt::format("{}-{}{}", stem.string(), number, extension);
  return path;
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
