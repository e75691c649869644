#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compat/os/child_process.h"
#include "player/kiosk/messages.h"

namespace mainimage::kiosk {

/// The supervisor's child. It is a fork, so it is the same build even after the program has been upgraded
/// on the disk; the supervisor must therefore have no threads. It dies with this object, or with its parent.
class RendererProcess {
 public:
  /// Runs in the child, with a socket to talk through.
  using Main = std::function<void(int socket)>;

  /// Throws SystemError.
  explicit RendererProcess(const Main& main);
  /// Does not wait for long: a process that is stuck in a driver may never end.
  ~RendererProcess();
  RendererProcess(const RendererProcess&) = delete;
  RendererProcess& operator=(const RendererProcess&) = delete;

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] std::vector<int> descriptors() const { return {socket_.number(), output_.number()}; }

  bool send(const RendererCommand& command) const { return sendMessage(socket_.number(), command); }
  /// None of these waits.
  [[nodiscard]] std::optional<Report> receive() const { return receiveMessage<Report>(socket_.number()); }
  /// The lines that it, or a driver in it, has printed since the last call.
  [[nodiscard]] std::vector<std::string> takeOutput();
  /// How it has ended, such as "stopped: the GPU was reset"; nothing while it runs.
  [[nodiscard]] std::optional<std::string> ending();

  /// For one that will not end by itself.
  void kill() const;

  /// In memory and in swap.
  [[nodiscard]] std::size_t memoryBytes() const;

 private:
  int id_ = 0;
  bool hasEnded_ = false;
  FileDescriptor socket_;
  FileDescriptor output_;
  std::string lastLine_;
};

}  // namespace mainimage::kiosk
