// A shader's licence, as far as its comments and its description tell. It is a reading, not legal advice.
#pragma once

#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

constexpr const char* kShadertoyDefaultLicence = "CC-BY-NC-SA-3.0";

struct Licence {
  enum class Basis { None, Stated, ShadertoyDefault };

  Basis basis = Basis::None;
  /// An SPDX identifier, without a version if the author gives none; or "Public domain", "Non-commercial"
  /// or "All rights reserved". Empty for Basis::None. It holds only letters, digits, spaces and "+-.()".
  std::string name;
  std::vector<std::string> borrowed;  // Other licences, named beside parts of the code.
  bool isNonCommercial = false;       // The licence, or that of a part, grants no commercial use.
};

/// A licence counts for the whole shader where the description or the head or foot of the Image pass states
/// it. One that stands beside a function is only that part's, and leaves the site's default in force.
[[nodiscard]] Licence licenceOf(const Shader& shader);

/// "CC-BY-NC-SA-3.0 (the site's default), with parts under MIT", or "no licence stated".
[[nodiscard]] std::string describe(const Licence& licence);

/// "none", "stated" or "site-default".
[[nodiscard]] const char* nameOf(Licence::Basis basis);

}  // namespace mainimage
