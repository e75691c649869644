#include "player/saving.h"

#include <fmt/core.h>

#include <cerrno>

#include "compat/base/limits.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::size_t kLongestStem = 48;

/// Letters and digits, with single dashes between words: safe in a shell and on any file system.
std::string stemFor(std::string_view title) {
  std::string stem;
  for (const char c : lowercase(std::string(title.substr(0, kLongestStem)))) {
    const bool isKept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (isKept || (!stem.empty() && stem.back() != '-')) stem += isKept ? c : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  for (const std::string_view ending : {"-glsl", "-frag", "-json"}) {
    if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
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

Picture screenshotOf(Renderer& renderer) {
  const gl::Texture bytes({renderer.size()});  // The picture holds floats while it is being inspected.
  renderer.canvas().copy(renderer.image(), bytes);
  Picture picture{.size = renderer.size(), .texels = renderer.canvas().readBytes(bytes)};
  picture.flipRows();
  return picture;
}

Recorder::Recorder(std::filesystem::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
  check();
}

void Recorder::add(const RecordedFrame& frame) {
  const std::string text = encoder_.encode(frame);
  file_ << text << std::flush;  // Whatever ends the program, the file holds whole frames.
  check();
  ++frameCount_;
  byteCount_ += text.size();
}

bool Recorder::isFull() const {
  return frameCount_ >= kMostRecordedFrames || byteCount_ >= limits::kFileBytes / 10 * 9;
}

void Recorder::check() const {
  if (file_) return;
  throw SystemError("unwritable", fmt::format("cannot write {}: {}", path_.string(),
                                              std::generic_category().message(errno)));
}

}  // namespace mainimage
