#include "player/kiosk/control/osc.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <lo/lo.h>

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr std::string_view kOscPrefix = "/mainimage/";
constexpr std::size_t kBundleHeaderBytes = 16;  // "#bundle" and a time, which is ignored.
constexpr int kMaxBundleDepth = 8;
// This limit keeps a flood of OSC packets from blocking the supervisor's other work.
constexpr std::size_t kMaxRequestsAtOnce = 64;

std::string wordOf(lo_type type, lo_arg* argument) {
  if (lo_is_numerical_type(type) != 0)
    return fmt::format("{}", static_cast<double>(lo_hires_val(type, argument)));
  if (lo_is_string_type(type) != 0) return reinterpret_cast<const char*>(argument);
  return type == LO_FALSE ? "0" : "1";
}

void addOscMessage(std::string packet, std::vector<Words>& requests) {
  if (!packet.starts_with(kOscPrefix) || requests.size() >= kMaxRequestsAtOnce) return;
  const std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)> message(
      lo_message_deserialise(packet.data(), packet.size(), nullptr), lo_message_free);
  if (!message) return;
  Words words = absl::StrSplit(packet.c_str() + kOscPrefix.size(), '/', absl::SkipEmpty());
  for (int i = 0; i < lo_message_get_argc(message.get()); ++i) {
    words.push_back(wordOf(static_cast<lo_type>(lo_message_get_types(message.get())[i]),
                           lo_message_get_argv(message.get())[i]));
  }
  const bool isButton =
      words.size() == 2 && std::ranges::any_of(allCommands(), [&](const CommandEntry& entry) {
        return words[0] == entry.remote.word && *entry.remote.arguments == '\0';
      });
  if (isButton && words[1] == "0") return;
  if (isButton) words.pop_back();
  requests.push_back(std::move(words));
}

void addOscPacket(std::string_view packet, int depth, std::vector<Words>& requests) {
  if (!packet.starts_with("#bundle")) return addOscMessage(std::string(packet), requests);
  packet.remove_prefix(std::min(kBundleHeaderBytes, packet.size()));
  for (std::uint32_t size = 0; packet.size() > sizeof size && depth < kMaxBundleDepth;
       packet.remove_prefix(size)) {
    for (const unsigned char byte : packet.substr(0, sizeof size)) size = size << 8 | byte;
    packet.remove_prefix(sizeof size);
    if (size > packet.size()) return;
    addOscPacket(packet.substr(0, size), depth + 1, requests);
  }
}

UdpListener listenAt(EventLoop& loop, const std::string& address) {
  static const Pattern form(R"((?:\[?([^\[\]]+?)\]?:)?(\d{1,5})\z)");
  const std::optional<Match> match = form.matchAt(address);
  const int port = match ? std::stoi(std::string((*match)[2])) : -1;
  if (port < 0 || port > UINT16_MAX)
    throw InputError("bad-address", "Give --osc a port such as 9000, or an address such as 10.0.0.5:9000.");
  return {loop, std::string((*match)[1].empty() ? "127.0.0.1" : (*match)[1]), port};
}

}  // namespace

std::vector<Words> parseOscPacket(std::string_view packet) {
  std::vector<Words> requests;
  if (packet.size() <= kMaxRequestBytes) addOscPacket(packet, 0, requests);
  return requests;
}

OscListener::OscListener(EventLoop& loop, const std::string& address) : socket_(listenAt(loop, address)) {}

std::vector<Words> OscListener::receive() {
  std::vector<Words> requests;
  for (const std::string& packet : std::exchange(socket_.packets, {})) {
    if (requests.size() < kMaxRequestsAtOnce)
      std::ranges::move(parseOscPacket(packet), std::back_inserter(requests));
  }
  return requests;
}

}  // namespace mainimage::kiosk
