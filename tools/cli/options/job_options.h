#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "runtime/export/job.h"
#include "runtime/export/output_name.h"

namespace mainimage {

/// --start, --date, --mouse and --set
void addFrameInputOptions(CLI::App& command, Job& job, std::optional<LocalDate>& date, const char* usualDate);

/// The options that say which frames to draw, and with what inputs.
class JobOptions {
 public:
  void addTo(CLI::App& command);

  /// Whether the output takes its length from a song, if there is one.
  [[nodiscard]] bool leavesLengthOpen(const OutputName& output) const;

  /// Fills in what the user left open as suits the output and the song's samples. Throws InputError.
  [[nodiscard]] Job jobFor(const OutputName& output, std::optional<std::int64_t> songLength = {}) const;
  [[nodiscard]] bool hasDate() const { return date_ || !replay_.empty(); }

 private:
  void addReplay(Job& job, const OutputName& output) const;

  Job job_;
  const CLI::Option* sizeOption_ = nullptr;
  std::string replay_;
  std::optional<std::int64_t> frames_;
  std::optional<double> duration_;
  std::optional<double> framesPerSecond_;
  std::optional<LocalDate> date_;
};

}  // namespace mainimage
