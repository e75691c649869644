#pragma once

#include <functional>
#include <vector>

#include "runtime/gl/device.h"
#include "runtime/gl/object.h"

namespace mainimage {

/// Where the host was drawing.
struct HostTarget {
  GLuint framebuffer = 0;
  int left = 0;
  int bottom = 0;
  Size size;
};

/// For its lifetime the current context has GL's default state, as far as the runtime depends on that.
/// Then all that the runtime may have changed is as the host had it.
class ScopedGlState {
 public:
  explicit ScopedGlState(const gl::Device& device);
  ~ScopedGlState();
  ScopedGlState(const ScopedGlState&) = delete;
  ScopedGlState& operator=(const ScopedGlState&) = delete;

  [[nodiscard]] const HostTarget& target() const { return target_; }

 private:
  [[nodiscard]] bool has(int coreVersion, int esVersion) const;

  /// Each notes the host's value and sets `ours`.
  void borrowSwitch(GLenum feature);
  template <typename Set>
  void borrowInteger(GLenum name, GLint ours, Set set);

  void pauseTransformFeedback();
  void borrowSwitches();
  void borrowDrawBuffers();
  void borrowViewports();
  void borrowRasterization();
  void borrowClamps();
  void borrowPixelTransfer();
  void borrowTextureUnits();
  void borrowImageUnit();
  void borrowBindings();

  GlslTarget version_;
  bool isCore_;
  bool isCompatible_;  // The profile that has the features from before OpenGL 3.
  HostTarget target_;
  std::vector<std::function<void()>> restoreActions_;
};

}  // namespace mainimage
