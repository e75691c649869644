#pragma once

#include <functional>
#include <optional>

#include "player/devices/window.h"
#include "player/session/playback_session.h"
#include "player/session/saving.h"
#include "player/session/shader_loader.h"
#include "player/ui/overlay.h"

namespace mainimage {

/// What the player leaves to the program around it. The first two are called on another thread.
struct PlayerHost {
  std::function<Collection(const std::string& path)> openDropped;
  std::function<Collection(const std::string& text)> openPasted;
  /// What to save for pasted text: that text, or the shader that it names.
  std::function<std::string(const std::string& text)> contentsOfPasted;
  std::function<void(const Diagnostic& diagnostic)> report;
};

struct PlayerOptions {
  CompileOptions compiling;
  LiveOptions live;
  Selection first;
  double startSeconds = 0;
  UniformValues uniforms;  // For the first shader.
  double renderScale = 1;
  bool startsPaused = false;
  bool showsControls = true;
  std::filesystem::path saveFolder;
};

/// The window's event loop: it feeds a Show, and does what the keys and the overlay ask for.
class Player {
 public:
  Player(Window& window, PlayerOptions options, PlayerHost host);

  /// Returns when the user closes the window, saying whether any shader has played.
  /// Throws Error if the first one fails and neither editing a file nor stepping on could help.
  bool run();

 private:
  void waitForEvents();
  void handle(const SDL_Event& event);
  void handleMouse(const SDL_Event& event);
  void handleKey(const SDL_KeyboardEvent& event);
  void handleDrop(const SDL_DropEvent& event);
  void perform(PlayerCommand command);
  void performOnSession(PlayerCommand command, PlaybackSession& session);

  void receive(const ShaderLoader::Result& result);
  void advance();
  void showWarnings();
  [[nodiscard]] std::string question() const;
  void present();
  [[nodiscard]] PlayerStatus status();
  [[nodiscard]] Size renderSize() const;

  void paste(std::string text);
  void drop(const std::filesystem::path& path);
  void savePasted();
  void saveScreenshot();
  void stopRecording();
  [[nodiscard]] std::filesystem::path freePathFor(const std::string& extension) const;

  /// An Error that `action` throws is shown, and the player goes on.
  void attempt(const std::function<void()>& action);
  void showErrors(const Diagnostics& errors);
  void announce(const std::string& text);

  Window& window_;
  PlayerOptions options_;
  PlayerHost host_;
  Overlay overlay_;
  LiveMedia live_;
  std::optional<PlaybackSession> session_;
  std::optional<Recorder> recorder_;
  std::string pasted_;  // Until it is saved, even if it does not play.
  std::string droppedText_;
  Diagnostics warnings_;
  std::optional<PlaybackClock::TimePoint> loadingSince_;
  bool showsLoading_ = false;
  bool hasDeclinedDevices_ = false;
  bool hasLoadedBefore_ = false;
  bool isClosing_ = false;
  ShaderLoader loader_;
};

}  // namespace mainimage
