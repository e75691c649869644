#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "runtime/media/image/image.h"

namespace mainimage {

/// A Video4Linux camera, which is switched on for as long as this object lives.
class Camera {
 public:
  /// An empty `device` means the first camera. Throws InputError if there is no such device.
  explicit Camera(std::string device);

  /// The newest frame, with its bottom row first; null before the first. Throws Error once the
  /// camera has failed or gone.
  [[nodiscard]] std::shared_ptr<const Image> newest();

 private:
  void watch(const std::string& device, const std::stop_token& stop);

  std::mutex mutex_;
  std::shared_ptr<const Image> newest_;
  std::exception_ptr failure_;
  std::jthread watcher_;
};

}  // namespace mainimage
