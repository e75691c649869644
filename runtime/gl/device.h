#pragma once

#include <span>
#include <string>

#include "compat/glsl/emit/stage_source.h"
#include "runtime/gl/size.h"

namespace mainimage::gl {

/// Which kind of context to ask for.
enum class ApiChoice { Auto, Core, Es };

struct ContextVersion {
  GlApi api;
  int major;
  int minor;
};

/// Returns the versions to try, best first. NVIDIA's driver gives exactly the version that is asked for.
[[nodiscard]] std::span<const ContextVersion> contextVersionsFor(ApiChoice choice);

/// The capabilities of a driver. They hold for every context of that driver and API.
struct Device {
  std::string renderer;  // For example, "llvmpipe (LLVM 15.0.6, 256 bits)".
  std::string identity;  // This includes the driver's version, so it serves as a cache key.
  GlslTarget glsl;
  int maxTextureSize = 0;
  bool filtersFloat32 = true;
  bool hasProgramBinaries = false;
  bool hasPersistentBuffers = false;
  bool compilesInParallel = false;
  bool isSoftware = false;

  /// Throws InputError if the driver cannot hold a texture of that size. The message calls it `what`.
  void checkFits(Size size, const std::string& what) const;
};

using GlProc = void (*)();
using GlProcLoader = GlProc (*)(const char* name);

/// Loads GL's functions for the current context and describes it. Throws SystemError for a driver
/// below OpenGL 3.3 or OpenGL ES 3.0.
[[nodiscard]] Device openDevice(GlProcLoader getProcAddress);

/// Throws SystemError if GL has reported an error since the last call. `doing` names the activity for the
/// message, such as "drawing".
void checkErrors(const char* doing);

}  // namespace mainimage::gl
