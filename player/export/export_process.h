#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/os/child_process.h"

namespace mainimage {

/// With this hidden option, `render` reads a described selection from standard input, if that is not empty.
/// Among its messages it prints lines such as "progress 0.25".
constexpr const char* kForPlayerOption = "--for-player";

/// Runs our own `render` command in the background, and wakes the event loop when it has news.
class ExportProcess {
 public:
  struct Result {
    bool succeeded = false;
    bool wasCancelled = false;
    Diagnostics messages;
  };

  /// `arguments` follow the word "render". Throws SystemError.
  ExportProcess(std::vector<std::string> arguments, const std::string& selection,
                std::filesystem::path output);
  /// Cancels, and gives `render` a moment to close its file.
  ~ExportProcess();

  /// The first call lets `render` keep the frames that it has drawn. A second one ends it at once.
  void cancel();
  /// Returns nothing while it runs.
  [[nodiscard]] std::optional<Result> result();

  /// Returns a number from 0 to 1.
  [[nodiscard]] double progress() const { return progress_; }
  [[nodiscard]] bool isCancelled() const { return isCancelled_; }
  [[nodiscard]] const std::filesystem::path& output() const { return output_; }

 private:
  void readReports(const FileDescriptor& pipe, const std::stop_token& stop);

  std::filesystem::path output_;
  std::optional<ChildProcess> process_;
  bool isCancelled_ = false;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> hasEnded_ = false;
  Diagnostics messages_;  // The reader owns these until it sets hasEnded_.
  std::jthread reader_;
};

}  // namespace mainimage
