#include "tools/compare/compare.h"

#include <fmt/core.h>

#include "compat/base/files.h"
#include "runtime/gl/headless_context.h"
#include "tools/commands/commands.h"
#include "tools/commands/options/driver_options.h"
#include "tools/commands/options/job_options.h"
#include "tools/commands/options/option_values.h"
#include "tools/commands/options/source_options.h"
#include "tools/compare/capture.h"
#include "tools/compare/report/report.h"

namespace mainimage {
namespace {

constexpr int kMostComparedFrames = 100'000;
constexpr int kUsualVideoFrames = 600;

struct CompareArguments {
  std::string original;
  std::string port;
  std::string reportFile;
  bool asJson = false;
  bool ignoresSound = false;
  std::optional<std::int64_t> frames;
  double patience = compare::Options().patience.count();
  Job job = compare::Options().job;
  std::optional<LocalDate> date;
  SourceOptions loading;
  gl::FlavourChoice flavour = gl::FlavourChoice::Auto;
};

compare::Options optionsOf(const CompareArguments& arguments, compare::CaptureKind capture) {
  using Kind = compare::CaptureKind;
  compare::Options options{arguments.loading.media(), DiskCache::forUser(), arguments.job,
                           std::chrono::duration<double>(arguments.patience)};
  options.job.frameCount = arguments.frames.value_or(capture == Kind::None    ? compare::kUsualFrameCount
                                                     : capture == Kind::Video ? kUsualVideoFrames
                                                                              : 1);
  options.job.startDate = arguments.date.value_or(compare::kUsualDate);
  // Another engine drew the real files, and two shaders need only the same ones.
  if (capture == Kind::None) options.media = options.media.withStandIns();
  return options;
}

compare::Comparison runComparison(const CompareArguments& arguments) {
  const compare::CaptureKind capture = compare::captureKindOf(arguments.port);
  const compare::Options options = optionsOf(arguments, capture);
  Shader original = arguments.loading.forOriginal().load(arguments.original);
  if (arguments.ignoresSound)
    std::erase_if(original.passes, [](const Pass& pass) { return pass.kind == PassKind::Sound; });
  const gl::HeadlessContext context(arguments.flavour);
  if (capture != compare::CaptureKind::None) {
    options.media.requireAll(original);
    return compare::compareWithCapture(context.device(), original, arguments.port, options);
  }
  return compare::compareShaders(context.device(), original, arguments.loading.forPort().load(arguments.port),
                                 options);
}

int compareSources(const CompareArguments& arguments) {
  if (arguments.original == "-" && arguments.port == "-")
    throw InputError("usage", "only one side can be standard input");
  std::optional<PendingFile> page;
  if (!arguments.reportFile.empty()) page.emplace(arguments.reportFile);
  const compare::Comparison comparison = runComparison(arguments);
  if (page) {
    page->write(compare::reportPage(comparison, arguments.original, arguments.port));
    page->commit();
  }
  if (!arguments.asJson) report(comparison.notes);
  fmt::print("{}", arguments.asJson ? toJsonLine(compare::toJson(comparison)) + '\n'
                                    : compare::describe(comparison));
  return statusOf(comparison.verdict);
}

}  // namespace

ExitStatus statusOf(compare::Verdict verdict) {
  return verdict == compare::Verdict::Match     ? kSuccess
         : verdict == compare::Verdict::Differs ? kShaderFailed
                                                : kInconclusive;
}

Runner defineCompare(CLI::App& command) {
  const auto arguments = std::make_shared<CompareArguments>();
  command.add_option("ORIGINAL", arguments->original, "The shader as it should be")
      ->type_name("SOURCE")
      ->required();
  command.add_option("PORT", arguments->port, "Any source, or a picture or a video from another engine")
      ->type_name("SOURCE")
      ->required();
  command.add_flag("--json", arguments->asJson, "Print one line of JSON");
  command.add_option("--report", arguments->reportFile, "Write a page with both pictures and the causes")
      ->type_name("FILE");
  addSizeOption(command, arguments->job.size, "The size to compare two shaders at");
  command
      .add_option(
          "--frames", arguments->frames,
          "Frames to run before time leaps (default: 24); those that a picture is the last of (1); or "
          "the most to read of a video (600)")
      ->type_name("N")
      ->check(numberBetween(1, kMostComparedFrames));
  command.add_option("--fps", arguments->job.framesPerSecond, "Frames a second; a video has its own")
      ->type_name("N")
      ->check(numberBetween(1e-3, 1e3))
      ->capture_default_str();
  addFrameInputOptions(command, arguments->job, arguments->date, "2020-01-01T12:00:00");
  command.add_option("--patience", arguments->patience, "How long to look for causes")
      ->type_name("SECONDS")
      ->check(numberBetween(0, 1e6))
      ->capture_default_str();
  command.add_flag("--without-sound", arguments->ignoresSound, "Compare the pictures alone");
  arguments->loading.addTo(command);
  addFlavourOption(command, arguments->flavour);
  command.footer(
      "--pick is for the original, and --dialect and --uniforms for the port.\n\n"
      "Examples:\n  mainimage compare samples/porting/waves.glsl samples/porting/waves.frag\n"
      "  mainimage compare ocean.json snippet.glsl --report report.html  # differs: status 1\n"
      "  mainimage compare ocean.json photo.jpg --start 2.5 --json  # differs: status 1");
  return [arguments] { return compareSources(*arguments); };
}

}  // namespace mainimage
