#include "player/kiosk/supervisor/renderer_process.h"

#include <fmt/format.h>

#include <utility>

#include "compat/base/text.h"
#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr std::chrono::milliseconds kExitTimeout(500);
constexpr std::size_t kMaxUnsentBytes = 1 << 20;

}  // namespace

RendererProcess::RendererProcess(EventLoop& loop) {
  std::vector<std::string> arguments = ownCommandLine();
  arguments.at(0) = kOwnProgram;
  arguments.insert(arguments.begin() + 2, fmt::format("{}={}", kRendererOption, ownProcessId()));
  PipeEnds output;
  PipeEnds commands;
  PipeEnds reports;
  const int printed = output.writing.number();
  static_assert(kCommandPipe == 3 && kReportPipe == 4);
  process_.emplace(
      arguments,
      std::vector{kStandardInput, printed, printed, commands.reading.number(), reports.writing.number()},
      ChildProcess::Group::Shared);
  output_.emplace(loop, std::move(output.reading));
  commands_.emplace(loop, std::move(commands.writing));
  reports_.emplace(loop, std::move(reports.reading));
}

RendererProcess::~RendererProcess() {
  // A healthy renderer ends when its commands do, and then gives a bare console its keyboard back.
  commands_.reset();
  process_->waitFor(kExitTimeout);
}

bool RendererProcess::send(const RendererCommand& command) {
  if (commands_->unsentBytes() > kMaxUnsentBytes) return false;
  commands_->write(encodeMessage(command));
  return true;
}

std::vector<std::string> RendererProcess::takeOutput() {
  const std::string text = std::exchange(output_->received, {});
  std::vector<std::string> lines;
  for (const std::string_view line : splitLines(text)) {
    if (!trim(line).empty()) lines.push_back(printable(trim(line), kMaxReasonLength));
  }
  return lines;
}

std::optional<std::string> RendererProcess::ending() {
  // Only the end of its reports shows that all have been read. They end just before the process does.
  const auto result = reports_->hasEnded ? process_->waitFor(kExitTimeout) : std::nullopt;
  return result ? std::optional(result->errorText) : std::nullopt;
}

}  // namespace mainimage::kiosk
