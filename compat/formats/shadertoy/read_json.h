#pragma once

#include <string_view>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// Every JSON layout that the site and its API have used. Throws InputError.
[[nodiscard]] Collection readShadertoyJson(std::string_view text, const Origin& origin);

/// The same for one of the files of a zip, which are all held at once. `valueCount` is as for parseJson.
[[nodiscard]] Collection readZippedShadertoyJson(std::string_view text, const Origin& origin,
                                                 std::size_t& valueCount);

}  // namespace mainimage
