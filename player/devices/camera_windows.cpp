// ffmpeg reads a camera through DirectShow, but has no name for the first one, so they are listed here.
#include "player/devices/com_windows.h"

#include <absl/strings/str_replace.h>
#include <dshow.h>
#include <fmt/format.h>

#include <vector>

#include "compat/base/diagnostic.h"
#include "player/devices/capture.h"
#include "runtime/media/live_input.h"

namespace mainimage {
namespace {

std::string friendlyNameOf(IMoniker& device) {
  ComPtr<IPropertyBag> properties;
  VARIANT name;
  VariantInit(&name);
  if (FAILED(device.BindToStorage(nullptr, nullptr, IID_PPV_ARGS(&properties))) ||
      FAILED(properties->Read(L"FriendlyName", &name, nullptr)))
    return "";
  std::string text = std::filesystem::path(name.bstrVal).string();
  VariantClear(&name);
  return text;
}

std::vector<CameraInput> listCameras() {
  const ComApartment apartment;
  ComPtr<ICreateDevEnum> system;
  ComPtr<IEnumMoniker> devices;
  if (FAILED(
          CoCreateInstance(CLSID_SystemDeviceEnum, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&system))) ||
      system->CreateClassEnumerator(CLSID_VideoInputDeviceCategory, &devices, 0) != S_OK)
    return {};
  std::vector<CameraInput> cameras;
  for (ComPtr<IMoniker> device; devices->Next(1, &device, nullptr) == S_OK;) {
    // Two cameras of one model differ only in this name, in which ffmpeg expects no colons.
    wchar_t* uniqueName = nullptr;
    device->GetDisplayName(nullptr, nullptr, &uniqueName);
    cameras.push_back({.name = friendlyNameOf(*device.Get()),
                       .format = "dshow",
                       .codecOption = "-vcodec",
                       .input = "video=" + absl::StrReplaceAll(takeComString(uniqueName), {{":", "_"}})});
  }
  return cameras;
}

}  // namespace

CameraInput findCamera(const std::string& choice) {
  const std::vector<CameraInput> cameras = listCameras();
  std::string list;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const std::string number = fmt::format("{}{}", kCameraPrefix, i);
    if (choice == number) return cameras[i];
    list += fmt::format("{}{} for \"{}\"", i == 0 ? "" : ", ", number, cameras[i].name);
  }
  throw InputError("no-camera", cameras.empty()
                                    ? "There is no camera. Plug one in, or pass a video file with --webcam."
                                    : fmt::format("There is no {}. Give --webcam {}.", choice, list));
}

}  // namespace mainimage
