// The part of Player that opens shaders, and takes them over once they have loaded.
#include <fmt/format.h>

#include <algorithm>

#include "compat/list_shaders.h"
#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/player.h"
#include "runtime/inspect/unfed_inputs.h"

namespace mainimage {
namespace {

std::string titleOf(const ShaderInfo& info) {
  const std::string credit = info.author.empty() ? info.title : info.title + " by " + info.author;
  return credit.empty() ? "mainimage" : credit + " - mainimage";
}

Place placeOfFolder(const std::filesystem::path& folder) {
  return {Place::Kind::Folder, {realPath(folder).string()}, true};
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
  if (editor_.workspace().prepareToLeave()) proceed();
}

EditorHost Player::editorHost() {
  return {.openAs = host_.openAs,
          .contentsOfPasted = host_.contentsOfPasted,
          .isSupplied = belongsToProgram,
          .announce = std::bind_front(&Overlay::announce, &overlay_),
          .announceSaved =
              [this](const std::filesystem::path& file, std::size_t number) {
                announceSaved("Saved " + normalPath(file).string(), file);
                addRecentShader({.path = realPath(file).string(), .number = number});
              },
          .report = host_.report,
          .showEditor =
              [this] {
                if (!state_.layout.showsEditor) perform(PlayerCommand::Edit);
              },
          .saveFolder = options_.saveFolder};
}

void Player::performOnEditor(PlayerCommand command) {
  editor_.perform(command);
  // The errors move between the editor and the overlay.
  if (command != PlayerCommand::Save)
    overlay_.setErrors(state_.layout.showsEditor ? Diagnostics() : editor_.workspace().errors());
}

void Player::selectFirstShader() {
  if (gallery_.isOpen() || !options_.first.open) return;
  Selection first = std::exchange(options_.first, {});
  if (!loader_.isBusy()) loader_.select(std::move(first));
}

void Player::showGallery(bool isShown) {
  if (isShown == gallery_.isOpen()) return;
  isShown ? gallery_.open() : gallery_.close();
  showsExportDialog_ = false;
  overlay_.invalidate();
  if (!session_) return window_.setTitle(isShown ? "Gallery - mainimage" : "mainimage");
  if (isShown) wasPausedByGallery_ = !session_->clock().isPaused();
  if (wasPausedByGallery_) session_->setPaused(isShown);
}

void Player::playFromGallery(std::vector<ShaderAddress> shown, std::size_t index) {
  showGallery(false);
  leaveShader([this, order = std::move(shown), index] {
    const ShaderAddress& address = order.at(index);
    loader_.select({.open = address.path.empty() ? std::bind_front(host_.openPasted, address.text)
                                                 : std::bind_front(host_.openDropped, address.path),
                    .number = address.pick(),
                    .path = address.path,
                    .pasted = address.text});
    galleryOrder_ = order;
    galleryIndex_ = index;
  });
}

void Player::stepBy(int shaders) {
  if (galleryOrder_.empty()) return leaveShader([this, shaders] { loader_.stepBy(shaders); });
  playFromGallery(galleryOrder_, (galleryIndex_ + galleryOrder_.size() + shaders) % galleryOrder_.size());
}

void Player::open(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool isForGallery =
      options_.showsControls && is_directory(path, ignored) && findProjectsIn(path).empty();
  if (isForGallery) gallery_.goTo(placeOfFolder(path));
  showGallery(isForGallery);
  if (isForGallery) return;
  leaveShader([this, path] {
    galleryOrder_.clear();
    loader_.select({.open = std::bind_front(host_.openDropped, path.string()), .path = path});
  });
}

void Player::paste(const std::string& text) {
  showGallery(false);
  leaveShader([this, text] {
    galleryOrder_.clear();
    loader_.select({.open = std::bind_front(host_.openPasted, text), .pasted = text});
  });
}

void Player::drop(const std::filesystem::path& path) {
  if (detectMediaFormatOfFile(path) == MediaFormat::Unknown) return open(path);
  if (!overlay_.inspectedChannel() && editor_.bindDropped(path)) return;
  const std::optional<ChannelSlot> chosen = overlay_.inspectedChannel();
  const ChannelSlot slot = chosen     ? *chosen
                           : session_ ? slotForDrop(session_->shader(), loader_.selection().dropped)
                                      : ChannelSlot();
  loader_.bind(slot, path.string());
  overlay_.announce(fmt::format("Bound {} to iChannel{} of {}.", path.filename().string(), slot.channel,
                                nameOfTarget(slot.target)));
}

void Player::receive(const ShaderLoader::Result& result) {
  const LoadResult& load = result.load;
  const bool isFirst = !std::exchange(hasLoadedBefore_, true);
  if (!isFirst) options_.showsWelcome &= result.change != ShaderLoader::Change::Switched;
  if (result.change == ShaderLoader::Change::Switched) offerCollection(load.selection);
  if (result.change == ShaderLoader::Change::Switched && load.selection.edits) galleryOrder_.clear();
  editor_.workspace().receive(result);
  if (!load.shader) {
    if (isFirst && !isRecoverable(load)) std::rethrow_exception(load.failure);
    const Diagnostics errors = diagnosticsOf(load.failure);
    // The terminal does not get the errors of half-typed code.
    return result.serial == loader_.serial() ? showCodeErrors(errors, !load.selection.edits)
                                             : showErrors(errors);
  }
  overlay_.invalidate();
  if (result.change == ShaderLoader::Change::Rebuilt) return session_->rebuild(load.shader);

  stopRecording();  // A recording cannot be replayed across a change of code.
  playing_ = load.selection;
  licence_.clear();
  if (result.change == ShaderLoader::Change::Edited) {
    session_->replace(load.shader);
  } else {
    if (isFirst) load.shader->checkSettable(options_.uniforms);
    const ScriptedInput start{.startSeconds = std::exchange(options_.startSeconds, 0),
                              .prerollSeconds = options_.prerollSeconds,
                              .uniforms = std::exchange(options_.uniforms, {})};
    autoScale_.reset();
    session_.emplace(load.shader, live_, renderSize(), start.startSeconds, start.uniforms, Slicing::Fine);
    session_->preroll(start);
    wasPausedByGallery_ = !options_.startsPaused;
    session_->setPaused(std::exchange(options_.startsPaused, false) || gallery_.isOpen());
    if (!playing_.path.empty() && !gallery_.isOpen()) addRecentShader(addressOf(playing_));
    lastInputRecording_.clear();
    exportSettings_.name.clear();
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
  if (warnings != std::exchange(warnings_, warnings) && !load.selection.edits)
    std::ranges::for_each(warnings, host_.report);
  overlay_.setErrors({});
}

void Player::offerCollection(const Selection& selection) {
  const std::shared_ptr<const Collection>& collection = selection.collection;
  if (!collection || !galleryOrder_.empty() ||
      collection == std::exchange(offeredCollection_, collection).lock())
    return;
  gallery_.forgetOpened();
  if (selection.count() < 2) return;
  const bool isOffered = options_.showsControls && (hasLoadedBefore_ || !selection.number);
  if (!collection->files.empty()) {
    gallery_.goTo(placeOfFolder(selection.path));
    if (isOffered) showGallery(true);
    return;
  }
  gallery_.goTo({Place::Kind::Opened, addressOf({.path = selection.path, .pasted = selection.pasted})});
  if (isOffered) {
    overlay_.announce(fmt::format("There are {} shaders in this {}.", selection.count(),
                                  selection.path.empty() ? "text" : "file"),
                      {{"Show all", [this] { showGallery(true); }}});
  }
}

}  // namespace mainimage
