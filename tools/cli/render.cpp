#include <fmt/format.h>

#include <future>

#include "compat/base/text.h"
#include "compat/os/file_descriptor.h"
#include "compat/os/files.h"
#include "compat/os/interruption.h"
#include "player/export/selection_transfer.h"
#include "runtime/compare/port_host.h"
#include "runtime/export/batch_names.h"
#include "runtime/export/equirect.h"
#include "runtime/export/export_frames.h"
#include "runtime/export/job_id.h"
#include "runtime/export/llvmpipe_tuning.h"
#include "runtime/export/soundtrack.h"
#include "runtime/export/tiles.h"
#include "runtime/gl/headless_context.h"
#include "runtime/inspect/loop_limit.h"
#include "runtime/inspect/unfed_inputs.h"
#include "runtime/media/audio/audio_reader.h"
#include "runtime/render/test_signals.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/render_options.h"
#include "tools/cli/terminal/progress.h"

namespace mainimage {
namespace {

constexpr std::int64_t kLongPreroll = 3600;

/// Throws InputError if the file is not there.
FfmpegInput requireFile(const LiveSource& source) {
  const std::optional<FfmpegInput> file = findLiveFile({}, {}, source);
  if (!file) throw InputError("missing-media", fmt::format("Cannot find {}.", source.media.path));
  return *file;
}

Job chooseJob(const RenderOptions& options, const Shader& shader, const OutputName& output) {
  if (const LiveSource video = {ChannelKind::Webcam, {options.live.webcam, true}}; isFileSource(video))
    requireFile(video);
  const std::optional<LiveSource> audio = options.live.audioFile();
  if (!options.live.audio.empty() && !audio)
    throw InputError("needs-file", "Rendering does not run in real time, so --audio must name a file.");
  if (!audio) return options.job.jobFor(shader, output);
  const FfmpegInput file = requireFile(*audio);
  if (!options.job.takesLengthFromAudio(output)) return options.job.jobFor(shader, output);
  AudioReader music(file, options.job.startSeconds());
  const std::int64_t length = music.length();
  // If the output has sound, the soundtrack reports the damage.
  if (const auto damage = music.check(); damage && (options.isMuted || !output.format().holdsSound()))
    report(*damage);
  return options.job.jobFor(shader, output, length);
}

/// Rejects a shader that reads a device or SoundCloud, since an offline render would silently leave that
/// channel black. With stand-ins, this only warns.
void refuseDevices(const CompiledShader& shader, bool usesStandIns) {
  // Such a host listens for every shader, and draws it in silence too. The reader's note says so.
  const bool allowsSilence = std::ranges::any_of(
      shader.shader.passes, [](const Pass& pass) { return pass.host && pass.host->readsSpectrum; });
  for (const LiveSource& source : shader.liveSources()) {
    if (isFileSource(source) || boundSignalOf(source) ||
        (allowsSilence && isAudio(source.kind) && !source.media.chosenByUser))
      continue;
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

Inputs chooseInputs(const RenderOptions& options, Shader loaded, const OutputName& output, bool needsImage) {
  Inputs inputs = {std::move(loaded), options.loading.media()};
  auto& [shader, media, audioFiles, hasSound] = inputs;
  options.live.applyTo(shader);
  if (options.usesTestSignals) bindTestSignals(shader, media);
  report(shader.notes);
  if (options.job.isEquirect()) projectToEquirect(shader);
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
  if (!needsImage)
    std::erase_if(shader.passes, [](const Pass& pass) { return pass.kind != PassKind::Sound; });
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

/// Renders one shader to one output.
class Render {
 public:
  /// In a batch, `place` says which shader this is, and the progress bar counts shaders.
  Render(RenderOptions options, Shader shader, ProgressBar& progress, std::optional<Shard> place = {})
      : options_(std::move(options)),
        output_(options_.output),
        job_(chooseJob(options_, shader, output_)),
        loop_(options_.job.loopFor(job_)),
        progress_(progress),
        place_(place) {
    // Finding the licence takes milliseconds, which pass while the driver loads.
    credit_ = std::async(std::launch::async, creditOf, shader);
    options_.sink.report = [this](const Diagnostic& diagnostic) {
      progress_.erase();
      report(diagnostic);
    };
    inputs_ = chooseInputs(options_, std::move(shader), output_, !isWav() || searchesPeriod());
  }

  /// The context is made only when it is needed, and is kept for the next shader.
  void run(std::optional<gl::HeadlessContext>& context) {
    // Compiling or drawing may hang, so the signal-handling thread closes the output and exits.
    const Interruption interruption(std::bind_front(&Render::exitAfterSignal, this));
    if (!searchesPeriod()) prepareOutput();
    compile(context ? *context : context.emplace(options_.driver.context));
    if (loop_ && (!isWav() || searchesPeriod())) report(makeSeamless(job_, compiled_, *loop_));
    if (loop_ && isWav()) job_.crossFade = crossFadeFor(job_, *loop_);
    if (searchesPeriod()) prepareOutput();

    const Range frames =
        output_.isStill() ? Range{0, job_.frameCount} : options_.sink.shard.partOf(job_.frameCount);
    if (inputs_.hasSound) {
      const Soundtrack soundtrack = renderSoundtrack(compiled_, inputs_.audioFiles, job_, frames);
      options_.sink.sound = soundtrack.file;
      report(soundtrack.warnings);
    }
    if (output_.isSequence()) {
      const std::string settings =
          fmt::format("{} {}", static_cast<int>(options_.driver.backend), options_.sink.jpegQuality);
      options_.sink.jobId = jobIdOf(*compiled_, job_, settings);
    }
    if (const auto ticket = gate_.enter(); !sink_) openOutput();
    if (!isWav()) {
      announceLongPreroll();
      drawFrames(*context, frames);
    }
    const auto ticket = gate_.enter();
    progress_.erase();
    std::exchange(sink_, nullptr)->finish(true);
  }

 private:
  [[nodiscard]] bool isWav() const { return output_.kind() == OutputKind::Audio; }
  [[nodiscard]] bool searchesPeriod() const { return loop_ && !loop_->hasLength; }

  void openOutput() {
    options_.sink.credit = credit_.get();
    sink_ = openSink(output_, job_, options_.sink);
  }

  void prepareOutput() {
    const auto ticket = gate_.enter();
    // Many files usually get a folder of their own. If that cannot be made, checkOutput() says why.
    std::error_code ignored;
    if (output_.isSequence() || options_.rendersAll)
      std::filesystem::create_directories(output_.pathOf().parent_path(), ignored);
    checkOutput(output_, job_, options_.sink);
    // ffmpeg starts while the shader compiles, unless it needs the sound first.
    if (output_.kind() == OutputKind::Video && !inputs_.hasSound) openOutput();
  }

  void compile(gl::HeadlessContext& context) {
    const gl::Device& device = context.device();
    const bool isBand = output_.isStill() && options_.sink.shard.count > 1;
    isTiled_ = output_.kind() == OutputKind::Image && (isBand || needsTiles(job_, device));
    compiling_ = options_.driver.compileOptions(device, inputs_.media);
    compiling_.keepAlpha = job_.keepsAlpha;
    compiling_.loopCheck = LoopCheck::Detect;
    compiling_.keepFloatImage = output_.format().layoutFor(job_).drawnFormat() != PixelFormat::Rgba8;
    compiling_.allowsTiles = isTiled_ || loop_;
    if (options_.driver.backend == Backend::Auto) {
      const std::int64_t written =
          output_.isStill() ? 1 : options_.sink.shard.partOf(job_.frameCount).count();
      compiling_ = tuneForLlvmpipe(context, inputs_.shader, compiling_, job_, isWav() ? 0 : written,
                                   TuningEffort::SuitsJob);
    }
    compiled_ = compileShader(device, std::move(inputs_.shader), compiling_);
    // A WAV file is made without the passes that may declare the uniforms.
    if (!isWav()) compiled_->checkSettable(job_.input.uniforms);
    report(compiled_->warnings);
    report(findUnfedInputs(*compiled_, job_.drawnFrame(job_.subframeOf(job_.frameCount - 1)).input.uniforms));
    refuseDevices(*compiled_, options_.usesStandIns);
    requireOneDate(options_, *compiled_, inputs_.hasSound);
  }

  void announceLongPreroll() const {
    const std::int64_t count = job_.input.prerollFrames();
    if (!compiled_->plan.hasFeedback() || count < kLongPreroll) return;
    report({Severity::Note, "preroll",
            fmt::format("Running {} frames of feedback up to --start. --preroll shortens this.", count)});
  }

  void drawFrames(gl::HeadlessContext& context, Range frames) try {
    const auto onProgress = [this](std::int64_t done, std::int64_t total) {
      if (place_) return progress_.update(place_->number - 1, place_->count, "shaders");
      progress_.update(done, total, isTiled_ ? "bands" : "frames");
    };
    std::ranges::for_each(
        exportFrames(compiled_, compiling_, job_, frames, *sink_, gate_, onProgress, isTiled_),
        options_.sink.report);
  } catch (const TunedLoopCut& cut) {
    Shader shader = std::exchange(compiled_, nullptr)->shader;
    compiling_ = tuneForLlvmpipe(context, shader, compiling_, job_, frames.count(), TuningEffort::None);
    compiled_ = compileShader(context.device(), std::move(shader), compiling_);
    drawFrames(context, {cut.firstUnwrittenFrame, frames.end});
  }

  void exitAfterSignal(int signal) {
    // A write to a pipe blocks for as long as its reader does not read.
    std::error_code missing;
    const bool isPipe =
        output_.kind() == OutputKind::Raw || std::filesystem::is_fifo(output_.pathOf(), missing);
    if (!gate_.close(isPipe ? std::chrono::seconds(2) : std::chrono::hours(24))) std::_Exit(128 + signal);
    progress_.erase();
    try {
      if (sink_) sink_->finish(false);
    } catch (const std::exception& error) {
      printMessage(fmt::format("mainimage: {}\n", error.what()));
    }
    std::_Exit(128 + signal);
  }

  RenderOptions options_;
  OutputName output_;
  Job job_;
  std::optional<LoopRequest> loop_;
  ProgressBar& progress_;
  std::optional<Shard> place_;
  std::future<Credit> credit_;
  Inputs inputs_;
  bool isTiled_ = false;
  CompileOptions compiling_;
  std::shared_ptr<const CompiledShader> compiled_;
  StopGate gate_;
  std::unique_ptr<FrameSink> sink_;
};

/// A shard of a batch renders some of its shaders, each of them whole.
int renderAll(RenderOptions options, ProgressBar& progress) {
  if (options.output == "-")
    throw InputError("bad-output",
                     "--all writes one file for each shader. Name a folder, or clips/{title}.mp4.");
  BatchNames names(options.output);
  const OutputName checked(BatchNames(names).next(""));
  options.loading = options.loading.withCache();
  const std::int64_t count = protectEveryShader(options.source, options.loading);
  const Range own = std::exchange(options.sink.shard, {}).partOf(count);
  std::optional<gl::HeadlessContext> context;
  ExitStatus worst = kSuccess;
  std::int64_t index = -1;
  std::int64_t failures = 0;
  forEachShader({options.source}, options.loading,
                [&](const std::string& name, const std::function<Shader()>& load) {
                  const bool isOwn = ++index >= own.first && index < own.end;
                  const auto fail = [&](const Diagnostics& diagnostics, ExitStatus status) {
                    if (!isOwn) return;
                    progress.erase();
                    report(diagnostics, name);
                    worst = std::max(worst, status);
                    ++failures;
                  };
                  try {
                    // The other shards' shaders take their names too, so that no two shards choose the same.
                    Shader shader = load();
                    options.output = names.next(shader.info.title);
                    if (!isOwn) return;
                    Render(options, std::move(shader), progress,
                           Shard{static_cast<int>(index - own.first + 1), static_cast<int>(own.count())})
                        .run(context);
                    printResult(printable(options.output) + '\n');
                  } catch (const Error& error) {
                    fail(error.diagnostics(), statusOf(error));
                  } catch (const std::exception& error) {
                    fail({{.id = "unexpected", .message = error.what()}}, kBadInput);
                  }
                });
  if (failures > 0)
    report({Severity::Error, "batch",
            fmt::format("{} of {} shaders could not be rendered.", failures, own.count())});
  return worst;
}

Shader loadWithChannels(const RenderOptions& options) {
  if (options.channelSource.empty()) return options.loading.load(options.source);
  Shader shader = options.loading.forPort().load(options.source);
  compare::inheritChannels(options.loading.forOriginal().load(options.channelSource), shader);
  return shader;
}

int render(const RenderOptions& options) {
  ProgressBar progress(options.isForPlayer);
  if (options.rendersAll) return renderAll(options, progress);
  const OutputName checked(options.output);  // A wrong name is refused before anything is read or downloaded.
  std::optional<gl::HeadlessContext> context;
  const SourceOptions& loading = options.loading;
  const std::string selection = options.isForPlayer ? readStandardInput() : "";
  Render(options,
         selection.empty()
             ? loadWithChannels(options)
             : loadDescribedSelection(selection, std::bind_front(&SourceOptions::openAddress, loading)),
         progress)
      .run(context);
  return kSuccess;
}

}  // namespace

Runner defineRender(CLI::App& command) {
  const auto options = std::make_shared<RenderOptions>();
  options->addTo(command);
  command.footer(
      "Examples:\n  mainimage render ocean.json -o ocean.png --start 12 --size 3840x2160\n"
      "  mainimage render ocean.json -o ocean.mp4 --duration 30 --supersample 2\n"
      "  mainimage render ocean.json -o loop.mov --loop --fps 29.97\n"
      "  mainimage render viz.json -o clip.mp4 --audio song.flac\n"
      "  mainimage render ocean.json -o frames/%05d.png --frames 6000 --shard 3/8 --resume");
  return [options] { return render(*options); };
}

}  // namespace mainimage
