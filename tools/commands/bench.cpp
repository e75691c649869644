#include <fmt/core.h>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "runtime/gl/headless_context.h"
#include "tools/commands/commands.h"
#include "tools/commands/options/driver_options.h"
#include "tools/commands/options/option_values.h"
#include "tools/commands/options/source_options.h"
#include "tools/export/timing.h"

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

Json timeShader(const std::function<Shader()>& load, const gl::Device& device,
                const CompileOptions& compiling, const Job& job) {
  Stopwatch stopwatch;
  Shader shader = load();
  const double loading = stopwatch.lap();
  const auto compiled = compileShader(device, std::move(shader), compiling);
  glFinish();
  Json result = {
      {"ok", true}, {"load_ms", loading}, {"compile_ms", stopwatch.lap()}, {"passes", Json::array()}};

  const FrameTimes times = timeFrames(compiled, compiling, job);
  result.update({{"first_frame_ms", times.firstFrame},
                 {"frame_ms", times.frame},
                 {"delivered_ms", times.delivered},
                 {"plain_readback_ms", times.plainReadback},
                 {"diagnostics", compiled->warnings}});
  for (const Step& step : compiled->plan.steps) {
    result["passes"].push_back({{"name", nameOf(compiled->shader.passes[step.pass])},
                                {"backend", nameOf(compiled->passes[step.pass].program.stage())},
                                {"gpu_ms", times.passes[step.target]}});
  }
  return result;
}

void printTable(const std::string& name, const Json& result) {
  const auto printRow = [](const std::string& label, const Json& time) {
    fmt::print("  {:<34}{:10.3f} ms\n", label, time.get<double>());
  };
  fmt::print("{}\n", printable(name));
  printRow("load", result["load_ms"]);
  printRow("compile, with media", result["compile_ms"]);
  printRow("first frame", result["first_frame_ms"]);
  printRow("later frames", result["frame_ms"]);
  for (const Json& pass : result["passes"]) {
    printRow(fmt::format("  {} ({})", pass["name"].get<std::string>(), pass["backend"].get<std::string>()),
             pass["gpu_ms"]);
  }
  printRow("delivered to memory", result["delivered_ms"]);
  printRow("the same with plain glReadPixels", result["plain_readback_ms"]);
}

int bench(const BenchOptions& options) {
  const gl::HeadlessContext context(options.driver.flavour);
  const gl::Device& device = context.device();
  CompileOptions compiling = options.driver.compileOptions(device, options.loading.media());
  if (options.isCold) compiling.cache = DiskCache();
  const Size size = options.job.size;
  if (!options.asJson)
    fmt::print("{}, {}x{}, means over {} frames\n", device.renderer, size.width, size.height,
               options.job.frameCount);

  ExitStatus worst = kSuccess;
  forEachShader(options.sources, options.loading,
                [&](const std::string& name, const std::function<Shader()>& load) {
                  Json result;
                  try {
                    result = timeShader(load, device, compiling, options.job);
                    if (!options.asJson) printTable(name, result);
                  } catch (const Error& error) {
                    worst = std::max(worst, statusOf(error));
                    result = {{"ok", false}, {"diagnostics", error.diagnostics()}};
                    if (!options.asJson) report(error.diagnostics(), name);
                  }
                  result.update({{"source", name},
                                 {"renderer", device.renderer},
                                 {"width", size.width},
                                 {"height", size.height}});
                  if (options.asJson) fmt::print("{}\n", toJsonLine(result));
                  std::fflush(stdout);
                });
  return worst;
}

}  // namespace

Runner defineBench(CLI::App& command) {
  const auto options = std::make_shared<BenchOptions>();
  command.add_option("SOURCE", options->sources, "Files, folders, or - for standard input")
      ->type_name("")
      ->required();
  command.add_flag("--json", options->asJson, "Print one line of JSON for each shader");
  addSizeOption(command, options->job.size, "The picture's size");
  command.add_option("--frames", options->job.frameCount, "Frames in each measurement")
      ->type_name("N")
      ->check(numberBetween(1, 1e5))
      ->capture_default_str();
  command.add_option("--start", options->job.startSeconds, "iTime at frame 0")
      ->type_name("SECONDS")
      ->check(numberBetween(-1e9, 1e9));
  command.add_flag("--cold", options->isCold,
                   "Compile without mainimage's cache; the driver may have its own");
  options->loading.addTo(command);
  options->driver.addTo(command);
  command.footer(
      "Examples:\n  mainimage bench ocean.json\n  mainimage bench downloads/ --json --backend compute --size "
      "3840x2160");
  return [options] { return bench(*options); };
}

}  // namespace mainimage
