// The part of Player that writes files: screenshots, recordings and exports.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "compat/os/system.h"
#include "player/export/export_dialog.h"
#include "player/export/selection_transfer.h"
#include "player/gallery/playlist_file.h"
#include "player/player.h"
#include "player/ui/widgets.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

/// Returns the whole path, so that the user can find the file without knowing the current folder.
std::string shownPathOf(const std::filesystem::path& path) {
  return normalPath(absolutePath(path)).string();
}

/// A running export or recording creates its file only at the end, so that name, `reserved`, looks free.
std::filesystem::path avoidReserved(const std::filesystem::path& path,
                                    const std::filesystem::path& reserved) {
  if (shownPathOf(path) != shownPathOf(reserved)) return path;
  return freePathNamed(path.parent_path() / (path.stem().string() + "-2"), path.extension().string());
}

/// Returns the options of `render` for the sliders and the mouse as they are now, in an image of `size`.
std::vector<std::string> inputOptionsOf(const PlaybackSession& session, Size size) {
  std::vector<std::string> options;
  for (const auto& [name, value] : session.uniforms()) {
    try {
      session.shader().checkSettable({{name, value}});
      options.push_back(fmt::format("--set={}={}", name, fmt::join(value, ",")));
    } catch (const InputError&) {
      // An edit has removed the uniform.
    }
  }
  const RecordedFrame& last = session.lastFrame();
  const MouseInput mouse =
      last.scaled(1.0 * size.width / last.size.width, 1.0 * size.height / last.size.height).input.mouse;
  if (mouse.iMouse != MouseInput().iMouse)
    options.push_back(fmt::format("--mouse={}", fmt::join(mouse.iMouse, ",")));
  return options;
}

}  // namespace

