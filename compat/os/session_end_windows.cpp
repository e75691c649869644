#include "compat/os/session_end_windows.h"

namespace mainimage {
namespace {

constexpr DWORD kFirstShutdownLevel = 0x3FF;
constexpr DWORD kEndTimeoutMilliseconds = 4500;  // After 5 s, Windows asks the user what to do.

}  // namespace

SessionEndListener::SessionEndListener(std::function<void()> onEnd)
    : onEnd_(std::move(onEnd)), hasFinished_(CreateEventW(nullptr, TRUE, FALSE, nullptr)) {
  // This process is then told before its children are ended, which would look like their fault.
  SetProcessShutdownParameters(kFirstShutdownLevel, 0);
  thread_ = std::jthread(&SessionEndListener::run, this);
}

SessionEndListener::~SessionEndListener() {
  SetEvent(hasFinished_.get());
}

void SessionEndListener::run() {
  // A message-only window would not be told, so this is an ordinary one that is never shown.
  const HWND window =
      CreateWindowW(L"Static", kSessionWindowTitle, WS_POPUP, 0, 0, 0, 0, nullptr, nullptr, nullptr, nullptr);
  SetWindowLongPtrW(window, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
  SetWindowLongPtrW(window, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(handleMessage));
  const HANDLE finished = hasFinished_.get();
  while (MsgWaitForMultipleObjects(1, &finished, FALSE, INFINITE, QS_ALLINPUT) == WAIT_OBJECT_0 + 1) {
    for (MSG message{}; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != 0;) DispatchMessageW(&message);
  }
  DestroyWindow(window);
}

LRESULT CALLBACK SessionEndListener::handleMessage(HWND window, UINT message, WPARAM wParam, LPARAM lParam) {
  if (message != WM_ENDSESSION || wParam == FALSE) return DefWindowProcW(window, message, wParam, lParam);
  const auto* self = reinterpret_cast<const SessionEndListener*>(GetWindowLongPtrW(window, GWLP_USERDATA));
  self->onEnd_();
  // Windows ends the process once this returns.
  WaitForSingleObject(self->hasFinished_.get(), kEndTimeoutMilliseconds);
  return 0;
}

}  // namespace mainimage
