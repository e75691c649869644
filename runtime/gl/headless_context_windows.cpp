// WGL makes a context only for a window, so a hidden one is opened. Nothing is drawn into it.
#include <windows.h>

#include <array>
#include <future>
#include <thread>
#include <tuple>

#include "compat/base/diagnostic.h"
#include "runtime/gl/gpu_choice.h"
#include "runtime/gl/headless_context.h"

namespace mainimage::gl {
namespace {

// These are from WGL_ARB_create_context_profile and WGL_EXT_create_context_es_profile.
constexpr int kWglMajorVersion = 0x2091;
constexpr int kWglMinorVersion = 0x2092;
constexpr int kWglProfileMask = 0x9126;
constexpr int kWglCoreProfile = 1;
constexpr int kWglEsProfile = 4;
using CreateContextAttribs = HGLRC(WINAPI*)(HDC, HGLRC shareWith, const int* attributes);

/// The window has a thread of its own. Other programs wait for every window to answer a broadcast message,
/// and would hang for as long as we render.
class HiddenWindow {
 public:
  HiddenWindow() {
    std::promise<HDC> opened;
    std::future<HDC> future = opened.get_future();
    thread_ = std::jthread(serve, std::move(opened));
    deviceContext_ = future.get();
    const PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format,
        .nVersion = 1,
        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        .iPixelType = PFD_TYPE_RGBA,
        .cColorBits = 24};
    SetPixelFormat(deviceContext_, ChoosePixelFormat(deviceContext_, &format), &format);
  }

  /// Returns null if there is no desktop to open a window on.
  [[nodiscard]] HDC deviceContext() const { return deviceContext_; }

 private:
  static void serve(const std::stop_token& stop, std::promise<HDC> opened) {
    const WNDCLASSW kind = {
        .style = CS_OWNDC, .lpfnWndProc = DefWindowProcW, .lpszClassName = L"mainimage-gl"};
    RegisterClassW(&kind);  // A second registration fails, and does no harm.
    HWND window =
        CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, nullptr, nullptr);
    opened.set_value(window == nullptr ? nullptr : GetDC(window));
    if (window == nullptr) return;
    const std::stop_callback quit(stop,
                                  [id = GetCurrentThreadId()] { PostThreadMessageW(id, WM_QUIT, 0, 0); });
    for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) {
      if (message.message != WM_CLOSE) DispatchMessageW(&message);
    }
    DestroyWindow(window);
  }

  std::jthread thread_;
  HDC deviceContext_ = nullptr;
};

/// Takes over `context`, and returns it once it is current. Returns null after a failure.
std::shared_ptr<void> makeCurrent(HGLRC context, const std::shared_ptr<HiddenWindow>& window) {
  if (context == nullptr) return nullptr;
  std::shared_ptr<void> owned(context, [window](HGLRC each) {
    if (wglGetCurrentContext() == each) {
      // A software driver's threads would otherwise still be drawing while the process exits.
      HeadlessContext::getProcAddress("glFinish")();
      wglMakeCurrent(nullptr, nullptr);
    }
    wglDeleteContext(each);
  });
  return wglMakeCurrent(window->deviceContext(), context) ? owned : nullptr;
}

std::shared_ptr<void> openContext(ApiChoice api) {
  const auto window = std::make_shared<HiddenWindow>();
  // Only with a context of the old kind can we ask for the function that makes a modern one.
  const std::shared_ptr<void> legacy = makeCurrent(wglCreateContext(window->deviceContext()), window);
  const auto create =
      reinterpret_cast<CreateContextAttribs>(HeadlessContext::getProcAddress("wglCreateContextAttribsARB"));
  if (!legacy || create == nullptr) return nullptr;
  for (const ContextVersion& version : contextVersionsFor(api)) {
    const int profile = version.api == GlApi::Es ? kWglEsProfile : kWglCoreProfile;
    const std::array attributes = {
        kWglMajorVersion, version.major, kWglMinorVersion, version.minor, kWglProfileMask, profile, 0};
    if (auto context = makeCurrent(create(window->deviceContext(), nullptr, attributes.data()), window))
      return context;
  }
  return nullptr;
}

}  // namespace

GlProc HeadlessContext::getProcAddress(const char* name) {
  // The functions of OpenGL 1.1 come from the DLL, and only the later ones from the driver.
  const PROC exported = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
  return reinterpret_cast<GlProc>(exported != nullptr ? exported : wglGetProcAddress(name));
}

HeadlessContext::HeadlessContext(const ContextOptions& options) : context_(openContext(options.api)) {
  if (!context_) {
    throw SystemError(
        "no-gl",
        "Cannot create an OpenGL 3.3 or OpenGL ES 3.0 context. Install the GPU's driver from its "
        "maker, or put Mesa's opengl32.dll beside the program to draw in software.");
  }
  device_ = openDevice(getProcAddress);
  // Windows gives a program one GPU, so --gpu can only check that it is the expected one.
  const std::array<Gpu, 1> gpus = {Gpu{.name = [this] { return device_.renderer; }}};
  std::ignore =
      chooseGpus(gpus, {options.gpu},
                 "Windows gives a program one GPU. Choose it in Settings > System > Display > Graphics.");
}

bool HeadlessContext::setVectorWidth(VectorWidth width) {
  return width == vectorWidth();  // WGL cannot restart a driver.
}

}  // namespace mainimage::gl
