#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/os/child_process.h"
#include "compat/os/event_loop.h"
#include "player/kiosk/messages.h"

namespace mainimage::kiosk {

/// This hidden option of the kiosk command makes it the renderer. Its value is the supervisor's process id.
constexpr const char* kRendererOption = "--renderer-of";

/// The supervisor's child, which is this program run again. It dies with this object, or with its parent.
/// No method blocks for long.
class RendererProcess {
 public:
  /// Throws SystemError.
  explicit RendererProcess(EventLoop& loop);
  ~RendererProcess();

  /// Returns false if the renderer has left too many commands unread.
  bool send(const RendererCommand& command);
  [[nodiscard]] std::optional<Report> receive() { return takeMessage<Report>(reports_->received); }
  /// Returns the lines that it, or a driver in it, has printed since the last call.
  [[nodiscard]] std::vector<std::string> takeOutput();
  /// Returns how it ended, such as "ended with status 1", or nothing while it runs.
  [[nodiscard]] std::optional<std::string> ending();

  [[nodiscard]] int id() const { return process_->id(); }
  [[nodiscard]] std::size_t memoryBytes() const { return process_->memoryBytes(); }
  void kill() { process_->kill(); }

 private:
  std::optional<ChildProcess> process_;
  std::optional<Stream> output_;
  std::optional<Stream> commands_;
  std::optional<Stream> reports_;
};

}  // namespace mainimage::kiosk
