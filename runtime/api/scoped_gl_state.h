#pragma once

#include <functional>
#include <vector>

#include "runtime/gl/device.h"
#include "runtime/gl/object.h"

namespace mainimage {

/// The framebuffer and the viewport that the host had bound.
struct HostTarget {
  GLuint framebuffer = 0;
  int left = 0;
  int bottom = 0;
  Size size;
};

/// While this lives, the current context has GL's default state, as far as the runtime depends on it. The
/// destructor restores everything that the runtime may have changed.
class ScopedGlState {
 public:
  ScopedGlState(const gl::Device& device, int textureUnits);
  ~ScopedGlState();
  ScopedGlState(const ScopedGlState&) = delete;
  ScopedGlState& operator=(const ScopedGlState&) = delete;

  [[nodiscard]] const HostTarget& target() const { return target_; }

 private:
  [[nodiscard]] bool has(int coreVersion, int esVersion) const;

  /// These save the host's value and set ours.
  void disableCapability(GLenum feature);
  template <typename Set>
  void overrideInteger(GLenum name, GLint ours, Set set);

  void pauseTransformFeedback();
  void resetCapabilities();
  void resetDrawBuffers();
  void resetViewports();
  void resetRasterization();
  void resetClamps();
  void resetPixelTransfer();
  void saveTextureUnits(int count);
  void saveImageUnit();
  void saveStorageBuffer(GLuint binding);
  void saveBlendingAndDepth();
  void saveBindings();

  GlslTarget version_;
  bool isCore_;
  bool isCompatibility_;  // The context has the compatibility profile.
  HostTarget target_;
  std::vector<std::function<void()>> restoreActions_;
};

}  // namespace mainimage
