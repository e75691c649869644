#include <fmt/core.h>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/licence.h"
#include "compat/translate/reference_compiler.h"
#include "compat/uniform_file.h"
#include "runtime/gl/headless_context.h"
#include "runtime/inspect/portability.h"
#include "tools/commands/commands.h"
#include "tools/commands/driver_options.h"
#include "tools/commands/option_values.h"
#include "tools/commands/source_options.h"

namespace mainimage {
namespace {

struct CheckOptions {
  std::vector<std::string> sources;
  bool asJson = false;
  bool asksPortability = false;
  Size size = {128, 72};
  SourceOptions loading;
  DriverOptions driver{.backend = Backend::Fragment};
};

struct Verdict {
  ExitStatus status = kSuccess;
  std::string dialect;
  std::optional<Licence> licence;  // Nothing if the shader could not be loaded.
  Diagnostics diagnostics;

  void add(const Diagnostics& more) { diagnostics.insert(diagnostics.end(), more.begin(), more.end()); }
};

Verdict judge(const std::function<Shader()>& load, const gl::Device& device, const CompileOptions& compiling,
              const CheckOptions& options) {
  Verdict verdict;
  try {
    Shader shader = load();
    verdict.dialect = shader.dialect;
    verdict.licence = licenceOf(shader);
    verdict.add(shader.notes);
    const auto compiled = compileShader(device, std::move(shader), compiling);
    verdict.add(compiled->warnings);
    for (std::size_t i = 0; i < compiled->passes.size(); ++i) {
      const Pass& pass = compiled->shader.passes[i];
      verdict.add(findUnportableCode(compiled->shader, pass, compiled->passes[i].translated));
      verdict.add(listUnsetUniforms(compiled->shader, pass, compiled->passes[i].translated));
    }
    if (options.asksPortability)
      verdict.add(inspectPortability(device, compiled->shader, compiling, options.size));
  } catch (const Error& error) {
    verdict.status = statusOf(error);
    verdict.add(error.diagnostics());
  }
  return verdict;
}

void printVerdictAsJson(const Verdict& verdict, const std::string& name) {
  Json licence;
  if (verdict.licence) {
    licence = {{"name", verdict.licence->name},
               {"basis", nameOf(verdict.licence->basis)},
               {"borrowed", verdict.licence->borrowed},
               {"non_commercial", verdict.licence->isNonCommercial}};
  }
  fmt::print("{}\n", toJsonLine({{"source", name},
                                 {"ok", verdict.status == kSuccess},
                                 {"dialect", verdict.dialect},
                                 {"licence", licence},
                                 {"diagnostics", verdict.diagnostics}}));
}

void printVerdict(const Verdict& verdict, const std::string& name) {
  report(verdict.diagnostics, name);
  std::string text = verdict.status == kSuccess ? fmt::format("ok ({})", verdict.dialect) : "failed";
  if (verdict.licence) text += "; " + describe(*verdict.licence);
  if (verdict.licence && verdict.licence->isNonCommercial) text += "; NON-COMMERCIAL";
  fmt::print("{}: {}\n", printable(name), text);
}

int check(const CheckOptions& options) {
  const gl::HeadlessContext context(options.driver.flavour);
  CompileOptions compiling = options.driver.compileOptions(context.device(), options.loading.media());
  compiling.cache = DiskCache();  // A sweep over thousands of shaders would push out those that are played.
  ExitStatus worst = kSuccess;
  forEachShader(options.sources, options.loading,
                [&](const std::string& name, const std::function<Shader()>& load) {
                  const Verdict verdict = judge(load, context.device(), compiling, options);
                  worst = std::max(worst, verdict.status);
                  (options.asJson ? printVerdictAsJson : printVerdict)(verdict, name);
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
  CLI::Option* portability = command.add_flag(
      "--portability", options->asksPortability,
      "Also play it briefly: point at what works only in WebGL or on one GPU, and say why it is black");
  addSizeOption(command, options->size, "The size to play at (128x72)")->needs(portability);
  options->loading.addTo(command);
  options->loading.site().goOffline();
  options->driver.addTo(command);
  command.footer(
      "Examples:\n  mainimage check ocean.json\n  mainimage check ocean.json --portability\n  mainimage "
      "check downloads/ --json --gl es");
  return [options] { return check(*options); };
}

}  // namespace mainimage
