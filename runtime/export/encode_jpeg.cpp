#include <turbojpeg.h>

#include <memory>

#include "compat/base/diagnostic.h"
#include "runtime/export/image_encoders.h"

namespace mainimage {

std::string encodeJpeg(const Frame& frame, int quality) {
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
  // RGBA frames lie in memory as GL read them, from the bottom up.
  const int status =
      tjCompress2(encoder.get(), frame.rows.back().data(), frame.size.width, 0, frame.size.height, TJPF_RGBX,
                  &bytes, &length, TJSAMP_444, quality, TJFLAG_BOTTOMUP);
  const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owner(bytes, tjFree);
  if (status != 0)
    throw SystemError("encoder", std::string("cannot encode a JPEG: ") + tjGetErrorStr2(encoder.get()));
  return {bytes, bytes + length};
}

}  // namespace mainimage
