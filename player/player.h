#pragma once

#include <functional>
#include <optional>

#include "player/auto_scale.h"
#include "player/devices/window.h"
#include "player/editor/editor.h"
#include "player/export/export_process.h"
#include "player/export/export_settings.h"
#include "player/export/video_recorder.h"
#include "player/gallery/gallery.h"
#include "player/session/playback_session.h"
#include "player/session/saving.h"
#include "player/session/shader_loader.h"
#include "player/ui/overlay.h"
#include "runtime/input/scripted_input.h"

namespace mainimage {

/// Callbacks into the command line, which has the import options. The first three run on the loader's thread.
struct PlayerHost {
  std::function<Collection(const std::string& path)> openDropped;
  std::function<Collection(const std::string& text)> openPasted;
  /// Opens a file with the options that apply to `original`.
  std::function<Collection(const ShaderAddress& original, const std::string& path)> openAs;
  /// Returns the pasted text itself, or the JSON of the shader whose id or URL it is.
  std::function<std::string(const std::string& text)> contentsOfPasted;
  std::function<void(const Diagnostic& diagnostic)> report;
  /// Its `optionsFor` also serves the `render` process of an export.
  GalleryOptions gallery;
};

struct PlayerOptions {
  CompileOptions compiling;
  LiveOptions live;
  Selection first;
  double startSeconds = 0;
  double prerollSeconds = ScriptedInput().prerollSeconds;
  UniformValues uniforms;             // These apply to the first shader only.
  std::optional<double> renderScale;  // It may be kAutomaticScale. By default, the last window decides that.
  bool showsWelcome = false;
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
  /// Handles a key or text while the gallery or the export dialog has the keyboard.
  void handleKeyInDialog(const SDL_Event& event);
  void perform(PlayerCommand command);
  void performOnSession(PlayerCommand command, PlaybackSession& session);
  /// Unless `isForced`, it first warns of an export that would be cancelled.
  void quit(bool isForced = false);

  void advance();
  void advancePreviews();
  void updateActivity();
  [[nodiscard]] bool isInFrame() const { return session_ && session_->drawingSince() && !gallery_.isOpen(); }
  void present();
  [[nodiscard]] PlayerStatus status();
  void setRenderScale(double scale);
  [[nodiscard]] Size renderSize() const;

  // These are in player_sources.cpp.
  /// Everything that replaces the shader or quits goes through this, so that no edit is lost.
  void leaveShader(const std::function<void()>& proceed);
  [[nodiscard]] EditorHost editorHost();
  void performOnEditor(PlayerCommand command);
  /// While a folder is shown in the gallery, this waits, since the user may never want its first shader.
  void selectFirstShader();
  void showGallery(bool isShown);
  void playFromGallery(std::vector<ShaderAddress> shown, std::size_t index);
  void stepBy(int shaders);
  void open(const std::filesystem::path& path);
  void paste(const std::string& text);
  void drop(const std::filesystem::path& path);
  void receive(const ShaderLoader::Result& result);
  /// Shows a folder in the gallery, and offers that for a page or a collection.
  void offerCollection(const Selection& selection);

  // These are in player_messages.cpp.
  /// These errors are in the code that the editor shows, if it is open.
  void showCodeErrors(const Diagnostics& errors, bool printsThem = true);
  void showLoopOverrun();
  void showWarnings();
  /// Where a message advises an option, this removes the advice and returns buttons that follow it.
  [[nodiscard]] std::vector<MessageButton> replaceAdviceIn(Diagnostics& diagnostics);
  [[nodiscard]] std::vector<MessageButton> buttonsFor(const Diagnostic& diagnostic);
  [[nodiscard]] std::string permissionPrompt() const;

  // These are in player_output.cpp.
  void saveScreenshot();
  void recordFrame();
  void stopRecording();
  void toggleVideoRecording();
  void showExportDialog(bool isShown);
  [[nodiscard]] std::filesystem::path exportPath() const;
  /// Returns the collection or the folder that the shader was chosen from, or else an empty path.
  [[nodiscard]] std::filesystem::path playingCollection() const;
  void drawExportPanel(GuiFrame& frame);
  void startExport();
  void announceExport(const ExportProcess::Result& result, const std::filesystem::path& path);
  /// Feeds the video recorder, and announces the files that have been finished.
  void updateOutputs();
  [[nodiscard]] std::vector<PlayerTask> tasks();
  void savePlaylist(const std::vector<ShaderAddress>& shaders);
  /// Shows and prints `text`, with a button that shows the folder of `path`.
  void announceSaved(const std::string& text, const std::filesystem::path& path,
                     std::vector<MessageButton> buttons = {}, const std::string& terminalAdvice = "");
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
  Selection playing_;    // This is what the session was loaded from.
  std::string licence_;  // This is found when it is first shown.
  double renderScale_ = 1;
  std::optional<AutoScale> autoScale_;

  Gallery gallery_;
  bool wasPausedByGallery_ = false;
  std::weak_ptr<const Collection> offeredCollection_;
  std::vector<ShaderAddress> galleryOrder_;  // After a choice in the gallery, Next and Previous follow this.
  std::size_t galleryIndex_ = 0;

  std::optional<Recorder> recorder_;
  std::filesystem::path lastInputRecording_;
  std::optional<VideoRecorder> videoRecorder_;
  bool hasNewImageToRecord_ = false;
  ExportSettings exportSettings_;
  bool showsExportDialog_ = false;
  bool startsExportAfterFrame_ = false;  // The text before Enter must reach its field first.
  std::optional<ExportProcess> export_;
  bool hasWarnedOfExport_ = false;
  std::string shownTasks_;

  std::string droppedText_;
  Diagnostics warnings_;
  Diagnostics shownWarnings_;
  std::optional<PlaybackClock::TimePoint> loadingSince_;
  std::string activity_;  // This tells the user about a slow load or a slow frame.
  PlaybackClock::TimePoint lastActivityUpdate_;
  PlaybackClock::TimePoint lastPresent_;
  int urgentPresents_ = 0;      // This many presents precede the next slice, to respond to a key or a click.
  bool wasKeyWithAlt_ = false;  // X11 follows a shortcut such as Alt+E with its letter as text.
  bool hasDeclinedDevices_ = false;
  bool hasLoadedBefore_ = false;
  bool isClosing_ = false;
  ShaderLoader loader_;
  Editor editor_;
};

}  // namespace mainimage
