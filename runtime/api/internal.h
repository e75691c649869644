// The declarations that the library's files share, and that hosts do not see.
#pragma once

#include <mainimage/mainimage.h>

#include "compat/base/diagnostic.h"
#include "compat/media/media_library.h"
#include "compat/model/shader.h"

namespace mainimage {

struct Source::Contents {
  Contents(Shader imported, const LoadOptions& options);

  Shader shader;
  MediaLibrary media;
};

[[nodiscard]] std::vector<Message> messagesOf(const Diagnostics& diagnostics);

/// Rethrows the current exception as a Failure, unless it is std::bad_alloc.
[[noreturn]] void rethrowAsFailure();

}  // namespace mainimage
