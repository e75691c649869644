#include "compat/formats/shadertoy/edit_json.h"

#include <algorithm>
#include <span>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/shadertoy/ids.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/media/stock_media.h"

namespace mainimage {
namespace {

using OrderedJson = nlohmann::ordered_json;

// In a structure, each pass has {"tab": NAME} in place of its code.
constexpr const char* kTabKey = "tab";

std::string dumpJson(const OrderedJson& json, int indent = -1, char indentation = ' ') {
  return json.dump(indent, indentation, false, OrderedJson::error_handler_t::replace);
}

void listShadersIn(OrderedJson& json, std::vector<OrderedJson*>& shaders) {
  if (json.is_array()) {
    for (OrderedJson& element : json) listShadersIn(element, shaders);
  } else if (const char* key = json.contains("Shader") ? "Shader" : "shaders";
             json.contains(key) && !json[key].is_null()) {
    listShadersIn(json[key], shaders);
  } else {
    shaders.push_back(&json);
  }
}

OrderedJson& shaderIn(OrderedJson& json, std::size_t number) {
  std::vector<OrderedJson*> shaders;
  listShadersIn(json, shaders);
  return *shaders.at(number - 1);
}

bool hasField(const OrderedJson& object, const char* key, const OrderedJson& value) {
  return object.contains(key) && object[key] == value;
}

OrderedJson joined(const JsonParts& parts) {
  OrderedJson shader = OrderedJson::parse(parts.structure);
  for (OrderedJson& pass : shader["renderpass"]) {
    if (pass["code"].is_object()) pass["code"] = parts.code.at(pass["code"][kTabKey]);
  }
  return shader;
}

OrderedJson::iterator findTab(OrderedJson& passes, const std::string& name) {
  const auto tab = std::find_if(passes.begin(), passes.end(), [&](const OrderedJson& pass) {
    return hasField(pass["code"], kTabKey, name);
  });
  if (tab == passes.end())
    throw InputError("bad-shader-json", "The shader no longer has a pass " + name + ".");
  return tab;
}

/// Shadertoy's API writes ids as numbers, and has other names for two keys of an input.
bool hasApiLayout(const OrderedJson& shader) {
  const OrderedJson flat = shader["renderpass"].flatten();
  for (const auto& [path, value] : flat.items()) {
    if (path.ends_with("/ctype") || (path.ends_with("/id") && value.is_number())) return true;
  }
  return false;
}

void convertToApiLayout(OrderedJson& inputOrOutput) {
  constexpr auto kOtherIds = std::to_array<ShadertoyId>(
      {kCubeBufferId, {"31", "4sf3zn"}, {"32", "XdXGRr"}, {"33", "4dXGRr"}, {"38", "XsfGRr"}});
  const std::string id = inputOrOutput["id"];
  const StockAsset* stock = findStockById(id);
  std::string_view number = stock != nullptr ? stock->apiId : "0";
  for (const std::span<const ShadertoyId> ids :
       {std::span<const ShadertoyId>(kBufferIds), std::span<const ShadertoyId>(kOtherIds)}) {
    if (const auto known = std::ranges::find(ids, id, &ShadertoyId::id); known != ids.end())
      number = known->number;
  }
  inputOrOutput["id"] = static_cast<int>(leadingNumber(number));
  for (const auto& [from, to] : {std::pair("type", "ctype"), std::pair("filepath", "src")}) {
    if (!inputOrOutput.contains(from)) continue;
    const OrderedJson value = inputOrOutput[from];
    inputOrOutput[to] = value;
    inputOrOutput.erase(from);
  }
}

/// Returns the only tab of `alone` as `shader` would write it.
OrderedJson tabInLayoutOf(const OrderedJson& shader, const Shader& alone) {
  OrderedJson tab = OrderedJson::parse(
      shadertoyJsonOf(alone)["renderpass"][0].dump(-1, ' ', false, Json::error_handler_t::replace));
  tab["code"] = {{kTabKey, tab["name"]}};
  if (!hasApiLayout(shader)) return tab;
  for (const char* list : {"inputs", "outputs"}) {
    for (OrderedJson& each : tab[list]) convertToApiLayout(each);
  }
  return tab;
}

std::string withTab(const std::string& structure, const Shader& alone) {
  OrderedJson shader = OrderedJson::parse(structure);
  const OrderedJson tab = tabInLayoutOf(shader, alone);
  (*findTab(shader["renderpass"], "Image"))["type"] = "image";  // A file with one pass may have left it out.
  shader["renderpass"].push_back(tab);
  return dumpJson(shader);
}

}  // namespace

std::optional<JsonParts> splitShaderJson(const std::string& json, std::size_t number) {
  Shader read;
  try {
    read = readShadertoyJson(json, {}).pick(number);
  } catch (const InputError&) {
    return std::nullopt;
  }
  OrderedJson root = OrderedJson::parse(json);
  OrderedJson& shader = shaderIn(root, number);
  JsonParts parts;
  auto pass = read.passes.begin();
  for (OrderedJson& tab : shader["renderpass"]) {
    const std::string name = hasField(tab, "type", "common") ? "Common" : nameOf(*pass++);
    if (parts.code.emplace(name, tab["code"]).second) tab["code"] = {{kTabKey, name}};
  }
  parts.structure = dumpJson(shader);
  return parts;
}

std::string joinShaderJson(const JsonParts& parts) {
  return dumpJson(joined(parts));
}

std::string replaceShaderJson(const std::string& json, std::size_t number, const JsonParts& parts) {
  OrderedJson root = OrderedJson::parse(json);
  shaderIn(root, number) = joined(parts);
  const std::vector<std::string_view> lines = splitLines(trim(json));
  const std::size_t indent = lines.size() > 1 ? lines[1].find_first_not_of(" \t") : std::string_view::npos;
  const std::string text =
      indent == std::string_view::npos
          ? dumpJson(root)
          : dumpJson(root, static_cast<int>(indent), lines[1].starts_with('\t') ? '\t' : ' ');
  return json.ends_with('\n') ? text + '\n' : text;
}

std::string withJsonChannel(const std::string& structure, const Pass& pass, int index) {
  OrderedJson shader = OrderedJson::parse(structure);
  Pass single;
  single.channels.at(index) = pass.channels.at(index);
  const OrderedJson wanted = tabInLayoutOf(shader, {.passes = {single}})["inputs"];
  OrderedJson& inputs = (*findTab(shader["renderpass"], nameOf(pass)))["inputs"];
  if (!inputs.is_array()) inputs = OrderedJson::array();
  auto old = std::find_if(inputs.begin(), inputs.end(), [&](const OrderedJson& input) {
    return hasField(input, "channel", index) || hasField(input, "channel", std::to_string(index));
  });
  if (wanted.empty()) {
    if (old != inputs.end()) inputs.erase(old);
    return dumpJson(shader);
  }
  const OrderedJson& input = wanted[0];
  const char* pathKey = input.contains("src") ? "src" : "filepath";
  const bool isBuffer = pass.channels.at(index).kind == ChannelKind::Buffer;
  if (old == inputs.end()) {
    inputs.push_back(input);
  } else if ((hasField(*old, pathKey, input[pathKey]) || (isBuffer && hasField(*old, "id", input["id"]))) &&
             old->value("sampler", OrderedJson()).is_object()) {
    for (const char* key : {"filter", "wrap", "vflip"}) (*old)["sampler"][key] = input["sampler"][key];
  } else {
    *old = input;
  }
  // Shadertoy gives all readers of a buffer one wrap mode.
  for (OrderedJson& tab : shader["renderpass"]) {
    if (!isBuffer || !tab.contains("inputs")) continue;
    for (OrderedJson& reader : tab["inputs"]) {
      if (hasField(reader, "id", input["id"]) && reader.value("sampler", OrderedJson()).is_object())
        reader["sampler"]["wrap"] = input["sampler"]["wrap"];
    }
  }
  return dumpJson(shader);
}

std::string withJsonPass(const std::string& structure, const Pass& pass) {
  return withTab(structure, {.passes = {pass}});
}

std::string withJsonCommon(const std::string& structure) {
  return withTab(structure, {.common = {CodePiece()}});
}

std::string withoutJsonPass(const std::string& structure, const Pass& pass) {
  OrderedJson shader = OrderedJson::parse(structure);
  shader["renderpass"].erase(findTab(shader["renderpass"], nameOf(pass)));
  return dumpJson(shader);
}

}  // namespace mainimage
