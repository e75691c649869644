#pragma once

#include <optional>
#include <string>
#include <utility>

#include "compat/os/child_process.h"
#include "compat/os/event_loop.h"
#include "player/kiosk/clock.h"
#include "player/kiosk/messages.h"

namespace mainimage::kiosk {

/// This hidden option of the kiosk command makes it the renderer. Its value is the supervisor's process id.
constexpr const char* kRendererOption = "--renderer-of";

/// The supervisor's child, which is this program run again. It dies with this object, or with its parent.
/// No method blocks for long.
class RendererProcess {
 public:
  /// Throws SystemError.
  RendererProcess(EventLoop& loop, TimePoint now);
  ~RendererProcess();

  void send(const RendererCommand& command) { commands_->write(encodeMessage(command)); }
  [[nodiscard]] std::optional<Report> receive(TimePoint now);
  /// Returns what the renderer or its GL driver has printed since the last call.
  [[nodiscard]] std::string takeOutput() { return std::exchange(output_->received, {}); }
  /// Returns a sentence about how it has failed, or nothing while it is healthy. Receive all reports first.
  [[nodiscard]] std::optional<std::string> failure(TimePoint now, Duration hangTimeout, std::size_t maxBytes);

  /// Each is empty until the renderer has sent the corresponding report.
  [[nodiscard]] const std::optional<report::Started>& started() const { return started_; }
  [[nodiscard]] const std::optional<report::Heartbeat>& heartbeat() const { return heartbeat_; }
  [[nodiscard]] ChildProcess& process() { return *process_; }

 private:
  std::optional<ChildProcess> process_;
  std::optional<Stream> output_;
  std::optional<Stream> commands_;
  std::optional<Stream> reports_;
  TimePoint lastSignOfLife_;
  std::optional<report::Started> started_;
  std::optional<report::Heartbeat> heartbeat_;
  std::optional<std::string> fatalError_;
};

}  // namespace mainimage::kiosk
