#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "runtime/gl/device.h"

namespace mainimage::gl {

struct ContextOptions {
  ApiChoice api = ApiChoice::Auto;
  std::string gpu;  // See GpuRequest. If this is empty, the best visible device is used.
};

/// llvmpipe shades 8 pixels at a time by default, and 16 with the 512-bit vectors of AVX-512.
enum class VectorWidth { Default, Wide };
constexpr const char* kVectorWidthVariable = "LP_NATIVE_VECTOR_WIDTH";

/// A GL context that shows no window. It is current on the thread that made it, and must outlive the objects
/// that are made in it.
class HeadlessContext {
 public:
  /// Throws InputError for an unknown GPU, and SystemError if no context can be made.
  explicit HeadlessContext(const ContextOptions& options);
  explicit HeadlessContext(ApiChoice api = ApiChoice::Auto) : HeadlessContext(ContextOptions{api}) {}

  [[nodiscard]] const Device& device() const { return device_; }
  /// Looks up a function of the current context.
  [[nodiscard]] static GlProc getProcAddress(const char* name);

  [[nodiscard]] VectorWidth vectorWidth() const {
    return device_.glsl.hasColorOutputs ? VectorWidth::Default : VectorWidth::Wide;
  }
  /// Whether the user has chosen a width with kVectorWidthVariable. It then never changes.
  [[nodiscard]] bool isWidthPinned() const { return isWidthPinned_; }
  /// Restarts llvmpipe with that width unless it has it already, and returns whether it has it now. The
  /// process must have no other context and no GL object. See GlslTarget::hasColorOutputs.
  bool setVectorWidth(VectorWidth width);

 private:
  std::shared_ptr<void> context_;
  Device device_;
  bool isWidthPinned_ = std::getenv(kVectorWidthVariable) != nullptr;
};

}  // namespace mainimage::gl
