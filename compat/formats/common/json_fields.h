// Strict reading of JSON that people write by hand: a misspelt key is an error, not a default.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <string>

#include "compat/base/json.h"

namespace mainimage::manifest {

class JsonFields {
 public:
  /// `where` names the object in messages. It must outlive this, and have no key but `known`.
  JsonFields(const Json& object, std::string where, std::initializer_list<std::string_view> known);

  [[noreturn]] void fail(const std::string& message) const;

  [[nodiscard]] bool has(const char* key) const { return object_.contains(key); }
  /// The value, which must be of the type of `absent`.
  [[nodiscard]] Json get(const char* key, const Json& absent) const;
  [[nodiscard]] std::string text(const char* key) const { return get(key, ""); }
  [[nodiscard]] std::string requiredText(const char* key) const;

  /// Which of `words` the value is.
  template <typename Words>
  [[nodiscard]] std::size_t choice(const char* key, const Words& words, std::size_t absent) const {
    if (!has(key)) return absent;
    const auto found = std::ranges::find(words, text(key));
    if (found == words.end()) fail(fmt::format("\"{}\" must be one of {}", key, fmt::join(words, ", ")));
    return found - words.begin();
  }

 private:
  const Json& object_;
  std::string where_;
};

}  // namespace mainimage::manifest
