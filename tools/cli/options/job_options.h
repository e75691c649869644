#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "runtime/export/job.h"
#include "runtime/export/output_format.h"
#include "runtime/export/seamless_loop.h"

namespace mainimage {

/// Adds --start, --date, --mouse and --set.
void addFrameInputOptions(CLI::App& command, Job& job, std::optional<LocalDate>& date,
                          const char* defaultDate);

/// The options that say which frames to draw, and with what inputs.
class JobOptions {
 public:
  void addTo(CLI::App& command);

  /// Returns whether --audio, if it is given, decides the length.
  [[nodiscard]] bool takesLengthFromAudio(const OutputName& output) const;

  /// Fills in the defaults that depend on the shader, the output and `audioLength` (in samples). Throws
  /// InputError.
  [[nodiscard]] Job jobFor(const Shader& shader, const OutputName& output,
                           std::optional<std::int64_t> audioLength = {}) const;
  /// Returns what --loop asks for, if it is given.
  [[nodiscard]] std::optional<LoopRequest> loopFor(const Job& job) const;
  [[nodiscard]] double startSeconds() const { return job_.input.startSeconds; }
  [[nodiscard]] bool isEquirect() const { return job_.isEquirect; }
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
  bool loops_ = false;
  std::optional<double> fadeSeconds_;
};

}  // namespace mainimage
