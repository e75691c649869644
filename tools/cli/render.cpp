#include <fmt/format.h>

#include "compat/os/interruption.h"
#include "runtime/export/export_frames.h"
#include "runtime/export/sinks.h"
#include "runtime/export/soundtrack.h"
#include "runtime/gl/headless_context.h"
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

struct RenderOptions {
  std::string source;
  std::string output;
  SourceOptions loading;
  DriverOptions driver;
  JobOptions job;
  SinkOptions sink;
  Shard shard;
  LiveOverrides live;
  bool usesStandIns = false;
  bool isMuted = false;
};

Shard parseShard(const std::string& text) {
  const char* form = "--shard I/N with I from 1 to N";
  const auto [number, count] = parseCountPair(text, '/', kMaxShards, form);
  if (number > count) throw CLI::ValidationError(std::string("expected ") + form);
  return {number, count};
}

/// Throws InputError if the file is not there.
FfmpegInput fileChosenByUser(const LiveSource& source) {
  const std::optional<FfmpegInput> file = findLiveFile({}, {}, source);
  if (!file) throw InputError("missing-media", fmt::format("cannot find {}", source.media.path));
  return *file;
}

Job chooseJob(const RenderOptions& options, const OutputName& output) {
  if (const LiveSource film = {ChannelKind::Webcam, {options.live.webcam, true}}; isFileSource(film))
    fileChosenByUser(film);
  const std::optional<LiveSource> song = options.live.audioFile();
  if (!options.live.audio.empty() && !song)
    throw InputError("needs-file", "render does not run in real time, so --audio must name a file");
  if (!song) return options.job.jobFor(output);
  const FfmpegInput file = fileChosenByUser(*song);
  if (!options.job.leavesLengthOpen(output)) return options.job.jobFor(output);
  AudioFile music(file);
  const std::int64_t length = music.length();
  // Where the output has sound, its soundtrack says so.
  if (const auto damage = music.check(); damage && (options.isMuted || !output.holdsSound())) report(*damage);
  return options.job.jobFor(output, length);
}

/// A file with black in place of a channel would be a wrong picture that nobody is watching.
void refuseDevices(const CompiledShader& shader, bool usesStandIns) {
  for (const LiveSource& source : shader.liveSources()) {
    if (isFileSource(source)) continue;
    const char* what = source.kind == ChannelKind::Webcam       ? "the webcam"
                       : source.kind == ChannelKind::Microphone ? "the microphone"
                                                                : "a track on SoundCloud";
    const char* advice = isAudio(source.kind) ? "music with --audio FILE" : "a video with --webcam FILE";
    const std::string message =
        fmt::format("this shader reads {}, which render cannot; give it {}", what, advice);
    if (!usesStandIns) throw InputError("needs-file", message + ", or go without by --stand-ins");
    report(Diagnostic{Severity::Warning, "stand-in", message});
  }
}

/// Otherwise each part of a job would read the clock for itself.
void requireOneDate(const RenderOptions& options, const CompiledShader& shader, bool hasSound) {
  const bool isPart = options.shard.count > 1 || options.sink.skipsFinished;
  const std::optional<std::size_t> heard = hasSound ? shader.soundPass() : std::nullopt;
  const bool readsDate =
      shader.uses(UniformSemantic::Date) || (heard && shader.passes[*heard].uses(UniformSemantic::Date));
  if (isPart && readsDate && !options.job.hasDate())
    throw InputError("needs-date", "this shader reads iDate, so give every part of the job the same --date");
}

/// A shader as far as it is needed, with the files of the music that goes into the output.
struct Material {
  Shader shader;
  MediaLibrary media;
  std::vector<FfmpegInput> music;
  bool hasSound = false;
};

Material gather(const RenderOptions& options, const OutputName& output) {
  Material material = {options.loading.load(options.source), options.loading.media()};
  auto& [shader, media, music, hasSound] = material;
  options.live.applyTo(shader);
  report(shader.notes);
  if (options.usesStandIns) media = media.withStandIns();
  const bool wantsSound = output.holdsSound() && !options.isMuted;
  const std::set<LiveSource> songs = wantsSound ? options.live.musicOf(shader) : std::set<LiveSource>();
  for (const LiveSource& song : songs) {
    const std::optional<FfmpegInput> file = findLiveFile(media, shader, song);
    if (!file) media.requireAll(shader);
    music.push_back(file.value());
  }
  const bool isWav = output.format() == OutputFormat::Wav;
  if (isWav) std::erase_if(shader.passes, [](const Pass& pass) { return pass.kind != PassKind::Sound; });
  media.requireAll(shader);
  hasSound =
      wantsSound && (!music.empty() || std::ranges::count(shader.passes, PassKind::Sound, &Pass::kind) > 0);
  if (isWav && !hasSound) {
    throw InputError("no-sound", options.isMuted ? "--mute leaves nothing for a WAV file"
                                                 : "this shader has no Sound pass and no music to write");
  }
  return material;
}

