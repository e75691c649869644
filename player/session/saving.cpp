#include "player/session/saving.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "compat/base/limits.h"
#include "compat/base/text.h"
#include "compat/model/shader.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxStemLength = 48;

bool isLowerLetterOrDigit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
}

/// Letters and digits, with single dashes between words: safe in a shell and on any file system.
std::string stemFor(std::string_view title) {
  const std::string name = titleForFileNames(title);
  std::string stem;
  for (const char c : name.substr(0, kMaxStemLength)) {
    const bool isKept = isLowerLetterOrDigit(c);
    if (isKept || (!stem.empty() && stem.back() != '-')) stem += isKept ? c : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "shader" : stem;
}

}  // namespace

std::filesystem::path freePath(const std::filesystem::path& folder, std::string_view title,
                               const std::string& extension) {
  const std::string stem = stemFor(title);
  std::filesystem::path path = folder / (stem + extension);
  std::error_code ignored;
  for (int number = 2; exists(symlink_status(path, ignored)); ++number)
    path = folder / fmt::format("{}-{}{}", stem, number, extension);
  return path;
}

std::string shellQuoted(const std::string& text) {
  const auto isPlain = [](char c) {
    return isLowerLetterOrDigit(c) || std::string_view("/._-").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(lowercase(text), isPlain) ? text : singleQuoted(text);
}

Image screenshotOf(Renderer& renderer) {
  const gl::Texture bytes({renderer.size()});  // The picture holds floats while it is being inspected.
  renderer.canvas().copy(renderer.image(), bytes);
  Image picture{.size = renderer.size(), .texels = renderer.canvas().readBytes(bytes)};
  picture.flipRows();
  return picture;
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
    throw SystemError("unwritable", fmt::format("cannot write {}: {}", path_.string(),
                                                std::generic_category().message(error)));
  }
  ++frameCount_;
  byteCount_ += text.size();
}

bool Recorder::isFull() const {
  return frameCount_ >= kMaxRecordedFrames || byteCount_ >= limits::kMaxFileBytes / 10 * 9;
}

}  // namespace mainimage
