#pragma once

#include "compat/os/file_watcher.h"
#include "player/session/background_loader.h"
#include "player/session/selection.h"

namespace mainimage {

/// Keeps a compiled shader in step with what the user has chosen and with its files. The work is done on
/// another thread, which wakes the event loop when there is news.
class ShaderLoader {
 public:
  enum class Change {
    Switched,  // Another shader than the last that was delivered.
    Edited,
    Rebuilt,  // The same code, for the inspector.
  };

  struct Result {
    LoadResult load;
    Change change = Change::Switched;
  };

  ShaderLoader(Window& window, CompileOptions options, LiveOverrides live);

  /// If it fails, and no edit of a file could mend it, the selection before it stays.
  void select(Selection selection);
  /// The same shader from another source, such as the file that it was saved to.
  void reselect(Selection selection);
  /// Moves through the collection, going round at the ends.
  void stepBy(int shaders);
  void reload();
  void bind(ChannelSlot slot, const std::string& file);
  /// The inspector needs the passes that nothing reads, and a picture of floats.
  void setInspecting(bool isInspecting) { isInspecting_ = isInspecting; }

  /// Call after every event. It starts what is due, and gives the result of the latest request once.
  [[nodiscard]] std::optional<Result> poll();

  [[nodiscard]] const Selection& selection() const { return wanted_.selection; }
  [[nodiscard]] bool isBusy() const { return background_.isBusy(); }
  /// False if the system has refused to watch a file.
  [[nodiscard]] bool isWatching() const { return isWatching_; }

 private:
  struct Choice {
    Selection selection;
    int serial = 0;  // Stays the same through edits.
  };

  void request(Choice choice, bool staysIfBroken);
  void start(Selection selection, const LiveOverrides& live);
  Result receive(LoadResult load);
  void watchFilesOf(const LoadResult& load);

  gl::Device device_;
  CompileOptions options_;
  LiveOverrides live_;
  Choice current_;
  Choice wanted_;
  bool staysIfBroken_ = false;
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
