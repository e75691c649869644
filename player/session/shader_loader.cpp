#include "player/session/shader_loader.h"

#include "compat/os/paths.h"

namespace mainimage {
namespace {

/// Makes the next load read the selection's file again.
void forgetContents(Selection& selection) {
  // A folder is not listed again, which could shift its shaders' numbers. Each entry rereads its own file.
  std::error_code ignored;
  const bool isFolderOfShaders = is_directory(selection.path, ignored) && selection.count() > 1;
  if (!selection.path.empty() && !isFolderOfShaders) selection.collection.reset();
}

}  // namespace

ShaderLoader::ShaderLoader(Window& window, CompileOptions options, LiveOverrides live)
    : device_(window.device()),
      options_(std::move(options)),
      live_(std::move(live)),
      watcher_([] { wakeEventLoop(); }),
      context_(window.shareContext()) {}

void ShaderLoader::select(Selection selection) {
  const bool isEditable = !selection.path.empty() || selection.edits;
  request({std::move(selection), ++lastSerial_}, isEditable);
}

void ShaderLoader::reselect(Selection selection) {
  selection.dropped = wanted_.selection.dropped;
  request({std::move(selection), wanted_.serial}, true);
}

void ShaderLoader::edit(std::shared_ptr<const EditedSource> edits, const OpenFile& openFile) {
  Request edited = wanted_;
  edited.selection.edits = std::move(edits);
  edited.selection.openFile = openFile;
  if (!edited.selection.edits) forgetContents(edited.selection);
  request(std::move(edited), true, true);
}

void ShaderLoader::stepBy(int shaders) {
  Selection next = wanted_.selection;
  const auto count = static_cast<std::int64_t>(next.count());
  if (count < 2 || !next.number) return;
  next.number = (static_cast<std::int64_t>(*next.number) - 1 + shaders % count + count) % count + 1;
  next.dropped.clear();
  next.edits.reset();
  next.openFile = nullptr;
  request({std::move(next), ++lastSerial_}, true);
}

void ShaderLoader::reload() {
  Request again = wanted_;
  if (!again.selection.edits) forgetContents(again.selection);
  if (again.selection.collection || again.selection.open || again.selection.edits)
    request(std::move(again), !isBusy() || keepOnFailure_);
}

void ShaderLoader::bind(ChannelSlot slot, const std::string& file) {
  Request bound = wanted_;
  bound.selection.dropped[slot] = file;
  request(std::move(bound), false);
}

std::optional<ShaderLoader::Result> ShaderLoader::poll() {
  if (watcher_.takeChange()) {
    isCurrentStale_ = true;
    reload();
  }
  std::optional<Result> result;
  if (std::optional<LoadResult> load = background_.poll()) result = receive(std::move(*load));
  // A selection that failed may have taken the place of a reload.
  if (!isBusy() && std::exchange(isCurrentStale_, false)) reload();
  if (!isBusy() && delivered_ && wasBuiltForInspecting_ != isInspecting_) {
    isRebuilding_ = true;
    start({.open = [shader = delivered_->shader] { return collectionOf(shader); }}, {}, true);
  }
  return result;
}

void ShaderLoader::request(Request wanted, bool keepOnFailure, bool keepsMedia) {
  wanted_ = std::move(wanted);
  keepOnFailure_ = keepOnFailure;
  isRebuilding_ = false;
  start(wanted_.selection, live_, keepsMedia && wanted_.serial == deliveredSerial_);
}

CompileOptions ShaderLoader::rebuildOptions() const {
  CompileOptions options = options_;
  options.keepUnreadPasses = options.keepFloatImage = isInspecting_;
  options.earlierBuild = delivered_;
  return options;
}

void ShaderLoader::start(Selection selection, const LiveOverrides& live, bool keepsMedia) {
  CompileOptions options = rebuildOptions();
  if (!keepsMedia) options.earlierBuild.reset();
  buildsForInspecting_ = isInspecting_;
  background_.start(context_, std::bind_front(loadSelection, std::move(selection), device_, options, live));
}

ShaderLoader::Result ShaderLoader::receive(LoadResult load) {
  if (load.shader) delivered_ = load.shader;
  if (load.shader || isRebuilding_) wasBuiltForInspecting_ = buildsForInspecting_;
  if (isRebuilding_) return {std::move(load), Change::Rebuilt, wanted_.serial};

  const Change change = wanted_.serial == deliveredSerial_ ? Change::Edited : Change::Switched;
  if (load.shader) deliveredSerial_ = wanted_.serial;
  const bool isNew = wanted_.serial != current_.serial;
  const bool failedToOpen = isNew && !load.selection.collection && !load.selection.edits;
  // A new collection stays selected even if its first shader fails, so the user can step to the others.
  if (load.shader || (keepOnFailure_ && !failedToOpen) || (isNew && load.selection.count() > 1)) {
    if (isNew) files_.clear();
    current_ = {load.selection, wanted_.serial};
    watchFilesOf(load);
  }
  isCurrentStale_ &= wanted_.serial != current_.serial;
  return {std::move(load), change, std::exchange(wanted_, current_).serial};
}

void ShaderLoader::watchFilesOf(const LoadResult& load) {
  const bool wasImported = load.shader || !load.files.empty();
  if (wasImported) files_ = load.files;
  std::vector<std::filesystem::path> paths = files_;
  if (const std::filesystem::path& source = load.selection.path; !wasImported && !source.empty()) {
    // It is unknown which file is wrong or missing, so the whole folder is watched.
    std::error_code ignored;
    paths.push_back(is_directory(source, ignored) ? source : absolutePath(source).parent_path());
  }
  isWatching_ = watcher_.watch(paths, load.readAt);
}

}  // namespace mainimage
