#pragma once

#include <string_view>

#include "compat/formats/common/collection.h"

namespace mainimage {

[[nodiscard]] bool isZip(std::string_view bytes);

/// The shaders in the JSON files of a zip, such as the ShaderToy browser plugin exports.
/// Nothing is unpacked to the disk. Throws InputError.
[[nodiscard]] Collection readShadertoyZip(std::string_view bytes, const Origin& origin);

}  // namespace mainimage
