#pragma once

#include <memory>

#include "compat/formats/common/collection.h"
#include "compat/paste/page/page.h"

namespace mainimage {

/// Lists the complete programs of a page, leaving out excerpts. The last one that compiles is preferred.
[[nodiscard]] Collection listPrograms(std::shared_ptr<const page::Page> page, const Origin& origin);

}  // namespace mainimage
