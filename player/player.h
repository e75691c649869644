#pragma once

#include <functional>
#include <optional>

#include "player/devices/window.h"
#include "player/session/playback_session.h"
#include "player/session/saving.h"
#include "player/session/shader_loader.h"
#include "player/ui/overlay.h"
#include "runtime/input/scripted_input.h"

namespace mainimage {

/// Callbacks into the command line, which has the import options. The first two run on the loader's thread.
struct PlayerHost {
  std::function<Collection(const std::string& path)> openDropped;
  std::function<Collection(const std::string& text)> openPasted;
  /// Returns what Ctrl+S saves: the pasted text itself, or the shader whose id or URL it is.
  std::function<std::string(const std::string& text)> contentsOfPasted;
  std::function<void(const Diagnostic& diagnostic)> report;
};

struct PlayerOptions {
  CompileOptions compiling;
  LiveOptions live;
  Selection first;
  double startSeconds = 0;
  double prerollSeconds = ScriptedInput().prerollSeconds;
  UniformValues uniforms;  // These apply to the first shader only.
  double renderScale = 1;
  bool startsPaused = false;
  bool showsControls = true;
  std::filesystem::path saveFolder;
  WindowState remembered;
};

/// The window's event loop: it drives a PlaybackSession and carries out the user's commands.
class Player {
 public:
  Player(Window& window, PlayerOptions options, PlayerHost host);

  /// Runs until the user closes the window, and returns whether any shader has played.
  /// Throws Error if the first shader fails, unless the user can edit it or move on to another.
  bool run();

 private:
  void rememberWindow();
  void waitForEvents();
  void handle(const SDL_Event& event);
  void handleKey(const SDL_KeyboardEvent& event);
  void perform(PlayerCommand command);
  void performOnSession(PlayerCommand command, PlaybackSession& session);
  void quit();

  void advance();
  void updateActivity();
  [[nodiscard]] bool isInFrame() const { return session_ && session_->drawingSince(); }
  void present();
  [[nodiscard]] PlayerStatus status();
  [[nodiscard]] Size renderSize() const;

  // These are in player_sources.cpp.
  /// Everything that replaces the shader or quits goes through this, so that no edit is lost.
  void leaveShader(const std::function<void()>& proceed);
  void performOnEditor(PlayerCommand command);
  void open(const std::filesystem::path& path);
  void paste(const std::string& text);
  void drop(const std::filesystem::path& path);
  void savePasted();
  void receive(const ShaderLoader::Result& result);
  void showLoopOverrun();
  void showWarnings();
  [[nodiscard]] std::string permissionPrompt() const;

  // These are in player_output.cpp.
  void saveScreenshot();
  void recordFrame();
  void stopRecording();
  /// Shows and prints `text`, with a button that shows the folder of `path`.
  void announceSaved(const std::string& text, const std::filesystem::path& path);
  [[nodiscard]] std::filesystem::path freePathFor(const std::string& extension) const;

  /// Runs `action`, and shows an Error that it throws without ending the player.
  void showErrorsOf(const std::function<void()>& action);
  void showErrors(const Diagnostics& errors);

  Window& window_;
  PlayerOptions options_;
  PlayerHost host_;
  WindowState state_;
  Overlay overlay_;
  LiveMedia live_;
  std::optional<PlaybackSession> session_;
  std::optional<Recorder> recorder_;
  std::string pasted_;  // Pasted text is kept until it is saved, even if it does not compile.
  std::string droppedText_;
  Diagnostics warnings_;
  std::optional<PlaybackClock::TimePoint> loadingSince_;
  std::string activity_;  // This tells the user about a slow load or a slow frame.
  PlaybackClock::TimePoint lastActivityUpdate_;
  PlaybackClock::TimePoint lastPresent_;
  int urgentPresents_ = 0;  // This many presents precede the next slice, to respond to a key or a click.
  bool hasDeclinedDevices_ = false;
  bool hasLoadedBefore_ = false;
  bool isClosing_ = false;
  ShaderLoader loader_;
};

}  // namespace mainimage
