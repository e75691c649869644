// Only the executable uses these classes, never the library. Only EventLoop::wait() blocks.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "compat/os/file_descriptor.h"

struct uv_loop_s;
union uv_any_handle;

namespace mainimage {

struct CloseLoopHandle {
  void operator()(uv_any_handle* handle) const;
};
using LoopHandle = std::unique_ptr<uv_any_handle, CloseLoopHandle>;

/// Runs the I/O of the classes below, and must outlive them. Only one thread at a time may use any of them.
class EventLoop {
 public:
  /// Throws SystemError.
  EventLoop();
  ~EventLoop();

  /// Returns once something has been received, or after `timeout`.
  void wait(std::chrono::milliseconds timeout = std::chrono::hours(1));
  /// Waits and then calls `afterWait`, again and again, until the returned thread is destroyed.
  [[nodiscard]] std::jthread runOnThread(std::function<void()> afterWait);
  /// Calls `handler` inside wait() for each SIGINT, SIGTERM or SIGHUP, for as long as this loop lives.
  void onStopSignal(std::function<void(int signal)> handler);

  [[nodiscard]] uv_loop_s* get() const { return loop_.get(); }

 private:
  std::unique_ptr<uv_loop_s> loop_;
  std::function<void(int)> onStopSignal_;
  std::vector<LoopHandle> handles_;  // The order is timer, async wake-up handle, signal handles.
  std::atomic<int> sentSignal_ = 0;
  std::shared_ptr<void> sentSignalListener_;
};

/// One end of a pipe, or of a connection to a LocalServer.
class Stream {
 public:
  Stream(EventLoop& loop, FileDescriptor pipe);
  /// Connects to a LocalServer. If this user has none there, `hasEnded` is set immediately.
  Stream(EventLoop& loop, const std::filesystem::path& server);
  Stream(Stream&&) = delete;

  void write(std::string bytes);
  [[nodiscard]] std::size_t unsentBytes() const;

  std::string received;  // The loop appends to this, and the owner erases what it has used.
  bool hasEnded = false;

 private:
  friend class LocalServer;
  explicit Stream(uv_loop_s* loop);
  void startReading(int status);

  LoopHandle handle_;
};

/// Listens at a privateSocketPath(). It replaces any file at the path, and removes the socket when destroyed.
class LocalServer {
 public:
  /// Throws SystemError.
  LocalServer(EventLoop& loop, const std::filesystem::path& path);
  LocalServer(LocalServer&&) = delete;

  /// Returns null if no client is waiting.
  [[nodiscard]] std::unique_ptr<Stream> accept();
  /// Returns false if the socket's file has been removed.
  [[nodiscard]] bool isReachable() const;

 private:
  std::filesystem::path path_;
  int waitingClients_ = 0;
  LoopHandle handle_;
};

class UdpListener {
 public:
  /// Throws InputError unless `host` is a numeric address, and SystemError if it cannot listen there.
  UdpListener(EventLoop& loop, const std::string& host, int port);
  UdpListener(UdpListener&&) = delete;

  /// Returns text such as "127.0.0.1:9000", with the port that the system chose for port 0.
  [[nodiscard]] std::string address() const;

  std::vector<std::string> packets;  // The loop appends a few in each wait(), and the owner clears them.

 private:
  LoopHandle handle_;
};

}  // namespace mainimage