void Player::saveScreenshot() {
  const std::filesystem::path path = freePathFor(".png");
  writeFile(path, encodePng(screenshotOf(session_->renderer())));
  announceSaved("Saved " + shownPathOf(path), path);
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

std::filesystem::path Player::freePathFor(const std::string& extension) const {
  const std::filesystem::path path =
      freePath(options_.saveFolder, session_->shader().shader.info.title, extension);
  return export_ ? avoidReserved(path, export_->output()) : path;
}

void Player::stopRecording() {
  if (!recorder_) return;
  lastInputRecording_ = recorder_->path();
  const auto replay = [this] {
    if (lastInputRecording_.empty()) return;
    exportSettings_.replays = true;
    if (exportSettings_.isStill()) exportSettings_.choose(OutputName("video.mp4").format(), false);
    showExportDialog(true);
  };
  announceSaved(fmt::format("Recorded {} frames of input to {}", recorder_->frameCount(),
                            shownPathOf(lastInputRecording_)),
                lastInputRecording_, {{"Render them", replay}},
                ". Render them with --replay " + shellQuoted(lastInputRecording_.string()));
  recorder_.reset();
}

void Player::toggleVideoRecording() {
  if (videoRecorder_) return videoRecorder_->stop(session_->renderer().image());
  videoRecorder_.emplace(freePathFor(".mp4"), autoScale_ ? window_.imageSize() : session_->size(),
                         window_.device(), live_.hasSound() ? &live_.recordingMixer() : nullptr);
}

void Player::showExportDialog(bool isShown) {
  if (isShown && export_) return overlay_.announce("Wait for this export to finish, or cancel it.");
  showsExportDialog_ = isShown;
  startsExportAfterFrame_ = false;
  overlay_.invalidate();
  if (!isShown) return;
  SDL_StartTextInput();  // The first field needs some frames to take the keyboard, and no letter may be lost.
  ExportSettings& settings = exportSettings_;
  if (settings.name.empty())
    settings.name = freePath({}, session_->shader().shader.info.title, ".none").stem().string();
  const std::optional<std::array<int, 2>>& fixedSize = session_->shader().shader.fixedSize;
  settings.shaderSize = fixedSize ? std::optional(Size{(*fixedSize)[0], (*fixedSize)[1]}) : std::nullopt;
  if (settings.isStill()) settings.startSeconds = session_->clock().seconds();
}

std::filesystem::path Player::exportPath() const {
  const ExportSettings& settings = exportSettings_;
  const bool isFolder = settings.isSequence || settings.rendersAll;
  const std::filesystem::path path =
      freePathNamed(options_.saveFolder / settings.stem(), isFolder ? "" : settings.format->extension);
  return videoRecorder_ ? avoidReserved(path, videoRecorder_->path()) : path;
}

std::filesystem::path Player::playingCollection() const {
  if (playing_.path.empty()) return {};
  if (playing_.count() > 1) return shownPathOf(playing_.path);
  return !galleryOrder_.empty() && isBelow(playing_.path, gallery_.folder()) ? gallery_.folder() : "";
}

void Player::drawExportPanel(GuiFrame& frame) {
  const ExportContext context = {!lastInputRecording_.empty(),
                                 frame.gui.prepare(playingCollection().string(), std::string::npos),
                                 shownPathOf(exportPath()), [this] { startExport(); }};
  exportSettings_.replays &= context.hasInputRecording;
  exportSettings_.rendersAll &= !context.collection.empty() && !exportSettings_.replays;
  drawExportDialog(frame, exportSettings_, context);
  if (!frame.gui.needsAnotherFrame() && std::exchange(startsExportAfterFrame_, false))
    frame.actions.callbacks.push_back(context.start);
}

void Player::startExport() {
  showExportDialog(false);
  const ExportSettings& settings = exportSettings_;
  const std::filesystem::path path = shownPathOf(exportPath());
  std::filesystem::path output = path;
  if (settings.rendersAll) output /= "{title}";
  if (settings.isSequence) output /= "%05d";
  if (output != path) output += settings.format->extension;

  std::vector<std::string> arguments = renderOptionsOf(settings);
  const auto add = [&](const std::vector<std::string>& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  };
  add({settings.rendersAll ? playingCollection().string() : "-", "--output=" + output.string(),
       "--stand-ins"});
  add(host_.gallery.optionsFor(addressOf(playing_)));
  if (settings.replays) add({"--replay=" + lastInputRecording_.string()});
  if (!settings.replays && !settings.rendersAll) add(inputOptionsOf(*session_, settings.size()));
  export_.emplace(std::move(arguments), settings.rendersAll ? "" : describeSelection(playing_), path);
  hasWarnedOfExport_ = false;
}

void Player::announceExport(const ExportProcess::Result& result, const std::filesystem::path& path) {
  if (result.succeeded) announceSaved("Exported " + path.string(), path);
  if (result.wasCancelled) {
    // The last note of `render` names the file that holds the frames so far.
    const bool keptFrames =
        !result.messages.empty() && result.messages.back().message.starts_with("Interrupted");
    announceSaved(keptFrames ? result.messages.back().message : "The export was cancelled.", path);
  }
  Diagnostics problems = result.messages;
  std::erase_if(problems, [&](const Diagnostic& problem) {
    return problem.severity == Severity::Note || std::ranges::any_of(warnings_, [&](const Diagnostic& known) {
             return problem.message.ends_with(known.message);
           });
  });
  if (!problems.empty()) showErrors(problems);
}

void Player::updateOutputs() {
  std::string texts;
  for (const PlayerTask& task : tasks()) texts += task.text;
  if (texts != std::exchange(shownTasks_, texts)) overlay_.invalidate();

  if (const std::optional<ExportProcess::Result> result = export_ ? export_->result() : std::nullopt) {
    const std::filesystem::path path = export_->output();
    export_.reset();
    announceExport(*result, path);
  }
  if (!videoRecorder_) return;
  const std::filesystem::path path = videoRecorder_->path();
  try {
    videoRecorder_->update(session_->renderer().image(), std::exchange(hasNewImageToRecord_, false));
    if (!videoRecorder_->isFinished()) return;
  } catch (const Error&) {
    videoRecorder_.reset();
    throw;
  }
  videoRecorder_.reset();
  announceSaved("Recorded " + shownPathOf(path), path);
}

std::vector<PlayerTask> Player::tasks() {
  std::vector<PlayerTask> tasks;
  if (recorder_) tasks.push_back({"Recording the input", {}, {"Stop", [this] { stopRecording(); }}});
  if (videoRecorder_) {
    const auto seconds = static_cast<int>(videoRecorder_->seconds());
    tasks.push_back({videoRecorder_->isRecording()
                         ? fmt::format("Recording {}:{:02}", seconds / 60, seconds % 60)
                         : "Finishing the video...",
                     {},
                     {"Stop", [this] { perform(PlayerCommand::Record); }}});
  }
  if (export_) {
    const double progress = export_->progress();
    const std::string name = export_->output().filename().string();
    tasks.push_back({export_->isCancelled()
                         ? "Cancelling " + name
                         : fmt::format("Exporting {}: {:.0f}%", name, std::floor(100 * progress)),
                     progress,
                     {"Cancel", [this] { export_->cancel(); }}});
  }
  return tasks;
}

void Player::savePlaylist(const std::vector<ShaderAddress>& shaders) {
  if (shaders.empty()) return overlay_.announce("Select shaders first, with Ctrl+click or Ctrl+Enter.");
  const std::filesystem::path path = shownPathOf(freePath(options_.saveFolder, "playlist", ".toml"));
  writeFile(path, playlistTextOf(shaders, path.parent_path()));
  const std::string command = "mainimage kiosk " + shellQuoted(path.string());
  announceSaved(fmt::format("Saved a playlist of {} to {}", shaders.size(), path.string()), path,
                {{"Copy the command that plays it", [command] { SDL_SetClipboardText(command.c_str()); }}});
}

void Player::announceSaved(const std::string& text, const std::filesystem::path& path,
                           std::vector<MessageButton> buttons, const std::string& terminalAdvice) {
  host_.report({Severity::Note, "saved", text + terminalAdvice});
  buttons.push_back({"Show in folder", std::bind_front(openOnDesktop, absolutePath(path).parent_path())});
  overlay_.announce(text, std::move(buttons));
}

}  // namespace mainimage
