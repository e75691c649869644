// From the runtime's diagnostics and errors to those of the public interface.
#pragma once

#include <mainimage/mainimage.h>

#include "compat/base/diagnostic.h"

namespace mainimage {

[[nodiscard]] std::vector<Message> messagesOf(const Diagnostics& diagnostics);

/// Throws the exception that is being handled again, as a Failure unless it is std::bad_alloc.
[[noreturn]] void rethrowAsFailure();

}  // namespace mainimage
