#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace mainimage::glsl {

/// The variables and structs that are visible at a point of the code.
class Scopes {
 public:
  struct Symbol {
    bool isStruct = false;
    int index = 0;
  };

  void open() { names_.emplace_back(); }

  void close() {
    for (const std::string& name : names_.back()) symbols_[name].pop_back();
    names_.pop_back();
  }

  /// False if the innermost scope has that name already.
  bool declare(const std::string& name, Symbol symbol) {
    std::vector<Entry>& entries = symbols_[name];
    if (!entries.empty() && entries.back().depth == names_.size()) return false;
    entries.push_back({symbol, names_.size()});
    names_.back().push_back(name);
    return true;
  }

  [[nodiscard]] const Symbol* find(const std::string& name) const {
    const auto found = symbols_.find(name);
    return found == symbols_.end() || found->second.empty() ? nullptr : &found->second.back().symbol;
  }

 private:
  struct Entry {
    Symbol symbol;
    std::size_t depth;
  };

  std::unordered_map<std::string, std::vector<Entry>> symbols_;  // Innermost last.
  std::vector<std::vector<std::string>> names_;                  // Of each open scope.
};

}  // namespace mainimage::glsl
