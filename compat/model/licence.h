// Detects a shader's licence from its comments and description. The result is not legal advice.
#pragma once

#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

constexpr const char* kShadertoyDefaultLicence = "CC-BY-NC-SA-3.0";

struct Licence {
  enum class Basis { None, Stated, ShadertoyDefault };

  Basis basis = Basis::None;
  /// An SPDX identifier, without a version if the author gives none; or "Public domain", "Non-commercial" or
  /// "All rights reserved". It is empty for Basis::None, and has only letters, digits, spaces and "+-.()".
  std::string name;
  std::vector<std::string> borrowed;  // These licences apply only to parts of the code.
  bool isNonCommercial = false;       // The licence of the shader, or of a part, forbids commercial use.
};

/// A licence applies to the whole shader if it is stated in the description, or at the top or bottom of the
/// Image pass. One next to a function applies only to that part, and Shadertoy's default stays in force.
[[nodiscard]] Licence licenceOf(const Shader& shader);

/// Returns text such as "CC-BY-NC-SA-3.0 (Shadertoy's default), with parts under MIT" or "no licence stated".
[[nodiscard]] std::string describe(const Licence& licence);

/// Returns "none", "stated" or "site-default".
[[nodiscard]] const char* nameOf(Licence::Basis basis);

}  // namespace mainimage
