#pragma once

#include <string_view>

#include "compat/import/collection.h"

namespace mainimage {

/// Every JSON layout that the site and its API have used. Throws InputError.
[[nodiscard]] Collection importSiteJson(std::string_view text, const Origin& origin);

}  // namespace mainimage
