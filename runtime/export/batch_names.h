#pragma once

#include <set>
#include <string>

namespace mainimage {

/// Names one output for each shader of a batch, by its title.
class BatchNames {
 public:
  /// `pattern` has {title} in it. Otherwise the title goes before its extension, and a name without an
  /// extension is a folder for PNG files.
  explicit BatchNames(std::string pattern);

  /// The untrusted title is reduced to letters, digits and dashes. One that is taken gets a number.
  [[nodiscard]] std::string next(std::string_view title);

 private:
  [[nodiscard]] bool isTaken(const std::string& name) const;

  std::string pattern_;
  std::set<std::string> taken_;
};

}  // namespace mainimage
