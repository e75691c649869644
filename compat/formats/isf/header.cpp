#include "compat/formats/isf/header.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/media/media_library.h"
#include "compat/model/size_formula.h"

namespace mainimage::isf {
namespace {

// These are in the order of InputType.
constexpr auto kTypeWords = std::to_array<std::string_view>(
    {"event", "bool", "long", "float", "point2D", "color", "image", "cube", "audio", "audioFFT"});

/// ISF's hosts use lenient parsers. So this rewrites what they accept: comments, a comma before a closing
/// bracket, control characters in a string, and numbers such as .5 or 1. Every line keeps its number.
std::string asStrictJson(std::string_view text) {
  static const Pattern token(R"(("(?:[^"\\]|\\(?s:.))*")|//.*|,((?:\s|//.*)*[\]}])|([-+]?[\d.][\w.+-]*))");
  static const Pattern control(R"([\x00-\x1f])");
  return token.replace(text, [](const Match& match) {
    const std::string_view string = match[1];
    if (!string.empty())
      return control.replace(string, " ") + std::string(std::ranges::count(string, '\n'), '\n');
    double number = 0;
    if (match[3].empty()) return std::string(match[2]);
    return absl::SimpleAtod(std::string(match[3]), &number) ? fmt::to_string(number) : std::string(match[3]);
  });
}

/// Finds a key in any letter case. Returns null if it is missing.
Json member(const Json& object, const char* key) {
  if (!object.is_object()) return nullptr;
  for (const auto& item : object.items()) {
    if (absl::EqualsIgnoreCase(item.key(), key)) return item.value();
  }
  return nullptr;
}

std::string asText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
}

/// Treats a single value as a list of one, and null as an empty list.
Json asList(const Json& value) {
  return value.is_array() ? value : value.is_null() ? Json::array() : Json::array({value});
}

/// Turns {"a": {...}} into [{"NAME": "a", ...}]. A list stays as it is.
Json asNamedList(const Json& value) {
  if (!value.is_object()) return asList(value);
  Json list = Json::array();
  for (const auto& item : value.items()) {
    Json& entry = list.emplace_back(item.value().is_object() ? item.value() : Json{{"PATH", item.value()}});
    entry.emplace("NAME", item.key());
  }
  return list;
}

class HeaderReader {
 public:
  HeaderReader(const CodePiece& piece, std::string_view text) : piece_(piece), text_(text) {}

  Header read() && {
    const Json json = parse();
    header_.info = {.author = asText(member(json, "CREDIT")),
                    .description = asText(member(json, "DESCRIPTION"))};
    for (const Json& category : asList(member(json, "CATEGORIES")))
      header_.info.tags.push_back(asText(category));
    if (const std::string version = asText(member(json, "ISFVSN")); leadingNumber(version) >= 3)
      fail("ISFVSN", fmt::format("This file has version {} of ISF. Only 1 and 2 can be read.", version));
    for (const Json& input : asNamedList(member(json, "INPUTS"))) readInput(input);
    for (const Json& image : asNamedList(member(json, "IMPORTED"))) readImported(image);
    for (const Json& buffer : asNamedList(member(json, "PERSISTENT_BUFFERS")))
      readTarget(asText(buffer.is_object() ? member(buffer, "NAME") : buffer), buffer).isPersistent = true;
    for (const Json& pass : asList(member(json, "PASSES"))) {
      const std::string& name = header_.passes.emplace_back(asText(member(pass, "TARGET")));
      if (!name.empty()) readTarget(name, pass);
    }
    if (header_.passes.empty()) header_.passes.emplace_back();
    return std::move(header_);
  }

 private:
  [[nodiscard]] Json parse() const try {
    return parseJson(asStrictJson(text_));
  } catch (const InputError& error) {
    static const Pattern position(R"(at line (\d+), column \d+: (.*))");
    const std::string message = error.diagnostics().front().message;
    const std::optional<Match> match = position.find(message);
    Location place = placeOf("");
    if (match)
      place = locate(piece_, place.line - piece_.firstLine + static_cast<int>(leadingNumber((*match)[1])));
    throw InputError(
        {{.id = "bad-isf",
          .message = fmt::format("The ISF header is not valid JSON: {}", match ? (*match)[2] : message),
          .location = place}});
  }

  void readInput(const Json& json) {
    Input input{claimName(asText(member(json, "NAME")))};
    const std::string type = asText(member(json, "TYPE"));
    const auto* word = std::ranges::find(kTypeWords, lowercase(type),
                                         [](std::string_view each) { return lowercase(std::string(each)); });
    if (word == kTypeWords.end()) {
      fail(input.name, fmt::format("The input {} has the TYPE \"{}\". ISF's types are {}.", input.name, type,
                                   fmt::join(kTypeWords, ", ")));
    }
    input.type = static_cast<InputType>(word - kTypeWords.begin());
    input.hint.label = asText(member(json, "LABEL"));
    input.hint.isColor = input.type == InputType::Color;
    input.hint.isEvent = input.type == InputType::Event;
    if (input.type == InputType::Point) input.follows = asText(member(json, kFollowsKey));
    if (input.type < InputType::Image) readValues(input, json);
    if (input.type >= InputType::Audio) input.hint.highest = numberIn(json, "MAX", input.name);
    header_.inputs.push_back(std::move(input));
  }

  void readValues(Input& input, const Json& json) const {
    UniformHint& hint = input.hint;
    const UniformValue lowest = numbersIn(json, "MIN", input.name);
    const UniformValue highest = numbersIn(json, "MAX", input.name);
    if (!highest.empty()) {
      hint.lowest = lowest.empty() ? 0 : std::ranges::min(lowest);
      hint.highest = std::ranges::max(highest);
    }
    const Json labels = asList(member(json, "LABELS"));
    for (const double value : numbersIn(json, "VALUES", input.name)) {
      const std::size_t index = hint.choices.size();
      hint.choices.push_back({value, index < labels.size() ? asText(labels[index]) : fmt::to_string(value)});
    }
    if (!hint.isEvent) input.initial = numbersIn(json, "DEFAULT", input.name);
    if (hint.isColor && input.initial.size() == 3) input.initial.push_back(1);
    // The web library starts an input without a DEFAULT at 0, which is kept unless the input excludes it.
    const bool excludesZero = std::ranges::count(hint.choices, 0, &UniformChoice::value) == 0;
    if (input.initial.empty() && !hint.choices.empty() && excludesZero)
      input.initial = {hint.choices.front().value};
    if (input.initial.empty() && lowest.size() == 1 && lowest.front() > 0) input.initial = lowest;
    input.initial.resize(hint.isColor ? 4 : input.type == InputType::Point ? 2 : 1);
  }

  void readImported(const Json& json) {
    const Json paths = asList(member(json, "PATH"));
    ImportedImage image{claimName(asText(member(json, "NAME"))),
                        paths.size() == 6 ? ChannelKind::CubemapFile : ChannelKind::Texture,
                        paths.empty() ? "" : asText(paths.front())};
    if (image.path.empty() || std::ssize(paths) != fileCountOf(image.kind))
      fail(image.name, fmt::format("The PATH of {} must name one image, or a cubemap's six.", image.name));
    for (int face = 1; face < std::ssize(paths); ++face) {
      if (const std::string wanted = cubemapFace(image.path, face).string(); asText(paths[face]) != wanted)
        fail(image.name, fmt::format("A cubemap's faces must be numbered. Rename {} to {}.",
                                     asText(paths[face]), wanted));
    }
    header_.imported.push_back(std::move(image));
  }

  /// Several passes, and version 1's PERSISTENT_BUFFERS, may describe one target.
  BufferSettings& readTarget(const std::string& name, const Json& json) {
    auto target = std::ranges::find(header_.targets, name, &BufferSettings::name);
    if (target == header_.targets.end()) {
      target = header_.targets.insert(
          target, {.name = claimName(name), .format = PixelFormat::Rgba8, .isPersistent = false});
    }
    if (numberIn(json, "PERSISTENT", name) > 0) target->isPersistent = true;
    if (numberIn(json, "FLOAT", name) > 0) target->format = PixelFormat::Rgba32F;
    readSide(target->width, json, "WIDTH", name);
    readSide(target->height, json, "HEIGHT", name);
    return *target;
  }

  void readSide(std::string& side, const Json& json, const char* key, const std::string& target) const try {
    const std::string formula(trim(asText(member(json, key))));
    if (formula.empty() || formula == fmt::format("${}", key)) return;
    (void)evaluateSize(formula, [&](std::string_view name) {
      const auto input = std::ranges::find(header_.inputs, name, &Input::name);
      const bool isInput = input != header_.inputs.end() && !input->initial.empty();
      return isInput || name == "WIDTH" || name == "HEIGHT" ? std::optional(1.0) : std::nullopt;
    });
    side = formula;
  } catch (const InputError& error) {
    fail(target, error.diagnostics().front().message);
  }

  /// People also write numbers and flags as strings.
  [[nodiscard]] UniformValue numbersIn(const Json& json, const char* key, const std::string& owner) const {
    UniformValue numbers;
    for (const Json& value : asList(member(json, key))) {
      const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
      double number = 0;
      if (bool flag = false; absl::SimpleAtob(text, &flag)) {
        numbers.push_back(flag ? 1 : 0);
      } else if (absl::SimpleAtod(text, &number) && std::isfinite(number)) {
        numbers.push_back(number);
      } else if (!text.empty() && !value.is_null()) {
        fail(owner,
             fmt::format("The {} of {} is {}, which is not a number.", key, owner, printable(text, 40)));
      }
    }
    return numbers;
  }

  [[nodiscard]] double numberIn(const Json& json, const char* key, const std::string& owner) const {
    const UniformValue numbers = numbersIn(json, key, owner);
    return numbers.empty() ? 0 : numbers.front();
  }

  std::string claimName(const std::string& written) {
    static const Pattern identifier(R"(\A[A-Za-z_]\w*\z)");
    static const Pattern reserved(
        R"(\A(RENDERSIZE|TIME|TIMEDELTA|DATE|FRAMEINDEX|PASSINDEX|iResolution|(isf|gl)_\w*)\z)");
    std::string name(trim(written));
    if (!identifier.isIn(name) || reserved.isIn(name))
      fail(name, fmt::format("\"{}\" cannot be the name of an input or an image in GLSL.", name));
    if (!names_.insert(name).second) fail(name, fmt::format("The ISF header declares {} twice.", name));
    return name;
  }

  /// Returns the first line that has the word in quotes, or else the header's first.
  [[nodiscard]] Location placeOf(const std::string& word) const {
    const std::size_t at = word.empty() ? std::string_view::npos : text_.find('"' + word + '"');
    const char* end = text_.data() + (at == std::string_view::npos ? 0 : at);
    return locate(piece_, 1 + static_cast<int>(std::count(piece_.text.data(), end, '\n')));
  }

  [[noreturn]] void fail(const std::string& word, const std::string& message) const {
    throw InputError({{.id = "bad-isf", .message = message, .location = placeOf(word)}});
  }

  const CodePiece& piece_;
  std::string_view text_;  // It is a view into the piece.
  Header header_;
  std::set<std::string> names_;
};

}  // namespace

std::string_view wordFor(InputType type) {
  return kTypeWords.at(static_cast<std::size_t>(type));
}

std::optional<std::string_view> findHeader(std::string_view text) {
  // Only comments and directives may precede it. This loop spares other dialects the compiling of a pattern.
  for (text = trim(text); text.starts_with('/') || text.starts_with('#');) {
    const bool isBlock = text.starts_with("/*");
    const std::size_t end = isBlock ? text.find("*/", 2) : text.find_first_of("\r\n");
    if (end == std::string_view::npos) break;
    const std::size_t start = text.find_first_not_of("* \t\r\n", 1);
    if (isBlock && text[start] == '{') return text.substr(start, text.find_last_not_of('*', end) + 1 - start);
    text = trim(text.substr(end + (isBlock ? 2 : 1)));
  }
  return std::nullopt;
}

Header readHeader(const Code& code) {
  for (const CodePiece& piece : code) {
    if (const std::optional<std::string_view> text = findHeader(piece.text))
      return HeaderReader(piece, *text).read();
  }
  return {.passes = {""}};
}

}  // namespace mainimage::isf
