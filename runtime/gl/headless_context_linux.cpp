#include "runtime/gl/headless_context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/os/drm_linux.h"
#include "compat/os/files.h"
#include "runtime/gl/gpu_choice.h"

namespace mainimage::gl {
namespace {

template <typename Function>
Function eglFunction(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Returns a context that is current, or null. The display stays open, since EGL shares it within the
/// process.
std::shared_ptr<void> openContext(EGLDeviceEXT device, ApiChoice api) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (eglInitialize(display, nullptr, nullptr) != EGL_TRUE) return nullptr;
  const auto destroy = [display](EGLContext context) {
    if (eglGetCurrentContext() == context) {
      // llvmpipe's threads would otherwise still be drawing while the process exits.
      eglFunction<PFNGLFINISHPROC>("glFinish")();
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(display, context);
  };
  for (const ContextVersion& version : contextVersionsFor(api)) {
    eglBindAPI(version.api == GlApi::Es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    // A core profile is the default.
    const std::array<EGLint, 5> attributes = {EGL_CONTEXT_MAJOR_VERSION, version.major,
                                              EGL_CONTEXT_MINOR_VERSION, version.minor, EGL_NONE};
    EGLContext created = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (created == EGL_NO_CONTEXT) continue;
    std::shared_ptr<void> context(created, destroy);
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, created) == EGL_TRUE) return context;
  }
  return nullptr;
}

/// Returns an empty string if the device lacks the extension that defines `name`.
std::string deviceString(EGLDeviceEXT device, EGLint name) {
  const char* text = eglFunction<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, name);
  return text == nullptr ? "" : text;
}

std::string deviceName(EGLDeviceEXT device) {
  if (std::string name = deviceString(device, EGL_RENDERER_EXT); !name.empty()) return name;
  const std::shared_ptr<void> context = openContext(device, ApiChoice::Auto);
  if (!context) return "unavailable";
  return reinterpret_cast<const char*>(eglFunction<PFNGLGETSTRINGPROC>("glGetString")(GL_RENDERER));
}

std::string nvidiaUuid(EGLDeviceEXT device) {
  std::string bytes(16, '\0');
  EGLint size = 0;
  const auto query = eglFunction<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT");
  if (query == nullptr || query(device, EGL_DEVICE_UUID_EXT, 16, bytes.data(), &size) != EGL_TRUE) return "";
  std::string hex = absl::BytesToHexString(bytes);
  for (const std::size_t at : {20, 16, 12, 8}) hex.insert(at, "-");
  return "GPU-" + hex;
}

/// The driver asks CUDA for this number, so it follows CUDA_VISIBLE_DEVICES.
bool hasCudaIndexZero(EGLDeviceEXT device) {
  EGLAttrib index = -1;
  eglFunction<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(device, EGL_CUDA_DEVICE_NV, &index);
  return index == 0;
}

Gpu describeDevice(EGLDeviceEXT device) {
  const std::string extensions = deviceString(device, EGL_EXTENSIONS);
  const bool isNvidia = absl::StrContains(extensions, "EGL_NV_device_cuda");
  const GpuKind kind = isNvidia                                                       ? GpuKind::Discrete
                       : absl::StrContains(extensions, "EGL_MESA_device_software")    ? GpuKind::Software
                       : isDiscreteGpu(deviceString(device, EGL_DRM_DEVICE_FILE_EXT)) ? GpuKind::Discrete
                                                                                      : GpuKind::Integrated;
  return {kind, isNvidia, isNvidia ? nvidiaUuid(device) : "", [device] { return deviceName(device); },
          [device] { return hasCudaIndexZero(device); }};
}

std::vector<EGLDeviceEXT> listEglDevices() {
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (const auto query = eglFunction<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT"))
    query(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::ranges::stable_sort(devices, {}, [](EGLDeviceEXT device) { return describeDevice(device).kind; });
  return devices;
}

}  // namespace

GlProc HeadlessContext::getProcAddress(const char* name) {
  return eglGetProcAddress(name);
}

HeadlessContext::HeadlessContext(const ContextOptions& options) {
  const std::vector<EGLDeviceEXT> devices = listEglDevices();
  std::vector<Gpu> gpus(devices.size());
  std::ranges::transform(devices, gpus.begin(), describeDevice);
  const std::string software = environmentValue("LIBGL_ALWAYS_SOFTWARE");
  const GpuRequest request = {options.gpu, std::getenv("CUDA_VISIBLE_DEVICES"),
                              software == "1" || software == "true"};
  for (const std::size_t index : chooseGpus(gpus, request)) {
    context_ = openContext(devices[index], options.api);
    if (!context_) continue;
    device_ = openDevice(getProcAddress);
    return;
  }
  throw SystemError(
      "no-gl", fmt::format("Cannot create an OpenGL 3.3 or OpenGL ES 3.0 context. {} Choose another with "
                           "--gpu, or install the GPU's driver, or Mesa (libegl-mesa0 and "
                           "libgl1-mesa-dri) to draw in software.",
                           describeGpus(gpus)));
}

bool HeadlessContext::setVectorWidth(VectorWidth width) {
  if (width == vectorWidth() || !device_.isSoftware || isWidthPinned_) return width == vectorWidth();
  EGLDisplay display = eglGetCurrentDisplay();
  EGLAttrib device = 0;
  eglFunction<PFNEGLQUERYDISPLAYATTRIBEXTPROC>("eglQueryDisplayAttribEXT")(display, EGL_DEVICE_EXT, &device);
  context_.reset();
  eglTerminate(display);
  // The variable must stay set, since Mesa 26 reads it again for each shader.
  if (width == VectorWidth::Wide) {
    setenv(kVectorWidthVariable, "512", 1);
  } else {
    unsetenv(kVectorWidthVariable);
  }
  context_ = openContext(reinterpret_cast<EGLDeviceEXT>(device),
                         device_.glsl.api == GlApi::Es ? ApiChoice::Es : ApiChoice::Core);
  device_ = openDevice(eglGetProcAddress);
  return width == vectorWidth();
}

}  // namespace mainimage::gl
