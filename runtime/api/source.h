#pragma once

#include <mainimage/mainimage.h>

#include "compat/media/media_library.h"
#include "compat/model/shader.h"

namespace mainimage {

struct Source::Contents {
  Contents(Shader imported, const LoadOptions& options);

  Shader shader;
  MediaLibrary media;
};

}  // namespace mainimage
