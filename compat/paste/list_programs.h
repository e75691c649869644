#pragma once

#include <memory>

#include "compat/formats/common/collection.h"
#include "compat/paste/page/page.h"

namespace mainimage {

/// The programs of a page that has some, without its excerpts. The last that compiles is preferred.
[[nodiscard]] Collection listPrograms(std::shared_ptr<const page::Page> page, const Origin& origin);

}  // namespace mainimage
