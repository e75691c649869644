#include <fmt/format.h>

#include "compat/os/files.h"
#include "compat/os/interruption.h"
#include "player/export/export_process.h"
#include "player/export/selection_transfer.h"
#include "runtime/export/export_frames.h"
#include "runtime/export/job_id.h"
#include "runtime/export/sinks.h"
#include "runtime/export/soundtrack.h"
#include "runtime/gl/headless_context.h"
#include "runtime/inspect/unfed_inputs.h"
#include "runtime/render/test_signals.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/job_options.h"
#include "tools/cli/options/live_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"
#include "tools/cli/terminal/progress.h"

namespace mainimage {
namespace {

constexpr int kMaxShards = 1'000'000;
constexpr std::int64_t kLongPreroll = 3600;

struct RenderOptions {
  std::string source;
  std::string output;
  SourceOptions loading;
  DriverOptions driver;
  JobOptions job;
  SinkOptions sink;
  LiveOverrides live;
  bool usesStandIns = false;
  bool usesTestSignals = false;
  bool isMuted = false;
  bool isForPlayer = false;
};

Shard parseShard(const std::string& text) {
  const char* form = "--shard I/N with I from 1 to N";
  const auto [number, count] = parseCountPair(text, '/', kMaxShards, form);
  if (number > count) throw CLI::ValidationError(fmt::format("Expected {}.", form));
  return {number, count};
}

/// Throws InputError if the file is not there.
FfmpegInput requireFile(const LiveSource& source) {
  const std::optional<FfmpegInput> file = findLiveFile({}, {}, source);
  if (!file) throw InputError("missing-media", fmt::format("Cannot find {}.", source.media.path));
  return *file;
}

Job chooseJob(const RenderOptions& options, const OutputName& output) {
  if (const LiveSource video = {ChannelKind::Webcam, {options.live.webcam, true}}; isFileSource(video))
    requireFile(video);
  const std::optional<LiveSource> audio = options.live.audioFile();
  if (!options.live.audio.empty() && !audio)
    throw InputError("needs-file", "Rendering does not run in real time, so --audio must name a file.");
  if (!audio) return options.job.jobFor(output);
  const FfmpegInput file = requireFile(*audio);
  if (!options.job.takesLengthFromAudio(output)) return options.job.jobFor(output);
  AudioFile music(file);
  const std::int64_t length = music.length();
  // If the output has sound, the soundtrack reports the damage.
  if (const auto damage = music.check(); damage && (options.isMuted || !output.format().holdsSound()))
    report(*damage);
  return options.job.jobFor(output, length);
}

/// Rejects a shader that reads a device or SoundCloud, since an offline render would silently leave that
/// channel black. With stand-ins, this only warns.
void refuseDevices(const CompiledShader& shader, bool usesStandIns) {
  for (const LiveSource& source : shader.liveSources()) {
    if (isFileSource(source) || boundSignalOf(source)) continue;
    const char* what = source.kind == ChannelKind::Webcam       ? "the webcam"
                       : source.kind == ChannelKind::Microphone ? "the microphone"
                                                                : "a track on SoundCloud";
    const char* advice = isAudio(source.kind) ? "a file with --audio FILE" : "a video with --webcam FILE";
    const std::string message =
        fmt::format("This shader reads {}, which is not available when rendering. Give it {}", what, advice);
    if (!usesStandIns) throw InputError("needs-file", message + ", or pass --stand-ins to go without.");
    report(Diagnostic{Severity::Warning, "stand-in", message + '.'});
  }
}

/// Without --date, each shard or resumed run would get a different iDate from the system clock.
void requireOneDate(const RenderOptions& options, const CompiledShader& shader, bool hasSound) {
  const bool isPart = options.sink.shard.count > 1 || options.sink.resumes;
  const std::optional<std::size_t> soundPass = hasSound ? shader.soundPass() : std::nullopt;
  const bool readsDate = shader.uses(UniformSemantic::Date) ||
                         (soundPass && shader.passes[*soundPass].uses(UniformSemantic::Date));
  if (isPart && readsDate && !options.job.hasDate())
    throw InputError("needs-date", "This shader reads iDate, so give every run of the job the same --date.");
}

/// The passes that the output needs, and the audio files that go into it.
struct Inputs {
  Shader shader;
  MediaLibrary media;
  std::vector<FfmpegInput> audioFiles;
  bool hasSound = false;
};

Inputs loadInputs(const RenderOptions& options, const OutputName& output) {
  const SourceOptions& loading = options.loading;
  const std::string selection = options.isForPlayer ? readStandardInput() : "";
  Inputs inputs = {selection.empty() ? loading.load(options.source)
                                     : loadDescribedSelection(
                                           selection, std::bind_front(&SourceOptions::openAddress, loading)),
                   loading.media()};
  auto& [shader, media, audioFiles, hasSound] = inputs;
  options.live.applyTo(shader);
  if (options.usesTestSignals) bindTestSignals(shader, media);
  report(shader.notes);
  if (options.usesStandIns) media = media.withStandIns();
  const bool wantsSound = output.format().holdsSound() && !options.isMuted;
  const std::set<LiveSource> audioSources =
      wantsSound ? options.live.musicOf(shader) : std::set<LiveSource>();
  for (const LiveSource& audio : audioSources) {
    const std::optional<FfmpegInput> file = findLiveFile(media, shader, audio);
    if (!file) media.requireAll(shader);
    audioFiles.push_back(file.value());
  }
  const bool isWav = output.kind() == OutputKind::Audio;
  if (isWav) std::erase_if(shader.passes, [](const Pass& pass) { return pass.kind != PassKind::Sound; });
  media.requireAll(shader);
  hasSound = wantsSound &&
             (!audioFiles.empty() || std::ranges::count(shader.passes, PassKind::Sound, &Pass::kind) > 0);
  if (isWav && !hasSound) {
    throw InputError("no-sound", options.isMuted
                                     ? "With --mute there is nothing to write to a WAV file."
                                     : "This shader has no Sound pass and no audio file to write.");
  }
  return inputs;
}

int render(RenderOptions options) {
  const OutputName output(options.output);
  const Job job = chooseJob(options, output);
  Inputs inputs = loadInputs(options, output);

  ProgressBar progress(options.isForPlayer);
  options.sink.report = [&](const Diagnostic& diagnostic) {
    progress.erase();
    report(diagnostic);
  };
  StopGate gate;
  std::unique_ptr<FrameSink> sink;
  // Compiling or drawing may hang, so the signal-handling thread closes the output and exits.
  const Interruption interruption([&](int signal) {
    // A write to a pipe blocks for as long as its reader does not read.
    std::error_code missing;
    const bool isPipe =
        output.kind() == OutputKind::Raw || std::filesystem::is_fifo(output.pathOf(), missing);
    if (!gate.close(isPipe ? std::chrono::seconds(2) : std::chrono::hours(24))) std::_Exit(128 + signal);
    progress.erase();
    try {
      if (sink) sink->finish(false);
    } catch (const std::exception& error) {
      std::fputs(fmt::format("mainimage: {}\n", error.what()).c_str(), stderr);
    }
    std::_Exit(128 + signal);
  });

  std::shared_ptr<void> ticket = gate.enter();
  // A sequence usually gets a folder of its own. If that cannot be made, checkOutput() says why.
  std::error_code ignored;
  if (output.isSequence()) std::filesystem::create_directories(output.pathOf().parent_path(), ignored);
  checkOutput(output, job, options.sink);
  // ffmpeg starts while the shader compiles, unless it needs the sound first.
  if (output.kind() == OutputKind::Video && !inputs.hasSound) sink = openSink(output, job, options.sink);
  ticket.reset();

  const gl::HeadlessContext context(options.driver.context);
  CompileOptions compileOptions = options.driver.compileOptions(context.device(), inputs.media);
  compileOptions.keepAlpha = job.keepsAlpha;
  compileOptions.loopCheck = LoopCheck::Detect;
  compileOptions.keepFloatImage = output.format().layoutFor(job).format != PixelFormat::Rgba8;
  const auto compiled = compileShader(context.device(), std::move(inputs.shader), compileOptions);
  // A WAV file is made without the passes that may declare the uniforms.
  const bool isWav = output.kind() == OutputKind::Audio;
  if (!isWav) compiled->checkSettable(job.input.uniforms);
  report(compiled->warnings);
  report(findUnfedInputs(*compiled, job.input.at(job.frameCount - 1).uniforms));
  refuseDevices(*compiled, options.usesStandIns);
  requireOneDate(options, *compiled, inputs.hasSound);

  const FrameRange frames = job.framesOf(options.sink.shard);
  if (inputs.hasSound) {
    const Soundtrack soundtrack = renderSoundtrack(compiled, inputs.audioFiles, job, frames);
    options.sink.sound = soundtrack.file;
    report(soundtrack.warnings);
  }
  if (output.isSequence()) {
    const std::string settings =
        fmt::format("{} {}", static_cast<int>(options.driver.backend), options.sink.jpegQuality);
    options.sink.jobId = jobIdOf(*compiled, job, settings);
  }
  if (const auto opening = gate.enter(); !sink) sink = openSink(output, job, options.sink);
  if (const std::int64_t count = job.input.prerollFrames();
      compiled->plan.hasFeedback() && count >= kLongPreroll)
    report({Severity::Note, "preroll",
            fmt::format("Running {} frames of feedback up to --start. --preroll shortens this.", count)});
  if (!isWav)
    std::ranges::for_each(exportFrames(compiled, compileOptions, job, frames, *sink, gate,
                                       std::bind_front(&ProgressBar::update, &progress)),
                          options.sink.report);
  ticket = gate.enter();
  std::exchange(sink, nullptr)->finish(true);
  return kSuccess;
}

}  // namespace

Runner defineRender(CLI::App& command) {
  const auto options = std::make_shared<RenderOptions>();
  command.add_option("SOURCE", options->source, kSourceForms)->type_name("")->required();
  command
      .add_option("-o,--output", options->output,
                  "x.png or x.jpg (the last frame), x_%04d.png (every frame), x.mp4, x.webm, x.gif, x.wav, "
                  "or - (raw RGBA on standard output)")
      ->type_name("OUT")
      ->required();
  options->job.addTo(command);
  SinkOptions& sink = options->sink;
  addNumber(command, "--jpeg-quality", "N", sink.jpegQuality, 1, 100, "A JPEG's quality, from 1 to 100")
      ->capture_default_str()
      ->group("Quality");
  addNumber(command, "--crf", "N", sink.crf, 0, 63,
            "A video's quality; lower is better (default: 18 for MP4, 28 for WebM)")
      ->group("Quality");
  command.add_option("--preset", sink.preset, "x264's trade of speed for size, from ultrafast to veryslow")
      ->type_name("NAME")
      ->capture_default_str()
      ->group("Quality");
  command
      .add_option_function<std::string>(
          "--shard", [&shard = sink.shard](const std::string& text) { shard = parseShard(text); },
          "Render only part I of N, from 1, to share a job among machines")
      ->type_name("I/N");
  command.add_flag("--resume", sink.resumes,
                   "Continue a sequence, skipping the frames that the same job has finished");
  addLiveChoices(command, options->live);
  command.add_flag("--mute", options->isMuted, "Leave the sound out of a video")->group("Sound and video");
  command
      .add_flag("--test-signals", options->usesTestSignals,
                "Feed audio and video channels with the patterns that compare uses")
      ->group("Sound and video");
  options->loading.addTo(command);
  command
      .add_flag("--stand-ins", options->usesStandIns,
                "Generate stand-ins for missing stock textures, and go without a microphone, a webcam or "
                "SoundCloud")
      ->group("Source");
  options->driver.addTo(command);
  command.add_flag(kForPlayerOption, options->isForPlayer)->group("");
  command.footer(
      "Examples:\n  mainimage render ocean.json -o ocean.png --start 12 --size 3840x2160\n"
      "  mainimage render ocean.json -o ocean.mp4 --duration 30 --supersample 2\n"
      "  mainimage render viz.json -o clip.mp4 --audio song.flac\n"
      "  mainimage render ocean.json -o frames/%05d.png --frames 6000 --shard 3/8 --resume");
  return [options] { return render(*options); };
}

}  // namespace mainimage
