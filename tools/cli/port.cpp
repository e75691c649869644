
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/formats.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/os/file_descriptor.h"
#include "runtime/compare/report/report.h"
#include "runtime/gl/headless_context.h"
#include "runtime/port/porter.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

struct PortOptions {
  std::string source;
  PortJob job;
  bool asJson = false;
  SourceOptions loading;
  gl::ContextOptions context;
};

void printPortResult(const PortOptions& options, const std::string& name, const PortResult& result) {
  if (options.asJson) {
    Json line = result.comparison ? toJson(*result.comparison)
                                  : Json{{"verdict", nullptr}, {"causes", Json::array()}};
    line.update({{"source", name},
                 {"entry", result.entry.empty() ? Json() : Json(result.entry)},
                 {"diagnostics", result.diagnostics}});
    printResult(toJsonLine(line) + '\n');
    return;
  }
  const bool portsAll = options.job.usesSubfolders;
  report(result.diagnostics, portsAll ? name : "");
  if (result.comparison)
    printMessage(
        fmt::format("{}: {}", portsAll ? printable(name) : "mainimage", describe(*result.comparison)));
  if (!result.entry.empty()) printResult(printable(result.entry) + '\n');
}

int runPort(const PortOptions& options) {
  std::optional<gl::HeadlessContext> context;
  Porter porter(options.job, options.loading.media(), [&]() -> const gl::Device& {
    return (context ? *context : context.emplace(options.context)).device();
  });
  ExitStatus worst = kSuccess;
  const auto portOne = [&](const std::string& name, const std::function<Shader()>& load) {
    PortResult result;
    try {
      porter.port(load(), result);
      if (result.comparison && result.comparison->verdict == compare::Verdict::Differs)
        worst = std::max(worst, kShaderFailed);
    } catch (const Error& error) {
      append(result.diagnostics, error.diagnostics());
      worst = std::max(worst, statusOf(error));
    }
    printPortResult(options, name, result);
  };
  if (options.job.usesSubfolders) {
    const std::filesystem::path source = options.source;
    if (options.job.mayReplace && (is_directory(source) || is_regular_file(source)))
      protectEveryShader(options.source, options.loading);
    forEachShader({options.source}, options.loading, portOne);
  } else {
    portOne(withoutQuery(options.source), [&] { return options.loading.load(options.source); });
  }
  return worst;
}

}  // namespace

Runner definePort(CLI::App& command) {
  const auto options = std::make_shared<PortOptions>();
  std::vector<std::string> names;
  std::string summaries = "The format to write";
  for (const Format* format : allFormats()) {
    if (format->writer.write != nullptr)
      summaries += fmt::format("\n  {}: {}", names.emplace_back(format->name), format->writer.summary);
  }

  command.add_option("SOURCE", options->source, kSourceForms)->type_name("")->required();
  command.add_option("--to", options->job.target, summaries)
      ->type_name("TARGET")
      ->check(CLI::IsMember(names).description(""))
      ->required();
  command.add_option("-o,--output", options->job.folder, "The folder to write into")
      ->type_name("DIR")
      ->required();
  addChoice(command, "--glsl-version", options->job.settings.glslVersion,
            {{"300es", GlslVersion::Es300}, {"330", GlslVersion::Core330}},
            "The version for --to glsl (default: 300es, unless the code needs desktop GLSL)");
  command.add_flag("--stand-ins", options->job.usesStandIns,
                   "Replace Shadertoy's stock images, which have no licence, by generated stand-ins");
  options->loading.addWithoutSoundTo(command, "Leave out the Sound pass");
  command.add_flag("--all", options->job.usesSubfolders,
                   "Port every shader of the source, each into a folder within DIR");
  command.add_flag("--force", options->job.mayReplace, "Replace files that DIR already has");
  command.add_flag("--no-check", options->job.skipsCheck, "Do not compare the port with the original");
  command.add_flag("--json", options->asJson, "Print one line of JSON for each shader");
  options->loading.addTo(command);
  addHeadlessContextOptions(command, options->context);
  command.footer(
      "Examples:\n"
      "  mainimage port ocean.json --to webgl -o page\n"
      "  mainimage port ocean.json --to glsl --glsl-version 330 -o engine\n"
      "  mainimage port snippet.glsl --to unity -o Assets/Shaders\n"
      "  mainimage port ocean.json --to folder -o ocean");
  return [options] { return runPort(*options); };
}

}  // namespace mainimage
