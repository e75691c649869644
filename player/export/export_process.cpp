#include "player/export/export_process.h"

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/os/platform.h"
#include "player/devices/desktop.h"

namespace mainimage {
namespace {

constexpr std::chrono::seconds kTimeToCloseExport(10);
constexpr std::size_t kMaxExportMessages = 20;

}  // namespace

ExportProcess::ExportProcess(std::vector<std::string> arguments, const std::string& selection,
                             std::filesystem::path output)
    : output_(std::move(output)) {
  arguments.insert(arguments.begin(), {kOwnProgram, "render", kForPlayerOption});
  const FileDescriptor input = memoryFile(selection);
  PipeEnds reports;
  process_.emplace(arguments, std::vector{input.number(), -1, reports.writeEnd.number()});
  process_->lowerPriority();
  reader_ = std::jthread([this, pipe = std::move(reports.readEnd)](const std::stop_token& stop) {
    readReports(pipe, stop);
    hasEnded_ = true;
    wakeEventLoop();
  });
}

ExportProcess::~ExportProcess() {
  cancel();
  process_->waitFor(kTimeToCloseExport);
}

void ExportProcess::cancel() {
  process_->kill(std::exchange(isCancelled_, true) ? kKillSignal : SIGTERM);
}

void ExportProcess::readReports(const FileDescriptor& pipe, const std::stop_token& stop) try {
  static const Pattern progress(R"(\Aprogress ([\d.]+)\z)");
  static const Pattern message(R"(\A(?:mainimage: |(.*?: ))(error|warning|note):? ?(.*))");
  PipeReader reader(pipe.number(), stop);
  while (const std::optional<std::string> line = reader.readLine()) {
    if (const std::optional<Match> match = progress.find(*line)) {
      progress_ = leadingNumber((*match)[1]);
      wakeEventLoop();
    } else if (const std::optional<Match> said = message.find(*line)) {
      const Severity severity = (*said)[2] == "error"     ? Severity::Error
                                : (*said)[2] == "warning" ? Severity::Warning
                                                          : Severity::Note;
      if (messages_.size() == kMaxExportMessages) messages_.erase(messages_.begin());
      messages_.push_back({severity, "export", std::string((*said)[1]).append((*said)[3])});
    }
  }
} catch (const Error&) {
  // The reader was stopped.
}

std::optional<ExportProcess::Result> ExportProcess::result() {
  if (!hasEnded_) return std::nullopt;
  const ChildProcess::Result ended = process_->wait();
  Result result{ended.succeeded, isCancelled_ && !ended.succeeded, messages_};
  if (!result.succeeded && !isCancelled_ &&
      std::ranges::count(messages_, Severity::Error, &Diagnostic::severity) == 0)
    result.messages.push_back({Severity::Error, "export", "The export failed: " + ended.errorText + "."});
  return result;
}

}  // namespace mainimage
