#include "compat/formats/common/json_fields.h"

#include <fmt/ranges.h>

namespace mainimage::manifest {

JsonFields::JsonFields(const Json& object, std::string where, std::initializer_list<std::string_view> known)
    : object_(object), where_(std::move(where)) {
  if (!object.is_object()) fail("it must be an object");
  for (const auto& item : object.items()) {
    if (std::ranges::count(known, item.key()) == 0)
      fail(fmt::format("\"{}\" means nothing here; there are {}", item.key(), fmt::join(known, ", ")));
  }
}

void JsonFields::fail(const std::string& message) const {
  throw InputError("bad-manifest", fmt::format("{}: {}", where_, message));
}

Json JsonFields::get(const char* key, const Json& absent) const {
  Json value = object_.value(key, absent);
  if (value.type() != absent.type())
    fail(fmt::format("\"{}\" must be of the type {}", key, absent.type_name()));
  return value;
}

std::string JsonFields::requiredText(const char* key) const {
  std::string value = text(key);
  if (value.empty()) fail(fmt::format("it needs a \"{}\"", key));
  return value;
}

}  // namespace mainimage::manifest
