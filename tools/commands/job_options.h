#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "tools/export/job.h"
#include "tools/export/output_name.h"

namespace mainimage {

/// The options that say which frames to draw, and with what inputs.
class JobOptions {
 public:
  void addTo(CLI::App& command);

  /// Fills in what the user left open as suits the output. Throws InputError.
  [[nodiscard]] Job jobFor(const OutputName& output) const;
  [[nodiscard]] bool hasDate() const { return date_.has_value(); }

 private:
  Job job_;
  std::optional<std::int64_t> frames_;
  std::optional<double> duration_;
  std::optional<double> framesPerSecond_;
  std::optional<LocalDate> date_;
};

}  // namespace mainimage
