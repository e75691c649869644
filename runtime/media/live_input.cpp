#include "runtime/media/live_input.h"

namespace mainimage {

bool isAudio(ChannelKind kind) {
  return kind == ChannelKind::Music || kind == ChannelKind::MusicStream || kind == ChannelKind::Microphone;
}

bool isLive(ChannelKind kind) {
  return isAudio(kind) || kind == ChannelKind::Video || kind == ChannelKind::Webcam;
}

LiveSource sourceOf(const Channel& channel) {
  // A shader has no say in which device is opened.
  const bool isDevice = channel.kind == ChannelKind::Microphone || channel.kind == ChannelKind::Webcam;
  return {channel.kind, isDevice && !channel.media.chosenByUser ? MediaName() : channel.media};
}

const LiveFrame* findLive(const LiveInputs& inputs, const Channel& channel) {
  const auto found = isLive(channel.kind) ? inputs.find(sourceOf(channel)) : inputs.end();
  return found == inputs.end() ? nullptr : &found->second;
}

}  // namespace mainimage
