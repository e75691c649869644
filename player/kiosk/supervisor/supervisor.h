#pragma once

#include <functional>
#include <map>
#include <optional>

#include "compat/os/system.h"
#include "player/kiosk/control/control_socket.h"
#include "player/kiosk/control/osc.h"
#include "player/kiosk/playlist/playlist_watcher.h"
#include "player/kiosk/scheduler/scheduler.h"
#include "player/kiosk/supervisor/log.h"
#include "player/kiosk/supervisor/renderer_process.h"
#include "player/kiosk/supervisor/state_file.h"

namespace mainimage::kiosk {

constexpr const char* kDefaultKioskName = "kiosk";

struct SupervisorOptions {
  std::filesystem::path source;
  std::string name = kDefaultKioskName;                     // Of its socket and its state folder.
  std::function<void(Playlist&)> amend = [](Playlist&) {};  // What the command line overrides.
  std::string oscAddress;                                   // Empty for none.
  Duration hangTimeout = std::chrono::seconds(5);
  Duration loadTimeout = std::chrono::minutes(1);
  std::size_t memoryLimitBytes = physicalMemoryBytes() / 2;
  bool isMuted = false;
};

/// The part of the kiosk that must never fail, and so has no GL and no threads. It connects a Director to
/// the disk, the clock and the sockets, and replaces the renderer when that dies, hangs or swells.
class Supervisor {
 public:
  /// Throws InputError for a source that cannot be used, unless an earlier run may have used it or
  /// systemd has started us: then nobody is there to read that, and the built-in shader is better than none.
  explicit Supervisor(SupervisorOptions options);

  /// Returns when a signal or a command asks for the end.
  void run();

 private:
  struct Renderer {
    Renderer(EventLoop& loop, TimePoint now) : process(loop), lastHeard(now) {}

    RendererProcess process;
    TimePoint lastHeard;
    bool isUp = false;
    bool isOnConsole = false;
    std::string fatalError;
    std::optional<report::Heartbeat> heartbeat;
  };

  struct Forwarded {
    int clientRequestId = 0;
    std::string key;
    Request request;
  };

  [[nodiscard]] State loadState();
  void saveState();

  void startRenderer();
  void hearRenderer();
  void watchRenderer();
  void dropRenderer();
  /// Without blame.
  void renewRenderer(const std::string& why);
  void sendCommands();

  void lookAround();
  void watchConnectors();
  void applyPlaylist(bool isAnother);
  void load(const std::string& source);

  void serve(const Words& words, RemoteAccess sender, int requestId);
  void perform(const Request& request, int requestId);
  void forward(const Request& request, int requestId);
  void answer(const report::Reply& answer);
  [[nodiscard]] Json status() const;

  /// An Error that `action` throws is logged, and shown in the status under `topic` until it passes.
  void attempt(const std::string& topic, const std::function<void()>& action);
  void noteProblem(const std::string& topic, const std::string& message);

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
  std::optional<Renderer> renderer_;

  std::map<std::string, std::string> problems_;
  std::map<int, Forwarded> forwarded_;  // By the renderer's ticket.
  int lastForwarded_ = 0;
  std::set<std::string> connectors_ = connectedDisplays();
  std::set<std::string> steadyConnectors_ = connectors_;  // Those that the look before has seen too.
  TimePoint nextStart_;
  TimePoint nextLook_;
  TimePoint nextSave_;
  TimePoint nextSignOfLife_;
  int faults_ = 0;
  bool isEnding_ = false;
};

}  // namespace mainimage::kiosk
