#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "compat/base/diagnostic.h"

namespace mainimage {

struct GuiFrame;

/// What the player has to say over the picture.
class MessagePanel {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// Errors and warnings stay until they are replaced or the user closes them. Returns whether these are new.
  bool setErrors(const Diagnostics& errors);
  bool setWarnings(const Diagnostics& warnings);
  /// Shows for a few seconds.
  void announce(std::string text);

  /// Returns whether there was anything to close.
  bool dismiss();

  [[nodiscard]] bool isEmpty(TimePoint now) const;
  /// When the announcement goes, if that is after `now`.
  [[nodiscard]] std::optional<TimePoint> nextChange(TimePoint now) const;

  void draw(GuiFrame& frame, TimePoint now);

 private:
  [[nodiscard]] bool showsWarnings() const { return !warnings_.empty() && !areWarningsClosed_; }

  Diagnostics errors_;
  Diagnostics warnings_;
  bool areWarningsClosed_ = false;
  std::string announcement_;
  TimePoint announcedUntil_;
};

/// Whether both say the same.
[[nodiscard]] bool haveSameMessages(const Diagnostics& first, const Diagnostics& second);

}  // namespace mainimage
