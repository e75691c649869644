#include "player/devices/live_media.h"

#include <algorithm>

namespace mainimage {
namespace {

constexpr std::chrono::seconds kSpeakerRetryInterval(2);

}  // namespace

LiveMedia::LiveMedia(LiveOptions options) : options_(std::move(options)) {
  setVolume(options_.volume, options_.isMuted);
}

void LiveMedia::play(std::shared_ptr<const CompiledShader> shader, bool isReload) {
  if (!isReload) granted_.clear();
  shader_ = std::move(shader);
  sampled_ = shader_->liveSources();
  music_ = options_.choices.musicOf(shader_->shader);
  std::erase_if(feeds_, [&](const auto& feed) {
    return blockingProblem(feed.first) || !(sampled_.contains(feed.first) || music_.contains(feed.first));
  });
  // The mixer keeps playing the old Sound pass until the first update() has computed some of the new one.
  sound_ = shader_->soundPass() ? std::make_shared<SoundBuffer>(shader_) : nullptr;
}

void LiveMedia::update(FrameInput& input, double speed) {
  if (!shader_) return;
  const Mixer::TimePoint now = std::chrono::steady_clock::now();
  const Transport transport = {input.seconds, speed};
  isPaused_ = speed == 0;

  Diagnostics problems;
  std::set<LiveSource> sources = sampled_;
  sources.insert(music_.begin(), music_.end());
  for (const LiveSource& source : sources) {
    std::optional<Diagnostic> problem = blockingProblem(source);
    std::optional<LiveFrame> frame;
    if (!problem) {
      std::unique_ptr<LiveFeed>& feed = feeds_[source];
      if (!feed) feed = LiveFeed::create(source);
      frame = feed->frameAt(*shader_, transport, now);
      problem = feed->problem();
    }
    if (!frame && isAudio(source.kind)) frame = {silence_.texture()};
    if (frame) input.live[source] = *frame;
    if (problem) problems.push_back(*problem);
  }

  if (sound_ && !options_.isMuted) sound_->advance(input, speed);
  connectVoices();
  for (Mixer* mixer : {&mixer_, &recordingMixer_}) mixer->follow(transport, now);
  updateSpeaker(now);
  if (sound_ && sound_->loopOverrun()) problems.push_back(sound_->loopOverrun()->diagnostic);
  if (speakerProblem_) problems.push_back(*speakerProblem_);
  setProblems(std::move(problems));
}

void LiveMedia::pause() {
  isPaused_ = true;
  for (Mixer* mixer : {&mixer_, &recordingMixer_}) mixer->follow({.speed = 0}, {});
}

bool LiveMedia::needsFrames() const {
  return std::ranges::any_of(feeds_, [&](const auto& feed) {
    return isPaused_ ? feed.second->isCatchingUp() : sampled_.contains(feed.first);
  });
}

std::set<ChannelKind> LiveMedia::pendingPermissions() const {
  std::set<ChannelKind> devices;
  for (const LiveSource& source : sampled_) {
    if (awaitsPermission(source)) devices.insert(source.kind);
  }
  return devices;
}

void LiveMedia::setVolume(double volume, bool isMuted) {
  options_.volume = std::clamp(volume, 0.0, 1.0);
  options_.isMuted = isMuted;
  mixer_.setGain(isMuted ? 0 : static_cast<float>(options_.volume));
}

bool LiveMedia::awaitsPermission(const LiveSource& source) const {
  const bool isDevice = source.kind == ChannelKind::Microphone || source.kind == ChannelKind::Webcam;
  return isDevice && !source.media.chosenByUser && !options_.allowed.contains(source.kind) &&
         !granted_.contains(source.kind);
}

std::optional<Diagnostic> LiveMedia::blockingProblem(const LiveSource& source) const {
  if (source.kind == ChannelKind::MusicStream) {
    return Diagnostic{Severity::Warning, "music-stream",
                      "This shader uses a SoundCloud track, which mainimage does not download. Give it audio "
                      "with --audio FILE, --audio mic or --audio system."};
  }
  if (!awaitsPermission(source)) return std::nullopt;
  return Diagnostic{
      Severity::Warning, "needs-permission",
      source.kind == ChannelKind::Microphone
          ? "This shader asks for the microphone. Allow it with --allow mic, or Alt+A in the player."
          : "This shader asks for the camera. Allow it with --allow webcam, or Alt+A in the player."};
}

void LiveMedia::connectVoices() {
  std::vector<Mixer::Voice> voices;
  if (sound_) voices.emplace_back(std::bind_front(&SoundBuffer::read, sound_));
  for (const auto& [source, feed] : feeds_) {
    if (std::optional<Mixer::Voice> voice = feed->voice()) voices.push_back(std::move(*voice));
  }
  recordingMixer_.setVoices(options_.isMuted ? std::vector<Mixer::Voice>() : voices);
  mixer_.setVoices(std::move(voices));
}

void LiveMedia::updateSpeaker(Mixer::TimePoint now) {
  if (speaker_ && (speaker_->isLost() || !hasSound())) speaker_.reset();
  if (!hasSound() || options_.isMuted) {
    speakerProblem_.reset();
    lastSpeakerAttempt_.reset();
    return;
  }
  if (speaker_ || (lastSpeakerAttempt_ && now - *lastSpeakerAttempt_ < kSpeakerRetryInterval)) return;
  lastSpeakerAttempt_ = now;
  try {
    speaker_.emplace(mixer_);
    speakerProblem_.reset();
  } catch (const SystemError& error) {
    speakerProblem_ = error.diagnostics().front();
    speakerProblem_->severity = Severity::Warning;
  }
}

void LiveMedia::setProblems(Diagnostics problems) {
  for (const Diagnostic& problem : problems) {
    if (std::ranges::count(problems_, problem.message, &Diagnostic::message) == 0)
      newProblems_.push_back(problem);
  }
  problems_ = std::move(problems);
}

}  // namespace mainimage
