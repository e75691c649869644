#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "runtime/export/llvmpipe_tuning.h"
#include "runtime/export/timing.h"
#include "runtime/gl/headless_context.h"
#include "runtime/inspect/loop_limit.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

struct BenchOptions {
  std::vector<std::string> sources;
  bool asJson = false;
  bool isCold = false;
  Job job{.size = {1920, 1080}, .frameCount = 30};
  SourceOptions loading;
  DriverOptions driver;
};

const char* nameOf(Stage stage) {
  return stage == Stage::Compute ? "compute" : "fragment";
}

Json timeShader(const std::function<Shader()>& load, gl::HeadlessContext& context,
                CompileOptions compileOptions, const BenchOptions& options, TuningEffort effort) try {
  const Job& job = options.job;
  Stopwatch stopwatch;
  Shader shader = load();
  const double loading = stopwatch.lap();
  if (options.driver.backend == Backend::Auto)
    compileOptions = tuneForLlvmpipe(context, shader, compileOptions, job, job.frameCount, effort);
  const double tuning = stopwatch.lap();
  const auto compiled = compileShader(context.device(), std::move(shader), compileOptions);
  glFinish();
  Json result = {{"ok", true},
                 {"load_ms", loading},
                 {"tune_ms", tuning},
                 {"wide_vectors", context.vectorWidth() == gl::VectorWidth::Wide},
                 {"optimized", compileOptions.optimizes},
                 {"compile_ms", stopwatch.lap()},
                 {"passes", Json::array()}};

  const FrameTimes times = timeFrames(compiled, compileOptions, job);
  result.update({{"first_frame_ms", times.firstFrame},
                 {"frame_ms", times.frame},
                 {"frame_cpu_ms", times.frameCpu},
                 {"delivered_ms", times.delivered},
                 {"plain_readback_ms", times.plainReadback},
                 {"diagnostics", compiled->warnings}});
  for (const Step& step : compiled->plan.steps) {
    result["passes"].push_back({{"name", nameOf(compiled->shader.passes[step.pass])},
                                {"backend", nameOf(compiled->passes[step.pass].program.stage())},
                                {"gpu_ms", times.passes[step.target]}});
  }
  return result;
} catch (const TunedLoopCut&) {
  return timeShader(load, context, compileOptions, options, TuningEffort::None);
}

std::string tableOf(const std::string& name, const Json& result) {
  std::string table = printable(name) + '\n';
  const auto addRow = [&](const std::string& label, const Json& time) {
    table += fmt::format("  {:<34}{:10.3f} ms\n", label, time.get<double>());
  };
  addRow("load", result["load_ms"]);
  addRow("tune", result["tune_ms"]);
  addRow("compile, with media", result["compile_ms"]);
  addRow("first frame", result["first_frame_ms"]);
  addRow(result["wide_vectors"].get<bool>() ? "later frames, with wide vectors" : "later frames",
         result["frame_ms"]);
  for (const Json& pass : result["passes"]) {
    addRow(fmt::format("  {} ({})", pass["name"].get<std::string>(), pass["backend"].get<std::string>()),
           pass["gpu_ms"]);
  }
  addRow("CPU time of a later frame", result["frame_cpu_ms"]);
  addRow("delivered to memory", result["delivered_ms"]);
  addRow("the same with plain glReadPixels", result["plain_readback_ms"]);
  return table;
}

int bench(const BenchOptions& options) {
  gl::HeadlessContext context(options.driver.context);
  const gl::Device& device = context.device();
  CompileOptions compileOptions = options.driver.compileOptions(device, options.loading.media());
  compileOptions.loopCheck = LoopCheck::Detect;  // This times the programs that `render` draws with.
  if (options.isCold) compileOptions.cache = DiskCache();
  const Size size = options.job.size;
  if (!options.asJson) {
    printResult(fmt::format("{}, {}x{}, means over {} frames\n", device.renderer, size.width, size.height,
                            options.job.frameCount));
  }

  ExitStatus worst = kSuccess;
  const auto benchOne = [&](const std::string& name, const std::function<Shader()>& load) {
    Json result;
    try {
      // Timing the variants would fill the driver's cache.
      result = timeShader(load, context, compileOptions, options,
                          options.isCold ? TuningEffort::SuitsJob : TuningEffort::Full);
    } catch (const Error& error) {
      worst = std::max(worst, statusOf(error));
      if (!options.asJson) return report(error.diagnostics(), name);
      result = {{"ok", false}, {"diagnostics", error.diagnostics()}};
    }
    result.update(
        {{"source", name}, {"renderer", device.renderer}, {"width", size.width}, {"height", size.height}});
    printResult(options.asJson ? toJsonLine(result) + '\n' : tableOf(name, result));
  };
  forEachShader(options.sources, options.loading, benchOne);
  return worst;
}

}  // namespace

Runner defineBench(CLI::App& command) {
  const auto options = std::make_shared<BenchOptions>();
  command.add_option("SOURCE", options->sources, kSourceForms)->type_name("")->required();
  command.add_flag("--json", options->asJson, "Print one line of JSON for each shader");
  addSizeOption(command, options->job.size, "The image's size");
  addNumber(command, "--frames", "N", options->job.frameCount, 1, 1e5, "Frames in each measurement")
      ->capture_default_str();
  addStartOptions(command, options->job.input.startSeconds, options->job.input.prerollSeconds);
  command.add_flag("--cold", options->isCold,
                   "Compile without mainimage's cache; the driver may have its own");
  options->loading.addTo(command);
  options->driver.addTo(command);
  command.footer(
      "Examples:\n"
      "  mainimage bench ocean.json\n"
      "  mainimage bench downloads/ --json --backend compute --size 3840x2160");
  return [options] { return bench(*options); };
}

}  // namespace mainimage
