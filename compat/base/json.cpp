#include "compat/base/json.h"

#include <fmt/core.h>

#include "compat/base/limits.h"

namespace mainimage {

Json parseJson(std::string_view text) {
  const auto limitDepth = [](int depth, Json::parse_event_t, Json&) {
    if (depth <= limits::kJsonDepth) return true;
    throw InputError("too-deep", fmt::format("the JSON is nested deeper than {} levels", limits::kJsonDepth));
  };
  try {
    return Json::parse(text, limitDepth, true, true);
  } catch (const Json::exception& error) {
    // Drop the library's tag, and its echo of the last token, which can be a whole shader.
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(' ') + 1);
    throw InputError("bad-json", fmt::format("the JSON is damaged or cut short: {}",
                                             reason.substr(0, reason.find("; last read"))));
  }
}

std::string toJsonLine(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

void to_json(Json& json, const Diagnostic& diagnostic) {
  json = {{"severity", nameOf(diagnostic.severity)}, {"id", diagnostic.id},
          {"message", diagnostic.message},           {"pass", diagnostic.pass},
          {"file", diagnostic.location.file},        {"line", diagnostic.location.line},
          {"text", diagnostic.location.text}};
}

}  // namespace mainimage
