#include "player/kiosk/control/osc.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <lo/lo.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <sstream>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr std::string_view kOscPrefix = "/mainimage/";
constexpr std::size_t kBundleHeadBytes = 16;  // "#bundle" and a time, which is ignored.
constexpr int kDeepestBundle = 8;
// Packets and requests: a flood must not keep the supervisor from its other work.
constexpr std::size_t kMaxAtOnce = 64;

std::string wordOf(lo_type type, lo_arg* argument) {
  if (lo_is_numerical_type(type) != 0)
    return fmt::format("{}", static_cast<double>(lo_hires_val(type, argument)));
  if (lo_is_string_type(type) != 0) return reinterpret_cast<const char*>(argument);
  return type == LO_FALSE ? "0" : "1";
}

void addOscMessage(std::string packet, std::vector<Words>& requests) {
  if (!packet.starts_with(kOscPrefix) || requests.size() >= kMaxAtOnce) return;
  const std::unique_ptr<void, decltype(&lo_message_free)> message(
      lo_message_deserialise(packet.data(), packet.size(), nullptr), lo_message_free);
  if (!message) return;
  Words words;
  std::istringstream path(packet.c_str() + kOscPrefix.size());
  for (std::string part; std::getline(path, part, '/');) words.push_back(part);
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
  packet.remove_prefix(std::min(kBundleHeadBytes, packet.size()));
  for (std::uint32_t size = 0; packet.size() > sizeof size && depth < kDeepestBundle;
       packet.remove_prefix(size)) {
    std::memcpy(&size, packet.data(), sizeof size);
    size = ntohl(size);
    packet.remove_prefix(sizeof size);
    if (size > packet.size()) return;
    addOscPacket(packet.substr(0, size), depth + 1, requests);
  }
}

}  // namespace

std::vector<Words> parseOscPacket(std::string_view packet) {
  std::vector<Words> requests;
  if (packet.size() <= kMaxRequestBytes) addOscPacket(packet, 0, requests);
  return requests;
}

OscListener::OscListener(const std::string& address) {
  static const Pattern form(R"((?:\[?([^\[\]]+?)\]?:)?(\d{1,5})\z)");
  const std::optional<Match> match = form.matchAt(address);
  const std::string host(match && !(*match)[1].empty() ? (*match)[1] : "127.0.0.1");
  const std::string port(match ? (*match)[2] : "");
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (!match || std::stoi(port) > UINT16_MAX || getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0)
    throw InputError("bad-address",
                     "expected a port for OSC such as 9000, or an address such as 10.0.0.5:9000");
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  socket_ = FileDescriptor(socket(found->ai_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (bind(descriptor(), found->ai_addr, found->ai_addrlen) != 0) {
    throw SystemError("no-socket", fmt::format("cannot listen for OSC on {}: {}", address,
                                               std::generic_category().message(errno)));
  }
}

std::string OscListener::address() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getsockname(descriptor(), address, &size);
  getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return fmt::format("{}:{}", host.data(), port.data());
}

std::vector<Words> OscListener::receive() const {
  std::vector<Words> requests;
  std::array<char, kMaxRequestBytes + 1> bytes;
  for (std::size_t i = 0; i < kMaxAtOnce && requests.size() < kMaxAtOnce; ++i) {
    const ssize_t count = recv(descriptor(), bytes.data(), bytes.size(), 0);
    if (count < 0) break;
    std::ranges::move(parseOscPacket({bytes.data(), static_cast<std::size_t>(count)}),
                      std::back_inserter(requests));
  }
  return requests;
}

}  // namespace mainimage::kiosk
