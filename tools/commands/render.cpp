#include <fmt/core.h>

#include "runtime/gl/headless_context.h"
#include "tools/commands/commands.h"
#include "tools/commands/driver_options.h"
#include "tools/commands/job_options.h"
#include "tools/commands/option_values.h"
#include "tools/commands/source_options.h"
#include "tools/export/export_frames.h"
#include "tools/export/interruption.h"
#include "tools/export/progress.h"
#include "tools/export/sinks.h"

namespace mainimage {
namespace {

struct RenderOptions {
  std::string source;
  std::string output;
  SourceOptions loading;
  DriverOptions driver;
  JobOptions job;
  SinkOptions sink;
  Shard shard;
};

Shard parseShard(const std::string& text) {
  const char* form = "--shard I/N with I from 1 to N";
  const std::vector<double> numbers = parseNumbers(text, '/', form);
  const auto isCount = [](double number) {
    return number >= 1 && number <= 1e6 && number == std::floor(number);
  };
  if (numbers.size() != 2 || !isCount(numbers[0]) || !isCount(numbers[1]) || numbers[0] > numbers[1]) {
    throw CLI::ValidationError(std::string("expected ") + form);
  }
  return {static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

/// A file with a black stand-in for a texture would be a wrong picture that nobody is watching.
void refuseMissingMedia(Diagnostics missing) {
  for (Diagnostic& diagnostic : missing) diagnostic.severity = Severity::Error;
  if (!missing.empty()) throw InputError(missing);
}

int render(RenderOptions options) {
  const OutputName output(options.output);
  const Job job = options.job.jobFor(output);
  if (output.isStill() && options.shard.count > 1)
    throw InputError("bad-output", "a still cannot be sharded; name a sequence, such as x_%04d.png");
  Shader shader = options.loading.load(options.source);
  report(shader.notes);
  const MediaLibrary media = options.loading.media();
  refuseMissingMedia(media.listMissing(shader));

  const Interruption interruption;
  ProgressBar progress;
  options.sink.report = [&](const Diagnostic& diagnostic) {
    progress.erase();
    report(diagnostic);
  };
  const std::unique_ptr<FrameSink> sink = openSink(output, job, options.sink);
  const gl::HeadlessContext context(options.driver.flavour);
  CompileOptions compiling = options.driver.compileOptions(context.device(), media);
  compiling.keepAlpha = job.keepsAlpha;
  const auto compiled = compileShader(context.device(), std::move(shader), compiling);
  compiled->checkSettable(job.uniforms);
  report(compiled->warnings);
  const bool isPart = options.shard.count > 1 || options.sink.skipsFinished;
  if (isPart && compiled->uses(Meaning::Date) && !options.job.hasDate()) {
    throw InputError("needs-date", "this shader reads iDate, so give every part of the job the same --date");
  }

  const bool isWhole = exportFrames(compiled, compiling, job, job.framesOf(options.shard), *sink,
                                    [&](std::int64_t done, std::int64_t total) {
                                      progress.update(done, total);
                                      return interruption.signal() == 0;
                                    });
  return isWhole ? kSuccess : 128 + interruption.signal();
}

}  // namespace

Runner defineRender(CLI::App& command) {
  const auto options = std::make_shared<RenderOptions>();
  command.add_option("SOURCE", options->source, "A file, a folder, or - for standard input")
      ->type_name("")
      ->required();
  command
      .add_option(
          "-o,--output", options->output,
          "x.png or x.jpg (the last frame), x_%04d.png (every frame), x.mp4, x.webm, x.gif, or - (raw RGBA)")
      ->type_name("OUT")
      ->required();
  options->job.addTo(command);
  SinkOptions& sink = options->sink;
  command.add_option("--jpeg-quality", sink.jpegQuality, "From 1 to 100")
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
          "Render only part I of N, from 1")
      ->type_name("I/N");
  command.add_flag("--resume", sink.skipsFinished, "Skip the frames of a sequence that exist already");
  options->loading.addTo(command);
  options->driver.addTo(command);
  command.footer(
      "Examples:\n  mainimage render ocean.json -o ocean.png --start 12 --size 3840x2160\n"
      "  mainimage render ocean.json -o ocean.mp4 --duration 30 --supersample 2\n"
      "  mainimage render ocean.json -o frames/%05d.png --frames 6000 --shard 3/8 --resume");
  return [options] { return render(*options); };
}

}  // namespace mainimage
