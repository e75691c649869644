#include "player/kiosk/supervisor/renderer_process.h"

#include <fmt/format.h>

#include "compat/os/system.h"

namespace mainimage::kiosk {
namespace {

constexpr std::chrono::milliseconds kExitTimeout(500);
constexpr Duration kStartTimeout = std::chrono::seconds(30);

}  // namespace

RendererProcess::RendererProcess(EventLoop& loop, TimePoint now) : lastSignOfLife_(now) {
  std::vector<std::string> arguments = ownCommandLine();
  arguments.at(0) = kOwnProgram;
  arguments.insert(arguments.begin() + 2, fmt::format("{}={}", kRendererOption, ownProcessId()));
  PipeEnds output;
  PipeEnds commands;
  PipeEnds reports;
  const int printed = output.writeEnd.number();
  static_assert(kCommandPipe == 3 && kReportPipe == 4);
  process_.emplace(
      arguments,
      std::vector{kStandardInput, printed, printed, commands.readEnd.number(), reports.writeEnd.number()},
      ChildProcess::Group::Shared);
  output_.emplace(loop, std::move(output.readEnd));
  commands_.emplace(loop, std::move(commands.writeEnd));
  reports_.emplace(loop, std::move(reports.readEnd));
}

RendererProcess::~RendererProcess() {
  // A healthy renderer exits when its command pipe closes, and restores the keyboard of a bare console.
  commands_.reset();
  process_->waitFor(kExitTimeout);
}

std::optional<Report> RendererProcess::receive(TimePoint now) {
  std::optional<Report> report = takeMessage<Report>(reports_->received);
  if (!report) return std::nullopt;
  if (const auto* started = std::get_if<report::Started>(&*report)) {
    started_ = *started;
    lastSignOfLife_ = now;
  } else if (const auto* heartbeat = std::get_if<report::Heartbeat>(&*report)) {
    heartbeat_ = *heartbeat;
    lastSignOfLife_ = now;
  } else if (const auto* fatal = std::get_if<report::Fatal>(&*report)) {
    fatalError_ = "The renderer stopped: " + fatal->reason;
  }
  return report;
}

std::optional<std::string> RendererProcess::failure(TimePoint now, Duration hangTimeout,
                                                    std::size_t maxBytes) {
  if (fatalError_) return fatalError_;
  // The exit status is checked only after the report pipe has closed, so that no report is lost. The pipe
  // closes just before the process exits.
  if (const auto result = reports_->hasEnded ? process_->waitFor(kExitTimeout) : std::nullopt)
    return fmt::format("The renderer {}.", result->errorText);
  if (const Duration timeout = started_ ? hangTimeout : kStartTimeout; now - lastSignOfLife_ > timeout)
    return fmt::format("The renderer hung for {} s.", toSeconds(timeout));
  if (process_->memoryBytes() <= maxBytes) return std::nullopt;
  return fmt::format("The renderer took more than {} MiB of memory.", maxBytes >> 20);
}

}  // namespace mainimage::kiosk
