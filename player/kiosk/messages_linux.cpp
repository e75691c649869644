#include "player/kiosk/messages.h"

#include <sys/socket.h>

#include "compat/base/json.h"

namespace mainimage::kiosk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderSpec, file, number, title, author, audio, uniforms)

namespace command {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preload, spec, cost, isAlone)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StartFade, isStandby, fadeSeconds, captionSeconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlaybackState, isOpen, isPaused, isMuted, wanders, frameRate, minScale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SetUniform, requestId, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Screenshot, requestId, file)
}  // namespace command

namespace report {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Started, driver, isOnConsole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heartbeat, frameRate, scale, cost, seconds, width, height, frames,
                                   glObjects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderCount, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilesRead, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ready, title, author)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failed, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pressed, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, requestId, error)
}  // namespace report

namespace {

// CBOR, unlike JSON, carries the names of files that are not UTF-8.
template <typename Message>
bool sendPacket(int socket, const Message& message) {
  Json packet = {message.index(), nullptr};
  std::visit(
      [&]<typename Body>(const Body& body) {
        if constexpr (!std::is_empty_v<Body>) packet[1] = body;
      },
      message);
  const std::vector<std::uint8_t> bytes = Json::to_cbor(packet);
  return send(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

template <typename Message, std::size_t kIndex = 0>
Message unpack(const Json& packet) {
  if constexpr (kIndex + 1 < std::variant_size_v<Message>) {
    if (packet.at(0) != kIndex) return unpack<Message, kIndex + 1>(packet);
  }
  std::variant_alternative_t<kIndex, Message> body;
  if constexpr (!std::is_empty_v<decltype(body)>) packet.at(1).get_to(body);
  return body;
}

}  // namespace

bool sendMessage(int socket, const RendererCommand& command) {
  return sendPacket(socket, command);
}

bool sendMessage(int socket, const Report& report) {
  return sendPacket(socket, report);
}

template <typename Message>
std::optional<Message> receiveMessage(int socket) {
  const ssize_t size = recv(socket, nullptr, 0, MSG_PEEK | MSG_TRUNC);
  if (size <= 0) return std::nullopt;
  std::vector<std::uint8_t> bytes(size);
  recv(socket, bytes.data(), bytes.size(), 0);
  return unpack<Message>(Json::from_cbor(bytes));
}

template std::optional<RendererCommand> receiveMessage(int socket);
template std::optional<Report> receiveMessage(int socket);

void stopReceiving(int socket) {
  shutdown(socket, SHUT_RD);
}

}  // namespace mainimage::kiosk
