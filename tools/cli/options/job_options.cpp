#include "tools/cli/options/job_options.h"

#include <fmt/format.h>

#include <cmath>

#include "compat/base/diagnostic.h"
#include "runtime/media/audio/samples.h"
#include "tools/cli/options/option_values.h"

namespace mainimage {
namespace {

constexpr double kDefaultSeconds = 10;
constexpr double kDefaultWavSeconds = 60;  // This is the length that Shadertoy exports.

MouseInput parseMouse(const std::string& text) {
  const char* form = "--mouse X,Y or X,Y,Z,W";
  const std::vector<double> numbers = parseNumbers(text, ',', form);
  if (numbers.size() != 2 && numbers.size() != 4)
    throw CLI::ValidationError(fmt::format("Expected {}.", form));
  MouseInput mouse{.hover = {numbers[0], numbers[1]}, .hasHovered = true};
  std::ranges::copy(numbers, mouse.iMouse.begin());
  return mouse;
}

}  // namespace

void addFrameInputOptions(CLI::App& command, Job& job, std::optional<LocalDate>& date,
                          const char* defaultDate) {
  addStartOptions(command, job.input.startSeconds, job.input.prerollSeconds);
  const auto readDate = [&date](const std::string& text) {
    date = parseDate(text);
    if (!date) throw CLI::ValidationError("Expected a --date like 2020-01-01T12:00:00.");
  };
  command
      .add_option_function<std::string>(
          "--date", readDate,
          fmt::format("iDate, the local time at the first frame (default: {})", defaultDate))
      ->type_name("YYYY-MM-DDThh:mm:ss");
  command
      .add_option_function<std::string>(
          "--mouse", [&job](const std::string& text) { job.input.mouse = parseMouse(text); },
          "iMouse, in pixels from the bottom left")
      ->type_name("X,Y[,Z,W]");
  addSetOption(command, job.input.uniforms);
}

void JobOptions::addTo(CLI::App& command) {
  sizeOption_ = addSizeOption(command, job_.size, "The image's size");
  CLI::Option* frames =
      addNumber(command, "--frames", "N", frames_, 1, 1e9,
                "How many frames; a still shows the last. By default a still and raw output have 1, "
                "and others last as long as --audio, or else 10 seconds (WAV: 60)");
  addNumber(command, "--duration", "SECONDS", duration_, 1e-6, 1e6,
            "The length in seconds, in place of --frames")
      ->excludes(frames);
  addNumber(command, "--fps", "N", framesPerSecond_, 1e-3, 1e3,
            "Frames a second (default: 60, and 50 for GIF)");
  addFrameInputOptions(command, job_, date_, "now");
  command
      .add_option("--replay", replay_, "Replay the mouse, keys, times and uniforms that the player recorded")
      ->type_name("FILE")
      ->excludes("--start", "--preroll", "--date", "--mouse", "--duration");

  const char* group = "Quality";
  addNumber(command, "--supersample", "N", job_.supersampling, 1, 16,
            "Draw N times as wide and high, and average")
      ->group(group);
  addNumber(command, "--motion-blur", "N", job_.blurSamples, 1, 1024,
            "Average N points in time into each frame")
      ->group(group);
  addNumber(command, "--shutter", "0..1", job_.shutter, 0, 1,
            "The fraction of a frame's duration that --motion-blur covers")
      ->capture_default_str()
      ->group(group);
  command.add_flag("--alpha", job_.keepsAlpha, "Keep the shader's alpha, which Shadertoy ignores")
      ->group(group);
}

bool JobOptions::takesLengthFromAudio(const OutputName& output) const {
  return !frames_ && !duration_ && replay_.empty() && !output.isStill() && output.kind() != OutputKind::Raw;
}

Job JobOptions::jobFor(const OutputName& output, std::optional<std::int64_t> audioLength) const {
  Job job = job_;
  if (!replay_.empty()) addReplay(job, output);
  const bool isWav = output.kind() == OutputKind::Audio;
  if (!job.input.replay)
    job.input.framesPerSecond = std::min(job.input.framesPerSecond, output.format().maxDefaultFrameRate);
  // A WAV file has no video frames, so one frame per sample keeps its length from being rounded.
  if (isWav && !frames_ && !job.input.replay) job.input.framesPerSecond = kSampleRate;
  job.input.framesPerSecond = framesPerSecond_.value_or(job.input.framesPerSecond);
  if (job.input.replay) return job;

  const bool isOneFrame = !duration_ && (output.isStill() || output.kind() == OutputKind::Raw);
  const std::int64_t framesInDuration = std::llround(
      duration_.value_or(isWav ? kDefaultWavSeconds : kDefaultSeconds) * job.input.framesPerSecond);
  job.frameCount = frames_.value_or(isOneFrame ? 1 : std::max<std::int64_t>(framesInDuration, 1));
  if (audioLength && takesLengthFromAudio(output)) {
    const auto samplesLeft = static_cast<double>(*audioLength - sampleAt(job.input.startSeconds));
    if (samplesLeft <= 0)
      throw InputError("bad-length", "The audio ends before --start. Give a --duration to loop it.");
    job.frameCount = std::llround(std::ceil(samplesLeft * job.input.framesPerSecond / kSampleRate));
    job.audioEnd = audioLength;
  }
  job.input.startDate = date_ ? *date_ : localDateOf(std::chrono::system_clock::now());
  return job;
}

void JobOptions::addReplay(Job& job, const OutputName& output) const {
  job.input.replay = std::make_shared<const Recording>(readRecording(replay_));
  const std::vector<RecordedFrame>& recorded = job.input.replay->frames;
  job.frameCount = frames_.value_or(std::ssize(recorded));
  if (job.frameCount > std::ssize(recorded)) {
    throw InputError("bad-length",
                     fmt::format("The recording {} holds only {} frames.", replay_, recorded.size()));
  }
  job.input.framesPerSecond = job.input.replay->typicalFrameRate();
  job.recordedSize = recorded[output.isStill() ? job.frameCount - 1 : 0].size;
  if (sizeOption_->count() == 0) job.size = job.recordedSize;
}

}  // namespace mainimage
