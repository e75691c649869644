#pragma once

#include <memory>

#include "runtime/gl/device.h"

namespace mainimage::gl {

/// A GL context that needs no display: on the first GPU that EGL lists, or else in software.
/// It is current on the thread that made it, and must outlive all that is made in it.
class HeadlessContext {
 public:
  /// Throws SystemError.
  explicit HeadlessContext(ApiChoice choice = ApiChoice::Auto);

  [[nodiscard]] const Device& device() const { return device_; }

 private:
  struct Release {
    void* display;
    void operator()(void* context) const;
  };

  bool tryToOpen(void* display, ApiChoice choice);

  std::unique_ptr<void, Release> context_;
  Device device_;
};

}  // namespace mainimage::gl
