#include <fmt/core.h>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/translate/reference_compiler.h"
#include "compat/uniform_file.h"
#include "runtime/gl/headless_context.h"
#include "tools/commands/commands.h"
#include "tools/commands/driver_options.h"
#include "tools/commands/source_options.h"

namespace mainimage {
namespace {

struct CheckOptions {
  std::vector<std::string> sources;
  bool asJson = false;
  SourceOptions loading;
  DriverOptions driver{.backend = Backend::Fragment};
};

struct Verdict {
  ExitStatus status = kSuccess;
  std::string dialect;
  Diagnostics diagnostics;

  void add(const Diagnostics& more) { diagnostics.insert(diagnostics.end(), more.begin(), more.end()); }
};

Verdict judge(const std::function<Shader()>& load, const gl::Device& device, const CompileOptions& options) {
  Verdict verdict;
  try {
    Shader shader = load();
    verdict.dialect = shader.dialect;
    verdict.add(shader.notes);
    const auto compiled = compileShader(device, std::move(shader), options);
    verdict.add(compiled->warnings);
    for (std::size_t i = 0; i < compiled->passes.size(); ++i) {
      const Pass& pass = compiled->shader.passes[i];
      verdict.add(findUnportableCode(compiled->shader, pass, compiled->passes[i].translated));
      verdict.add(listUnsetUniforms(compiled->shader, pass, compiled->passes[i].translated));
    }
  } catch (const Error& error) {
    verdict.status = statusOf(error);
    verdict.add(error.diagnostics());
  }
  return verdict;
}

int check(const CheckOptions& options) {
  const gl::HeadlessContext context(options.driver.flavour);
  CompileOptions compiling = options.driver.compileOptions(context.device(), options.loading.media());
  compiling.cache = DiskCache();  // A sweep over thousands of shaders would push out those that are played.
  ExitStatus worst = kSuccess;
  forEachShader(
      options.sources, options.loading, [&](const std::string& name, const std::function<Shader()>& load) {
        const Verdict verdict = judge(load, context.device(), compiling);
        const bool isOk = verdict.status == kSuccess;
        worst = std::max(worst, verdict.status);
        if (options.asJson) {
          fmt::print("{}\n", toJsonLine({{"source", name},
                                         {"ok", isOk},
                                         {"dialect", verdict.dialect},
                                         {"diagnostics", verdict.diagnostics}}));
        } else {
          report(verdict.diagnostics, name);
          fmt::print("{}: {}\n", printable(name), isOk ? fmt::format("ok ({})", verdict.dialect) : "failed");
        }
        std::fflush(stdout);
      });
  return worst;
}

}  // namespace

Runner defineCheck(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  command.add_option("SOURCE", options->sources, "Files, folders, or - for standard input")
      ->type_name("")
      ->required();
  command.add_flag("--json", options->asJson, "Print one line of JSON for each shader");
  options->loading.addTo(command);
  options->loading.site().goOffline();
  options->driver.addTo(command);
  command.footer("Examples:\n  mainimage check ocean.json\n  mainimage check downloads/ --json --gl es");
  return [options] { return check(*options); };
}

}  // namespace mainimage
