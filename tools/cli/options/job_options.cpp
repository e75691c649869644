#include "tools/cli/options/job_options.h"

#include <fmt/format.h>

#include <cmath>

#include "compat/base/diagnostic.h"
#include "runtime/media/audio/samples.h"
#include "tools/cli/options/option_values.h"

namespace mainimage {
namespace {

constexpr double kDefaultSeconds = 10;
constexpr double kDefaultWavSeconds = 60;  // As the site exports.
// A GIF counts in hundredths of a second, and browsers slow down anything under two of them.
constexpr double kFastestGif = 50;

MouseInput parseMouse(const std::string& text) {
  const char* form = "--mouse X,Y or X,Y,Z,W";
  const std::vector<double> numbers = parseNumbers(text, ',', form);
  if (numbers.size() != 2 && numbers.size() != 4) throw CLI::ValidationError(std::string("expected ") + form);
  MouseInput mouse{.hover = {numbers[0], numbers[1]}, .hasHovered = true};
  std::ranges::copy(numbers, mouse.iMouse.begin());
  return mouse;
}

}  // namespace

void addFrameInputOptions(CLI::App& command, Job& job, std::optional<LocalDate>& date,
                          const char* usualDate) {
  addStartOption(command, job.input.startSeconds);
  const auto readDate = [&date](const std::string& text) {
    date = parseDate(text);
    if (!date) throw CLI::ValidationError("expected --date as 2020-01-01T12:00:00");
  };
  command
      .add_option_function<std::string>(
          "--date", readDate,
          fmt::format("iDate, the local time at the first frame (default: {})", usualDate))
      ->type_name("YYYY-MM-DDThh:mm:ss");
  command
      .add_option_function<std::string>(
          "--mouse", [&job](const std::string& text) { job.input.mouse = parseMouse(text); },
          "iMouse, in pixels from the bottom left")
      ->type_name("X,Y[,Z,W]");
  addSetOption(command, job.input.uniforms);
}

void JobOptions::addTo(CLI::App& command) {
  sizeOption_ = addSizeOption(command, job_.size, "The picture's size");
  CLI::Option* frames =
      command
          .add_option("--frames", frames_,
                      "How many frames; a still shows the last. By default a still and raw output have 1, "
                      "and others last as long as --audio, or else 10 seconds (WAV: 60)")
          ->type_name("N")
          ->check(numberBetween(1, 1e9));
  command.add_option("--duration", duration_, "The length in seconds, in place of --frames")
      ->type_name("SECONDS")
      ->check(numberBetween(1e-6, 1e6))
      ->excludes(frames);
  command.add_option("--fps", framesPerSecond_, "Frames a second (default: 60, and 50 for GIF)")
      ->type_name("N")
      ->check(numberBetween(1e-3, 1e3));
  addFrameInputOptions(command, job_, date_, "now");
  command.add_option("--replay", replay_, "Play the mouse, keys, times and sliders that the player recorded")
      ->type_name("FILE")
      ->excludes("--start", "--date", "--mouse", "--duration");

  const char* group = "Quality";
  command.add_option("--supersample", job_.supersampling, "Draw N times as wide and high, and average")
      ->type_name("N")
      ->check(numberBetween(1, 16))
      ->group(group);
  command.add_option("--motion-blur", job_.blurSamples, "Average N moments into each frame")
      ->type_name("N")
      ->check(numberBetween(1, 1024))
      ->group(group);
  command.add_option("--shutter", job_.shutter, "The share of a frame's time that --motion-blur covers")
      ->type_name("0..1")
      ->check(numberBetween(0, 1))
      ->capture_default_str()
      ->group(group);
  command.add_flag("--alpha", job_.keepsAlpha, "Keep the shader's alpha, which the site ignores")
      ->group(group);
}

bool JobOptions::leavesLengthOpen(const OutputName& output) const {
  return !frames_ && !duration_ && replay_.empty() && !output.isStill() &&
         output.format() != OutputFormat::Raw;
}

Job JobOptions::jobFor(const OutputName& output, std::optional<std::int64_t> songLength) const {
  Job job = job_;
  if (!replay_.empty()) addReplay(job, output);
  const bool isGif = output.format() == OutputFormat::Gif;
  const bool isWav = output.format() == OutputFormat::Wav;
  if (isGif) job.input.framesPerSecond = std::min(job.input.framesPerSecond, kFastestGif);
  // Sound alone has no frames to round its length to.
  if (isWav && !frames_ && !job.input.replay) job.input.framesPerSecond = kSampleRate;
  job.input.framesPerSecond = framesPerSecond_.value_or(job.input.framesPerSecond);
  if (isGif && job.input.framesPerSecond > 2 * kFastestGif)
    throw InputError("bad-output", "a GIF cannot hold more than 100 frames a second");
  if (job.input.replay) return job;

  const bool isOneFrame = !duration_ && (output.isStill() || output.format() == OutputFormat::Raw);
  const std::int64_t framesInDuration = std::llround(
      duration_.value_or(isWav ? kDefaultWavSeconds : kDefaultSeconds) * job.input.framesPerSecond);
  job.frameCount = frames_.value_or(isOneFrame ? 1 : std::max<std::int64_t>(framesInDuration, 1));
  if (songLength && leavesLengthOpen(output)) {
    const auto samplesLeft = static_cast<double>(*songLength - sampleAt(job.input.startSeconds));
    if (samplesLeft <= 0)
      throw InputError("bad-length", "the music is over by --start; give a --duration to loop it");
    job.frameCount = std::llround(std::ceil(samplesLeft * job.input.framesPerSecond / kSampleRate));
    job.audioEnd = songLength;
  }
  job.input.startDate = date_ ? *date_ : localDateOf(std::chrono::system_clock::now());
  return job;
}

void JobOptions::addReplay(Job& job, const OutputName& output) const {
  job.input.replay = std::make_shared<const Recording>(readRecording(replay_));
  const std::vector<RecordedFrame>& recorded = job.input.replay->frames;
  job.frameCount = frames_.value_or(std::ssize(recorded));
  if (job.frameCount > std::ssize(recorded)) {
    throw InputError("bad-length", fmt::format("{} holds only {} frames", replay_, recorded.size()));
  }
  job.input.framesPerSecond = job.input.replay->typicalFrameRate();
  job.recordedSize = recorded[output.isStill() ? job.frameCount - 1 : 0].size;
  if (sizeOption_->count() == 0) job.size = job.recordedSize;
}

}  // namespace mainimage
