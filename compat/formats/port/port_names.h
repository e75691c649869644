// The translator gives every name a prefix. A port keeps the author's names, except those that would clash.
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
  /// Renames the globals of `program` that are in `taken`. A new name ends in `suffix` and is not in `words`.
  PortNames(const glsl::Program& program, const NameSet& taken, NameSet words, std::string suffix);

  /// Gives the variable an unused name that is like `preferred`.
  void renameLike(const glsl::Variable& variable, const std::string& preferred);
  /// Gives the variable exactly this name.
  void set(const glsl::Variable& variable, const std::string& name);

  [[nodiscard]] std::string of(const glsl::Variable& variable) const;
  [[nodiscard]] std::string of(const glsl::Function& function) const;
  /// Replaces the translator's prefixed names in `text` by the port's.
  [[nodiscard]] std::string in(std::string_view text) const;

  /// Returns the port's names of the global variables, functions and structs.
  [[nodiscard]] NameSet globals() const;

 private:
  [[nodiscard]] std::string ofDriverName(std::string_view name) const;
  void rename(glsl::Role role, const std::string& name);
  [[nodiscard]] std::string claim(const std::string& preferred);
  void renameWhatHidesCalls();
  void renameWhatIsDeclaredTwice();

  const glsl::Program& program_;
  NameSet words_;
  std::string suffix_;
  std::map<std::string, std::string, std::less<>> renamed_;  // By mangledName.
};

/// Returns `preferred`, or a variant of it that is not in `names`.
[[nodiscard]] std::string uniqueName(std::string preferred, const NameSet& names);

[[nodiscard]] bool isGlobal(const glsl::Variable& variable);

}  // namespace mainimage::porting
