#include "player/export/selection_transfer.h"

namespace mainimage {

std::string describeSelection(const Selection& selection) {
  Json dropped = Json::array();
  for (const auto& [slot, file] : selection.dropped) dropped.push_back({slot.target, slot.channel, file});
  return toCbor({{"address", addressOf(selection)},
                 {"dropped", dropped},
                 {"edits", selection.edits ? serialize(*selection.edits) : ""}});
}

Shader loadDescribedSelection(const std::string& description,
                              const std::function<Collection(const ShaderAddress&)>& open) {
  const Json json = Json::from_cbor(description);
  const ShaderAddress address = json.at("address");
  const std::string edits = json.at("edits");
  Shader shader = edits.empty()
                      ? open(address).pick(address.pick())
                      : editedSourceFrom(edits).import([&](const std::string& path) { return open({path}); });
  std::map<ChannelSlot, std::string> dropped;
  for (const Json& each : json.at("dropped")) dropped[{each.at(0), each.at(1)}] = each.at(2);
  bindDropped(shader, dropped);
  return shader;
}

}  // namespace mainimage
