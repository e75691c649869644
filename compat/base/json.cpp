#include "compat/base/json.h"

#include <fmt/format.h>

#include "compat/base/limits.h"

namespace mainimage {
namespace {

/// Builds a value from the parser's events, and throws InputError past the limits. nlohmann's own parser
/// callback could do that too, but takes time quadratic in the length of an array.
class JsonBuilder final : public Json::json_sax_t {
 public:
  JsonBuilder(Json& root, std::size_t& valueCount) : next_(&root), valueCount_(valueCount) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& value) override { return add(value); }
  bool start_object(std::size_t /*size*/) override { return add(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return add(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    next_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    // Drop the library's tag, and its echo of the last token, which can be a whole shader.
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(' ') + 1);
    throw InputError("bad-json", fmt::format("The JSON is damaged or cut short: {}.",
                                             reason.substr(0, reason.find("; last read"))));
  }

 private:
  bool add(Json value) {
    if (++valueCount_ > limits::kMaxJsonValues)
      throw InputError("too-large",
                       fmt::format("The JSON is over the limit of {} values.", limits::kMaxJsonValues));
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    if (next_->is_structured()) open_.push_back(next_);
    if (std::ssize(open_) > limits::kMaxJsonDepth)
      throw InputError("too-deep",
                       fmt::format("The JSON is nested deeper than {} levels.", limits::kMaxJsonDepth));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* next_;  // Where the next value goes, unless that is the end of an array.
  std::vector<Json*> open_;
  std::size_t& valueCount_;
};

}  // namespace

Json parseJson(std::string_view text) {
  std::size_t valueCount = 0;
  return parseJson(text, valueCount);
}

Json parseJson(std::string_view text, std::size_t& valueCount) {
  Json root;
  JsonBuilder builder(root, valueCount);
  Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
  return root;
}

std::string toJsonLine(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string toCbor(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

void to_json(Json& json, const Diagnostic& diagnostic) {
  json = {{"severity", nameOf(diagnostic.severity)}, {"id", diagnostic.id},
          {"message", diagnostic.message},           {"pass", diagnostic.pass},
          {"file", diagnostic.location.file},        {"line", diagnostic.location.line},
          {"text", diagnostic.location.text}};
}

}  // namespace mainimage
