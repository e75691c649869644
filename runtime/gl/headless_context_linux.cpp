#include "runtime/gl/headless_context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <vector>

#include "compat/os/files.h"

namespace mainimage::gl {
namespace {

template <typename Function>
Function eglExtension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// GPUs come first, unless Mesa's own switch asks for software.
std::vector<EGLDeviceEXT> listEglDevices() {
  const auto queryDevices = eglExtension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto queryString = eglExtension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (queryDevices != nullptr) queryDevices(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);

  const std::string softwareSwitch = environmentValue("LIBGL_ALWAYS_SOFTWARE");
  const bool wantsSoftware = softwareSwitch == "1" || softwareSwitch == "true";
  std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    const char* extensions = queryString(device, EGL_EXTENSIONS);
    const std::string_view list = extensions == nullptr ? "" : extensions;
    return (list.find("EGL_MESA_device_software") != std::string_view::npos) == wantsSoftware;
  });
  return devices;
}

EGLContext createContext(EGLDisplay display, ContextVersion version) {
  eglBindAPI(version.flavour == GlFlavour::Es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  // A core profile is the default.
  const std::array<EGLint, 5> attributes = {EGL_CONTEXT_MAJOR_VERSION, version.major,
                                            EGL_CONTEXT_MINOR_VERSION, version.minor, EGL_NONE};
  return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
}

}  // namespace

HeadlessContext::HeadlessContext(ApiChoice choice) {
  for (EGLDeviceEXT device : listEglDevices()) {
    if (tryToOpen(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr), choice)) return;
  }
  throw SystemError("no-gl",
                    "EGL offers no OpenGL 3.3 or OpenGL ES 3.0 context; install the GPU's driver, or Mesa "
                    "(libegl-mesa0 and libgl1-mesa-dri) to draw in software");
}

bool HeadlessContext::tryToOpen(void* display, ApiChoice choice) {
  if (eglInitialize(display, nullptr, nullptr) != EGL_TRUE) return false;
  return std::ranges::any_of(contextVersionsFor(choice), [&](ContextVersion version) {
    context_ = {createContext(display, version), Release{display}};
    if (!context_ || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get()) != EGL_TRUE)
      return false;
    device_ = openDevice(eglGetProcAddress);
    return true;
  });
}

// The display stays open, since EGL gives the same one to everyone in the process.
void HeadlessContext::Release::operator()(void* context) const {
  if (eglGetCurrentContext() == context) {
    // llvmpipe's threads would otherwise still be drawing while the process takes itself apart.
    eglExtension<void (*)()>("glFinish")();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }
  eglDestroyContext(display, context);
}

}  // namespace mainimage::gl
