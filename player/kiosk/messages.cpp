#include "player/kiosk/messages.h"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/os/file_descriptor.h"

namespace mainimage::kiosk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderSpec, file, number, title, author, audio, uniforms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Credit, title, author)

namespace command {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preload, spec, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StartFade, isStandby, fadeSeconds, captionSeconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlaybackState, isOpen, isPaused, isMuted, wanders, frameRate, minScale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SetUniform, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Screenshot, file)
}  // namespace command

namespace report {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Started, driver, isOnConsole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heartbeat, frameRate, scale, cost, seconds, width, height, frames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderCount, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilesRead, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadFailed, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fatal, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyCommand, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, error)
}  // namespace report

namespace {

constexpr std::size_t kLengthDigits = 10;  // A message is its length in decimal, and then CBOR.

template <typename Message>
std::string pack(const Message& message) {
  Json packet = {message.index(), nullptr};
  std::visit(
      [&]<typename Body>(const Body& body) {
        if constexpr (!std::is_empty_v<Body>) packet[1] = body;
      },
      message);
  const std::string bytes = toCbor(packet);
  return fmt::format("{:0{}}{}", bytes.size(), kLengthDigits, bytes);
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

Credit captionFor(const ShaderSpec& spec, Credit own) {
  constexpr std::size_t kMaxLength = 120;
  const std::filesystem::path file = spec.file;
  if (own.title.empty() || own.title == file.filename()) own.title = file.stem().string();
  return {printable(spec.title.empty() ? own.title : spec.title, kMaxLength),
          printable(spec.author.empty() ? own.author : spec.author, kMaxLength)};
}

std::string encodeMessage(const RendererCommand& command) {
  return pack(command);
}

template <typename Message>
std::optional<Message> takeMessage(std::string& received) {
  if (received.size() < kLengthDigits) return std::nullopt;
  const std::size_t length = std::stoul(received.substr(0, kLengthDigits));
  if (received.size() < kLengthDigits + length) return std::nullopt;
  const Json packet = Json::from_cbor(received.substr(kLengthDigits, length));
  received.erase(0, kLengthDigits + length);
  return unpack<Message>(packet);
}

template std::optional<RendererCommand> takeMessage(std::string& received);
template std::optional<Report> takeMessage(std::string& received);

void sendReport(const Report& report) {
  static std::mutex mutex;
  const std::string bytes = pack(report);
  const std::scoped_lock lock(mutex);
  static_cast<void>(
      writeAll(kReportPipe, std::as_bytes(std::span(bytes))));  // It fails only without a supervisor.
}

}  // namespace mainimage::kiosk
