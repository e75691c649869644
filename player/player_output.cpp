// The part of Player that writes files: screenshots, recordings and exports.
#include <fmt/format.h>

#include "compat/os/files.h"
#include "player/player.h"
#include "runtime/export/image_encoders.h"

namespace mainimage {

void Player::saveScreenshot() {
  const std::filesystem::path path = freePathFor(".png");
  writeFile(path, encodePng(screenshotOf(session_->renderer())));
  announceSaved("Saved " + path.string(), path);
}

void Player::recordFrame() {
  if (!recorder_) return;
  try {
    recorder_->add(session_->lastFrame());
    if (recorder_->isFull()) stopRecording();
  } catch (const SystemError& error) {
    recorder_.reset();
    showErrors(error.diagnostics());
  }
}

void Player::stopRecording() {
  if (!recorder_) return;
  announceSaved(fmt::format("Recorded {} frames. Render them with --replay {}", recorder_->frameCount(),
                            shellQuoted(recorder_->path().string())),
                recorder_->path());
  recorder_.reset();
}

std::filesystem::path Player::freePathFor(const std::string& extension) const {
  return freePath(options_.saveFolder, session_->shader().shader.info.title, extension);
}

void Player::announceSaved(const std::string& text, const std::filesystem::path& path) {
  host_.report({Severity::Note, "saved", text});
  overlay_.announce(text, {{"Show in folder", [this, folder = absolute(path).parent_path()] {
                              showErrorsOf([&] { showFolder(folder); });
                            }}});
}

}  // namespace mainimage
