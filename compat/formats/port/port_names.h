// The translator gives every name a prefix. A port keeps the author's, but for those that would clash.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "compat/glsl/parse/program.h"

namespace mainimage::porting {

using NameSet = std::set<std::string, std::less<>>;

class PortNames {
 public:
  /// No global of `program` may keep a name in `taken`. A new name ends in `suffix`, and is not among
  /// `words`.
  PortNames(const glsl::Program& program, const NameSet& taken, NameSet words, std::string suffix);

  /// Gives the variable a name that is like `wish`, and that nothing else has.
  void renameLike(const glsl::Variable& variable, const std::string& wish);
  /// Overrides the name that was found.
  void set(const glsl::Variable& variable, const std::string& name);

  [[nodiscard]] std::string of(const glsl::Variable& variable) const;
  [[nodiscard]] std::string of(const glsl::Function& function) const;
  /// Text with the translator's prefixes, as it is in the port.
  [[nodiscard]] std::string in(std::string_view text) const;

  /// Those of the global variables, the functions and the structs, as they are in the port.
  [[nodiscard]] NameSet globals() const;

 private:
  [[nodiscard]] std::string ofDriverName(std::string_view name) const;
  void rename(glsl::Role role, const std::string& name);
  [[nodiscard]] std::string claim(const std::string& wish);
  void renameWhatHidesCalls();
  void renameWhatIsDeclaredTwice();

  const glsl::Program& program_;
  NameSet words_;
  std::string suffix_;
  std::map<std::string, std::string, std::less<>> renamed_;  // By mangledName.
};

/// `wish`, or a variant of it that is not among `names`.
[[nodiscard]] std::string uniqueName(std::string wish, const NameSet& names);

[[nodiscard]] bool isGlobal(const glsl::Variable& variable);

}  // namespace mainimage::porting
