#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "compat/os/cpu.h"
#include "compat/os/system.h"
#include "player/kiosk/control/control_socket.h"
#include "player/kiosk/control/osc.h"
#include "player/kiosk/playlist/playlist_watcher.h"
#include "player/kiosk/scheduler/scheduler.h"
#include "player/kiosk/supervisor/log.h"
#include "player/kiosk/supervisor/renderer_process.h"
#include "player/kiosk/supervisor/shader_index.h"
#include "player/kiosk/supervisor/state_file.h"

namespace mainimage::kiosk {

struct SupervisorOptions {
  std::filesystem::path source;
  std::string name;                                       // Names the socket and the state folder.
  std::vector<std::function<void(Playlist&)>> overrides;  // From the command line.
  std::string oscAddress;                                 // Empty to turn OSC off.
  Duration hangTimeout = std::chrono::seconds(5);
  Duration loadTimeout = std::chrono::minutes(1);
  std::size_t memoryLimitBytes = physicalMemoryBytes() / 2;
  bool isMuted = false;
};

/// The process that must never fail, and so uses no GL and no threads. It connects the Scheduler to the disk,
/// the clock and the sockets, and replaces a renderer that dies, hangs or takes too much memory.
class Supervisor {
 public:
  /// Throws InputError for an unusable source, but only on the first start with that source and not under
  /// systemd. An unattended start shows the built-in shader instead, since nobody would read the error.
  explicit Supervisor(SupervisorOptions options);

  /// Returns when a signal or a command ends the kiosk.
  void run();

 private:
  /// A request that has gone to the renderer.
  struct PendingRequest {
    int id = 0;
    Request request;
    std::string shaderKey;  // Only for `set`.
  };

  [[nodiscard]] State loadState();
  void saveState();

  void receiveReports();
  void checkRenderer();
  void stopRenderer();

  void pollEnvironment();
  void checkDisplays();
  void applyPlaylist(bool restarts);
  void load(const std::string& source);

  /// An `id` of 0 stands for OSC or the keyboard, which get no reply.
  void serve(const Words& words, int id);
  void execute(const Request& request, int id);
  void goTo(const std::string& name);
  void forward(const Request& request, int id);
  void refuse(int id, const std::string& error);
  void checkScreenshotPath(const std::filesystem::path& path);
  [[nodiscard]] Json status();

  /// Logs an Error that `action` throws, and keeps it in the status until an action of that `topic` succeeds.
  void attempt(const std::string& topic, const std::function<void()>& action);
  void setProblem(const std::string& topic, const std::string& message);

  SupervisorOptions options_;
  EventLoop loop_;
  UptimeClock clock_;
  TimePoint now_;
  ControlSocket socket_;
  std::optional<OscListener> osc_;
  Log log_;
  StateFile stateFile_;
  State state_;
  PlaylistWatcher watcher_;
  Scheduler scheduler_;
  ShaderIndex index_;
  std::optional<RendererProcess> renderer_;

  std::map<std::string, std::string> problems_;
  std::deque<PendingRequest> pending_;  // The renderer replies in order.
  std::set<std::string> displays_ = connectedDisplays();
  std::set<std::string> stableDisplays_ = displays_;  // Those that were seen in two polls in a row.
  TimePoint nextStart_;
  TimePoint nextPoll_;
  TimePoint nextSave_;
  TimePoint nextWatchdogPing_;
  int faults_ = 0;
  bool isStopping_ = false;
};

}  // namespace mainimage::kiosk
