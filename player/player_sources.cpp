// The part of Player that opens shaders, and takes them over once they have loaded.
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "player/player.h"
#include "runtime/inspect/unfed_inputs.h"

namespace mainimage {
namespace {

std::string titleOf(const ShaderInfo& info) {
  const std::string credit = info.author.empty() ? info.title : info.title + " by " + info.author;
  return credit.empty() ? "mainimage" : credit + " - mainimage";
}

/// Shortens the warnings for the overlay, where they hide the image. The terminal gets them in full.
Diagnostics abridged(Diagnostics warnings) {
  const std::size_t standIns =
      std::erase_if(warnings, [](const Diagnostic& each) { return each.id == "stand-in"; });
  std::erase_if(warnings, [](const Diagnostic& each) {
    return each.severity == Severity::Note || each.id == "needs-permission";
  });
  if (standIns == 0) return warnings;
  const std::string what =
      standIns == 1 ? "A stand-in replaces one" : fmt::format("Stand-ins replace {}", standIns);
  warnings.insert(
      warnings.begin(),
      {Severity::Warning, "stand-in",
       what + " of Shadertoy's textures, so the image differs. Use --media to supply the originals."});
  return warnings;
}

/// Returns whether the user can recover from this failure by editing a file or moving to another shader.
bool isRecoverable(const LoadResult& load) {
  const Selection& selection = load.selection;
  if (selection.count() > 1) return selection.number <= selection.count();
  try {
    std::rethrow_exception(load.failure);
  } catch (const std::exception& error) {
    return dynamic_cast<const ShaderError*>(&error) != nullptr && !selection.path.empty();
  }
}

}  // namespace

void Player::leaveShader(const std::function<void()>& proceed) {
  proceed();
}

void Player::performOnEditor(PlayerCommand command) {
  if (command == PlayerCommand::Save) savePasted();
}

void Player::open(const std::filesystem::path& path) {
  leaveShader([this, path] {
    loader_.select({.open = std::bind_front(host_.openDropped, path.string()), .path = path});
  });
}

void Player::paste(const std::string& text) {
  leaveShader([this, text] {
    loader_.select({.open = std::bind_front(host_.openPasted, text), .pasted = text});
    pasted_ = text;
  });
}

void Player::drop(const std::filesystem::path& path) {
  if (detectMediaFormatOfFile(path) == MediaFormat::Unknown) return open(path);
  const std::optional<ChannelSlot> chosen = overlay_.inspectedChannel();
  const ChannelSlot slot = chosen     ? *chosen
                           : session_ ? slotForDrop(session_->shader(), loader_.selection().dropped)
                                      : ChannelSlot();
  loader_.bind(slot, path);
  overlay_.announce(fmt::format("Bound {} to iChannel{} of {}.", path.filename().string(), slot.channel,
                                nameOfTarget(slot.target)));
}

void Player::savePasted() {
  if (pasted_.empty()) return overlay_.announce("There is no pasted shader to save.");
  const std::string contents = host_.contentsOfPasted(pasted_);
  const bool isJson = trim(contents).starts_with('{') || trim(contents).starts_with('[');
  const bool isShowing = loader_.selection().pasted == pasted_;
  const std::filesystem::path path = freePath(
      options_.saveFolder, isJson && isShowing && session_ ? session_->shader().shader.info.title : "pasted",
      isJson ? ".json" : ".glsl");
  writeFile(path, contents);
  pasted_.clear();
  announceSaved(fmt::format("Saved {}. It reloads whenever you edit it.", path.string()), path);
  Selection saved{.open = std::bind_front(host_.openDropped, path.string()), .path = path};
  isShowing ? loader_.reselect(std::move(saved)) : loader_.select(std::move(saved));
}

void Player::receive(const ShaderLoader::Result& result) {
  const LoadResult& load = result.load;
  const bool isFirst = !std::exchange(hasLoadedBefore_, true);
  if (!load.shader) {
    if (isFirst && !isRecoverable(load)) std::rethrow_exception(load.failure);
    return showErrors(diagnosticsOf(load.failure));
  }
  overlay_.invalidate();
  if (result.change == ShaderLoader::Change::Rebuilt) return session_->rebuild(load.shader);

  stopRecording();  // A recording cannot be replayed across a change of code.
  if (result.change == ShaderLoader::Change::Edited) {
    session_->replace(load.shader);
  } else {
    if (isFirst) load.shader->checkSettable(options_.uniforms);
    const ScriptedInput start{.startSeconds = std::exchange(options_.startSeconds, 0),
                              .prerollSeconds = options_.prerollSeconds,
                              .uniforms = std::exchange(options_.uniforms, {})};
    session_.emplace(load.shader, live_, renderSize(), start.startSeconds, start.uniforms, Slicing::Fine);
    session_->preroll(start);
    session_->setPaused(std::exchange(options_.startsPaused, false));
    warnings_.clear();
    hasDeclinedDevices_ = false;
    overlay_.reveal();
  }
  window_.setTitle(titleOf(load.shader->shader.info));

  Diagnostics warnings = load.shader->shader.notes;
  warnings.insert(warnings.end(), load.shader->warnings.begin(), load.shader->warnings.end());
  append(warnings, findUnfedInputs(*load.shader, session_->uniforms()));
  if (!loader_.isWatching()) {
    warnings.push_back({Severity::Warning, "not-watching",
                        fmt::format("The system cannot watch any more files, so edits are not noticed. "
                                    "Reload with {}, or raise the fs.inotify limits with sysctl.",
                                    keysOf(PlayerCommand::Reload, true))});
  }
  if (warnings != std::exchange(warnings_, warnings)) std::ranges::for_each(warnings, host_.report);
  overlay_.setErrors({});
}

void Player::showLoopOverrun() {
  const std::optional<LoopOverrun> overrun = session_->renderer().takeLoopOverrun();
  if (!overrun) return;
  if (overrun->diagnostic.severity == Severity::Error) return showErrors({overrun->diagnostic});
  if (std::ranges::count(warnings_, overrun->diagnostic.id, &Diagnostic::id) == 0)
    host_.report(warnings_.emplace_back(overrun->diagnostic));
}

void Player::showWarnings() {
  std::ranges::for_each(live_.takeNewProblems(), host_.report);
  Diagnostics shown = warnings_;
  shown.insert(shown.end(), live_.problems().begin(), live_.problems().end());
  overlay_.setWarnings(abridged(shown));
}

std::string Player::permissionPrompt() const {
  const std::set<ChannelKind> devices = live_.pendingPermissions();
  if (devices.empty() || hasDeclinedDevices_) return "";
  return fmt::format("This shader wants to use your {}.", devices.size() > 1 ? "microphone and camera"
                                                          : devices.contains(ChannelKind::Webcam)
                                                              ? "camera"
                                                              : "microphone");
}

}  // namespace mainimage
