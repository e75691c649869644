#pragma once

#include <string_view>

#include "compat/import/collection.h"

namespace mainimage {

/// Every JSON layout that the site and its API have used. Throws InputError.
[[nodiscard]] Collection importSiteJson(std::string_view text, const Origin& origin);

/// The same for one of the files of a zip, which are all held at once. `valueCount` is as for parseJson.
[[nodiscard]] Collection importPackedSiteJson(std::string_view text, const Origin& origin,
                                              std::size_t& valueCount);

}  // namespace mainimage
