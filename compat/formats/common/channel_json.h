// A channel as JSON: {"type": "texture", "file": "media/wood.jpg", "filter": "mipmap", "flip": true}.
#pragma once

#include <map>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <initializer_list>
#include "compat/base/json.h"
#include "compat/model/shader.h"

namespace mainimage::manifest {

/// Reads a hand-written JSON object strictly, so that a misspelt key is an error.
class JsonFields {
 public:
  /// `object` must outlive this, and may have only the `known` keys. Error messages start with `where`.
  JsonFields(const Json& object, std::string where, std::initializer_list<std::string_view> known);

  [[noreturn]] void fail(const std::string& message) const;

  [[nodiscard]] bool has(const char* key) const { return object_.contains(key); }
  /// Returns the key's value, or `absent` if the key is missing. Throws if their JSON types differ.
  [[nodiscard]] Json get(const char* key, const Json& absent) const;
  [[nodiscard]] std::string text(const char* key) const { return get(key, ""); }
  /// Accepts a number too, and returns it as text.
  [[nodiscard]] std::string textOrNumber(const char* key) const;
  [[nodiscard]] std::string requiredText(const char* key) const;

  /// Returns the index of the value in `words`.
  template <typename Words>
  [[nodiscard]] std::size_t choice(const char* key, const Words& words, std::size_t absent) const {
    if (!has(key)) return absent;
    const auto found = std::ranges::find(words, text(key));
    if (found == words.end()) fail(fmt::format("\"{}\" must be one of {}.", key, fmt::join(words, ", ")));
    return found - words.begin();
  }

 private:
  const Json& object_;
  std::string where_;
};

/// Maps the name of a pass to a channel that reads it.
using PassChannels = std::map<std::string, Channel>;

[[nodiscard]] nlohmann::ordered_json channelToJson(const Channel& channel);

/// Throws InputError with a message that starts with `where`.
[[nodiscard]] Channel channelFromJson(const Json& json, const std::string& where,
                                      const PassChannels& passes = {});

/// Returns the channels for "Buffer A" to "Buffer Z" and "Cube A".
[[nodiscard]] PassChannels shadertoyPassChannels();

/// Returns the keys of a pass in which its buffer differs from Shadertoy's.
[[nodiscard]] nlohmann::ordered_json bufferToJson(const BufferSettings& buffer);
/// Reads those keys. Throws InputError.
[[nodiscard]] BufferSettings bufferFromJson(const JsonFields& fields);

}  // namespace mainimage::manifest
