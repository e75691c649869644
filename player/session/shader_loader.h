#pragma once

#include "compat/os/file_watcher.h"
#include "player/session/background_loader.h"
#include "player/session/selection.h"

namespace mainimage {

/// Loads the shader that the user selects, and reloads it when one of its files changes. The work is done in
/// the background, and the event loop is woken when there is a result.
class ShaderLoader {
 public:
  enum class Change {
    Switched,  // This is a different shader from the last result's.
    Edited,
    Rebuilt,  // The same code was compiled again for the inspector.
  };

  struct Result {
    LoadResult load;
    Change change = Change::Switched;
    int serial = 0;  // This differs from serial() if the selection has failed and was dropped.
  };

  ShaderLoader(Window& window, CompileOptions options, LiveOverrides live);

  /// If loading fails and the user cannot fix that by editing a file, the previous selection stays.
  void select(Selection selection);
  /// Switches to another source of the same shader, such as the file that it was saved to.
  void reselect(Selection selection);
  /// Compiles the editor's version of the selected shader, or its files again if `edits` is null.
  void edit(std::shared_ptr<const EditedSource> edits, const OpenFile& openFile);
  /// Moves through the collection, wrapping around at the ends.
  void stepBy(int shaders);
  void reload();
  void bind(ChannelSlot slot, const std::string& file);
  /// While inspecting, shaders are compiled with their unused passes and a floating-point image.
  void setInspecting(bool isInspecting) { isInspecting_ = isInspecting; }

  /// Call this after every event. It starts any reload that is due, and returns the latest result once.
  [[nodiscard]] std::optional<Result> poll();

  [[nodiscard]] const Selection& selection() const { return wanted_.selection; }
  /// This identifies the selected shader, and does not change when it is edited.
  [[nodiscard]] int serial() const { return wanted_.serial; }
  /// Returns the options for another build of the shader that was loaded last.
  [[nodiscard]] CompileOptions rebuildOptions() const;
  [[nodiscard]] bool isBusy() const { return background_.isBusy(); }
  /// Returns false if the system has refused to watch a file.
  [[nodiscard]] bool isWatching() const { return isWatching_; }

 private:
  struct Request {
    Selection selection;
    int serial = 0;
  };

  void request(Request wanted, bool keepOnFailure, bool keepsMedia = false);
  void start(Selection selection, const LiveOverrides& live, bool keepsMedia);
  Result receive(LoadResult load);
  void watchFilesOf(const LoadResult& load);

  gl::Device device_;
  CompileOptions options_;
  LiveOverrides live_;
  Request current_;
  Request wanted_;
  bool keepOnFailure_ = false;
  bool isCurrentStale_ = false;  // A file of `current_` has changed, and has not been read since.
  bool isRebuilding_ = false;
  bool isInspecting_ = false;
  int lastSerial_ = 0;
  int deliveredSerial_ = -1;
  std::shared_ptr<const CompiledShader> delivered_;
  bool wasBuiltForInspecting_ = false;
  bool buildsForInspecting_ = false;
  std::vector<std::filesystem::path> files_;
  bool isWatching_ = true;

  FileWatcher watcher_;
  SharedContext context_;
  BackgroundLoader background_;
};

}  // namespace mainimage
