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
constexpr Size kDefaultEquirectSize = {3840, 1920};

double parseFrameRate(const std::string& text) {
  const char* form = "--fps N or N/D, from 0.001 to 1000";
  const std::vector<double> numbers = parseNumbers(text, '/', form);
  const double rate = numbers.size() == 2 ? numbers[0] / numbers[1] : numbers[0];
  if (numbers.size() > 2 || !(rate >= 1e-3 && rate <= 1e3))
    throw CLI::ValidationError(fmt::format("Expected {}.", form));
  // 29.97 and the like are the usual short names of the NTSC rates.
  for (const double whole : {24, 30, 48, 60, 120, 240}) {
    if (numbers.size() == 1 && std::abs(rate - whole * 1000 / 1001) < 0.005) return whole * 1000 / 1001;
  }
  return rate;
}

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
  sizeOption_ = addSizeOption(command, job_.size,
                              "The image's size. Only PNG, JPEG and EXR can exceed the driver's limit",
                              limits::kMaxTiledSize);
  CLI::Option* frames =
      addNumber(command, "--frames", "N", frames_, 1, 1e9,
                "How many frames; a still shows the last. By default a still and raw output have 1, "
                "and others last as long as --audio, or else 10 seconds (WAV: 60)");
  addNumber(command, "--duration", "SECONDS", duration_, 1e-6, 1e6,
            "The length in seconds, in place of --frames")
      ->excludes(frames);
  command
      .add_option_function<std::string>(
          "--fps", [this](const std::string& text) { framesPerSecond_ = parseFrameRate(text); },
          "Frames a second, such as 25, 29.97 or 30000/1001 (default: 60, and 50 for GIF)")
      ->type_name("N[/D]");
  addFrameInputOptions(command, job_, date_, "now");
  command
      .add_option("--replay", replay_, "Replay the mouse, keys, times and uniforms that the player recorded")
      ->type_name("FILE")
      ->excludes("--start", "--preroll", "--date", "--mouse", "--duration");
  CLI::Option* loop =
      command
          .add_flag("--loop", loops_,
                    "Make the end lead into the start. Without a length, this looks for the shader's period")
          ->excludes("--replay");
  addNumber(command, "--cross-fade", "SECONDS", fadeSeconds_, 1e-3, 1e6,
            "The length of the fade in a loop that does not repeat by itself (default: a quarter, up to 2 s)")
      ->needs(loop);
  addChoice(command, "--projection", job_.isEquirect, {{"flat", false}, {"equirect", true}},
            "equirect shows every direction of mainVR or Cube A, for 360-degree players");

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
  addChoice(command, "--depth", job_.depth, {{"8", 8}, {"16", 16}},
            "16 gives 16-bit PNG and raw frames, 10-bit video, or half-float EXR")
      ->group(group);
}

bool JobOptions::takesLengthFromAudio(const OutputName& output) const {
  return !frames_ && !duration_ && replay_.empty() && !output.isStill() && output.kind() != OutputKind::Raw;
}

std::optional<LoopRequest> JobOptions::loopFor(const Job& job) const {
  if (!loops_) return std::nullopt;
  return LoopRequest{frames_ || duration_ || job.audioEnd, fadeSeconds_};
}

Job JobOptions::jobFor(const Shader& shader, const OutputName& output,
                       std::optional<std::int64_t> audioLength) const {
  if (loops_ && output.isStill())
    throw InputError("bad-output",
                     "A single image cannot loop. Name a video, or a sequence such as x_%04d.png.");
  Job job = job_;
  if (sizeOption_->count() == 0 && shader.fixedSize)
    job.size = {(*shader.fixedSize)[0], (*shader.fixedSize)[1]};
  if (sizeOption_->count() == 0 && job.isEquirect) job.size = kDefaultEquirectSize;
  if (!replay_.empty()) {
    addReplay(job, output);
    return job;
  }
  const bool isWav = output.kind() == OutputKind::Audio;
  // A WAV file has no video frames, so one frame per sample keeps its length from being rounded.
  job.input.framesPerSecond =
      framesPerSecond_.value_or(isWav && !frames_ && !loops_ ? kSampleRate
                                                             : std::min(job.input.framesPerSecond,
                                                                        output.format().maxDefaultFrameRate));

  const bool isOneFrame = !duration_ && !loops_ && (output.isStill() || output.kind() == OutputKind::Raw);
  const std::int64_t framesInDuration =
      std::llround(duration_.value_or(isWav && !loops_ ? kDefaultWavSeconds : kDefaultSeconds) *
                   job.input.framesPerSecond);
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
  job.input.framesPerSecond = framesPerSecond_.value_or(job.input.replay->typicalFrameRate());
  std::int64_t available = std::ssize(recorded);
  if (framesPerSecond_ && !output.isStill()) {
    job.replayTimeline = job.input.replay->timeline();
    available = std::max<std::int64_t>(std::llround(job.replayTimeline.back() * job.frameRate()), 1);
  }
  job.frameCount = frames_.value_or(available);
  if (job.frameCount > available)
    throw InputError("bad-length", fmt::format("The recording {} holds only {} frames.", replay_, available));
  job.recordedSize = recorded[output.isStill() ? job.frameCount - 1 : 0].size;
  if (sizeOption_->count() == 0 && !job.isEquirect) job.size = job.recordedSize;
}

}  // namespace mainimage
