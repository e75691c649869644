// Hosts that have no dialect here. Their shaders are recognised, so that a message can name the host.
#pragma once

#include <string_view>

#include "compat/formats/common/collection.h"

namespace mainimage {

struct OtherHost {
  std::string_view name;
  /// Alternatives are separated by '|'. One matches if the text has all its parts, which '&' separates.
  std::string_view signs;
  std::string_view missing;    // This completes "mainimage lacks its ...".
  bool explainsErrors = true;  // Otherwise its code is Shadertoy's, and only its inputs differ.
};

/// Returns null if the text shows no sign of such a host.
[[nodiscard]] const OtherHost* findOtherHost(std::string_view text, const Origin& origin);

/// Names the host in an error if the shader does not translate, or in a warning if it reads an input that
/// nothing feeds. A shader that needs nothing of its host stays as it is.
void nameOtherHost(Shader& shader, const OtherHost& host);

}  // namespace mainimage
