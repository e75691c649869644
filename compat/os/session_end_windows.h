#pragma once

#include <functional>
#include <thread>

#include "compat/os/windows.h"

namespace mainimage {

constexpr const wchar_t* kSessionWindowTitle = L"mainimage session listener";

/// Calls a function on another thread at logoff or shutdown, and then delays that for a few seconds or until
/// this is destroyed. Windows sends no console event for either to a program that can open windows.
class SessionEndListener {
 public:
  explicit SessionEndListener(std::function<void()> onEnd);
  ~SessionEndListener();

 private:
  void run();
  static LRESULT CALLBACK handleMessage(HWND window, UINT message, WPARAM wParam, LPARAM lParam);

  std::function<void()> onEnd_;
  Handle hasFinished_;
  std::jthread thread_;
};

}  // namespace mainimage
