#pragma once

#include <objbase.h>
#include <wrl/client.h>

#include <filesystem>
#include <memory>
#include <string>

namespace mainimage {

using Microsoft::WRL::ComPtr;

/// Lets this thread use COM. It must outlive the thread's ComPtrs.
class ComApartment {
 public:
  ComApartment() : isEntered_(SUCCEEDED(CoInitializeEx(nullptr, COINIT_MULTITHREADED))) {}
  ~ComApartment() {
    if (isEntered_) CoUninitialize();
  }
  ComApartment(const ComApartment&) = delete;
  ComApartment& operator=(const ComApartment&) = delete;

 private:
  bool isEntered_;
};

/// Frees a string that COM has allocated, and returns it as UTF-8. Null gives an empty string.
inline std::string takeComString(wchar_t* text) {
  const std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)> owned(text, CoTaskMemFree);
  return text == nullptr ? "" : std::filesystem::path(text).string();
}

}  // namespace mainimage