int render(RenderOptions options) {
  const OutputName output(options.output);
  const Job job = chooseJob(options, output);
  if (output.isStill() && options.shard.count > 1)
    throw InputError("bad-output", "a still cannot be sharded; name a sequence, such as x_%04d.png");
  Material material = gather(options, output);

  // A sequence usually gets a folder of its own. If that cannot be made, writing will say why.
  std::error_code ignored;
  if (output.isSequence()) std::filesystem::create_directories(output.pathOf().parent_path(), ignored);

  Interruption interruption;
  ProgressBar progress;
  options.sink.report = [&](const Diagnostic& diagnostic) {
    progress.erase();
    report(diagnostic);
  };
  // A bad output is to fail at once, but an encoder can start only when the sound is ready.
  std::unique_ptr<FrameSink> sink = material.hasSound ? nullptr : openSink(output, job, options.sink);
  if (!sink) checkOutput(output, job, options.sink);
  std::optional<Interruption> whileCompiling([&](int signal) {
    sink.reset();
    std::_Exit(128 + signal);
  });
  const gl::HeadlessContext context(options.driver.context);
  CompileOptions compiling = options.driver.compileOptions(context.device(), material.media);
  compiling.keepAlpha = job.keepsAlpha;
  const auto compiled = compileShader(context.device(), std::move(material.shader), compiling);
  whileCompiling.reset();
  const bool isWav = output.format() == OutputFormat::Wav;
  // A WAV file is made without the passes that may declare the uniforms.
  if (!isWav) compiled->checkSettable(job.input.uniforms);
  report(compiled->warnings);
  refuseDevices(*compiled, options.usesStandIns);
  requireOneDate(options, *compiled, material.hasSound);

  const FrameRange frames = job.framesOf(options.shard);
  const auto shouldContinue = [&] { return interruption.signal() == 0; };
  if (material.hasSound) {
    Soundtrack soundtrack(compiled, material.music, job);
    if (isWav) {
      soundtrack.writeWav(frames, output.pathOf(), shouldContinue);
    } else {
      options.sink.sound = soundtrack.writeScratch(frames, shouldContinue);
    }
    report(soundtrack.warnings());
    if (!shouldContinue()) return 128 + interruption.signal();
    if (isWav) return kSuccess;
    sink = openSink(output, job, options.sink);
  }
  const bool isComplete =
      exportFrames(compiled, compiling, job, frames, *sink, [&](std::int64_t done, std::int64_t total) {
        progress.update(done, total);
        return shouldContinue();
      });
  return isComplete ? kSuccess : 128 + interruption.signal();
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
  command.add_option("--jpeg-quality", sink.jpegQuality, "A JPEG's quality, from 1 to 100")
      ->type_name("N")
      ->check(numberBetween(1, 100))
      ->capture_default_str()
      ->group("Quality");
  command
      .add_option("--crf", sink.crf, "A video's quality; lower is better (default: 18 for MP4, 28 for WebM)")
      ->type_name("N")
      ->check(numberBetween(0, 63))
      ->group("Quality");
  command.add_option("--preset", sink.preset, "How hard x264 tries, from ultrafast to veryslow")
      ->type_name("NAME")
      ->capture_default_str()
      ->group("Quality");
  command
      .add_option_function<std::string>(
          "--shard", [&shard = options->shard](const std::string& text) { shard = parseShard(text); },
          "Render only part I of N, from 1, to share a job among machines")
      ->type_name("I/N");
  command.add_flag("--resume", sink.skipsFinished, "Skip the frames of a sequence that exist already");
  addLiveChoices(command, options->live);
  command.add_flag("--mute", options->isMuted, "Leave the sound out of a video")->group("Sound and video");
  options->loading.addTo(command);
  command
      .add_flag(
          "--stand-ins", options->usesStandIns,
          "Make up stock textures that are missing, and go without a microphone, a webcam or SoundCloud")
      ->group("Source");
  options->driver.addTo(command);
  command.footer(
      "Examples:\n  mainimage render ocean.json -o ocean.png --start 12 --size 3840x2160\n"
      "  mainimage render ocean.json -o ocean.mp4 --duration 30 --supersample 2\n"
      "  mainimage render viz.json -o clip.mp4 --audio song.flac\n"
      "  mainimage render ocean.json -o frames/%05d.png --frames 6000 --shard 3/8 --resume");
  return [options] { return render(*options); };
}

}  // namespace mainimage
