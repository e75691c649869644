#include "runtime/compare/compare.h"

#include <set>

#include "compat/os/files.h"
#include "compat/os/input_protection.h"
#include "runtime/compare/capture.h"
#include "runtime/compare/report/report.h"
#include "runtime/gl/headless_context.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/job_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

constexpr int kMaxComparedFrames = 100'000;
constexpr int kDefaultVideoFrames = 600;

struct CompareArguments {
  std::string original;
  std::string port;
  std::string reportFile;
  bool asJson = false;
  std::optional<std::int64_t> frames;
  double timeout = compare::Options().timeout.count();
  double effort = compare::Options().effort;
  Job job = compare::Options().job;
  std::optional<LocalDate> date;
  SourceOptions loading;
  gl::ContextOptions context;
};

/// Returns the SOURCE with the options that were given for loading it, except those that are `forOtherSide`.
std::vector<std::string> wordsToLoad(const std::string& source, const CLI::App& command,
                                     const std::set<std::string>& forOtherSide) {
  std::vector<std::string> words = {source};
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group() != "Source" || forOtherSide.contains(option->get_name())) continue;
    for (const std::string& value : option->results()) {
      words.push_back(option->get_name());
      if (option->get_items_expected_max() > 0) words.push_back(value);
    }
  }
  return words;
}

compare::Options optionsOf(const CompareArguments& arguments, const CLI::App& command,
                           compare::CaptureKind capture) {
  using Kind = compare::CaptureKind;
  compare::Options options{arguments.loading.media(), DiskCache::forUser(), arguments.job,
                           std::chrono::duration<double>(arguments.timeout)};
  options.job.frameCount = arguments.frames.value_or(capture == Kind::None    ? compare::kDefaultFrameCount
                                                     : capture == Kind::Video ? kDefaultVideoFrames
                                                                              : 1);
  options.job.input.startDate = arguments.date.value_or(kFixedDate);
  options.effort = arguments.effort;
  options.fixed = {.size = command.count("--size") > 0,
                   .date = command.count("--date") > 0,
                   .frameRate = command.count("--fps") > 0};
  options.needsImages = !arguments.reportFile.empty();
  options.originalWords = wordsToLoad(arguments.original, command, {"--dialect", "--uniforms"});
  options.portWords = wordsToLoad(arguments.port, command, {"--pick"});
  options.wordsToLendChannels = {"--channels-from", arguments.original};
  if (const auto pick = arguments.loading.pick())
    options.wordsToLendChannels.insert(options.wordsToLendChannels.end(), {"--pick", std::to_string(*pick)});
  // A screenshot or video was made with the real media files, so stand-ins would not match it. Two shaders
  // can use stand-ins, because both read the same ones.
  if (capture == Kind::None) options.media = options.media.withStandIns();
  return options;
}

compare::Comparison runComparison(const CompareArguments& arguments, const CLI::App& command) {
  const compare::CaptureKind capture = compare::captureKindOf(arguments.port);
  const compare::Options options = optionsOf(arguments, command, capture);
  const Shader original = arguments.loading.forOriginal().load(arguments.original);
  std::optional<Shader> port;
  if (capture == compare::CaptureKind::None) port = arguments.loading.forPort().load(arguments.port);
  checkNotAnInput(arguments.reportFile);
  const gl::HeadlessContext context(arguments.context);
  if (!port) {
    options.media.requireAll(original);
    return compare::compareWithCapture(context.device(), original, arguments.port, options);
  }
  return compare::compareShaders(context.device(), original, *port, options);
}

ExitStatus statusOfVerdict(compare::Verdict verdict) {
  return verdict == compare::Verdict::Match     ? kSuccess
         : verdict == compare::Verdict::Differs ? kShaderFailed
                                                : kInconclusive;
}

int compareSources(const CompareArguments& arguments, const CLI::App& command) {
  if (arguments.original == "-" && arguments.port == "-")
    throw InputError("usage", "Only one of the two shaders can come from standard input.");
  std::optional<PendingFile> page;
  if (!arguments.reportFile.empty()) page.emplace(arguments.reportFile);
  const compare::Comparison comparison = runComparison(arguments, command);
  if (page) {
    page->write(compare::reportPage(comparison, arguments.original, arguments.port));
    page->commit();
  }
  if (!arguments.asJson) report(comparison.notes);
  printResult(arguments.asJson ? toJsonLine(compare::toJson(comparison)) + '\n'
                               : compare::describe(comparison));
  return statusOfVerdict(comparison.verdict);
}

}  // namespace

Runner defineCompare(CLI::App& command) {
  const auto arguments = std::make_shared<CompareArguments>();
  command.add_option("ORIGINAL", arguments->original, "The reference shader")
      ->type_name("SOURCE")
      ->required();
  command
      .add_option("PORT", arguments->port,
                  "The shader to verify, or a screenshot or video of it from another engine")
      ->type_name("SOURCE")
      ->each(protectInput)
      ->required();
  command.add_flag("--json", arguments->asJson, "Print one line of JSON");
  command.add_option("--report", arguments->reportFile, "Write an HTML page with both images and the causes")
      ->type_name("FILE");
  addSizeOption(command, arguments->job.size, "Compare two shaders at this size only");
  command
      .add_option("--frames", arguments->frames,
                  "For two shaders, the consecutive frames to play before skipping ahead (default: 24). An "
                  "image is compared with the last of N frames (default: 1). For a video, the most frames to "
                  "read (default: 600)")
      ->type_name("N")
      ->check(numberBetween(1, kMaxComparedFrames));
  command
      .add_option("--fps", arguments->job.input.framesPerSecond,
                  "Frames per second; a video uses its own rate")
      ->type_name("N")
      ->check(numberBetween(1e-3, 1e3))
      ->capture_default_str();
  addFrameInputOptions(command, arguments->job, arguments->date, "2020-01-01T12:00:00");
  command.add_option("--patience", arguments->timeout, "How long to look for the causes of a difference")
      ->type_name("SECONDS")
      ->check(numberBetween(0, 1e6))
      ->capture_default_str();
  addNumber(command, "--effort", "N", arguments->effort, 0, 1000,
            "Scale the work that goes into trying other inputs; 0 plays only a short script")
      ->capture_default_str();
  arguments->loading.addWithoutSoundTo(command, "Compare only the images");
  arguments->loading.addTo(command);
  addHeadlessContextOptions(command, arguments->context);
  command.footer(
      "--pick is for the original, and --dialect and --uniforms for the port.\n"
      "Every input that either shader reads is varied, except those that --size, --date, --fps and --set "
      "fix.\n"
      "The exit status is 0 for a match, 1 for a difference, and 3 if the comparison is inconclusive.\n\n"
      "Examples:\n  mainimage compare samples/porting/waves.glsl samples/porting/waves.frag\n"
      "  mainimage compare ocean.json snippet.glsl --report report.html  # differs: status 1\n"
      "  mainimage compare ocean.json photo.jpg --start 2.5 --json  # differs: status 1");
  return [arguments, &command] { return compareSources(*arguments, command); };
}

}  // namespace mainimage
