#include "compat/formats/port/port.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "runtime/compare/compare.h"
#include "runtime/compare/report/report.h"
#include "runtime/gl/headless_context.h"
#include "runtime/port/port_media.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

struct PortOptions {
  std::string source;
  std::string target;
  std::string folder;
  bool portsAll = false;
  bool mayReplace = false;
  bool usesStandIns = false;
  bool skipsCheck = false;
  bool asJson = false;
  PortSettings choices;
  SourceOptions loading;
  gl::ContextOptions context;
};

struct PortOutcome {
  std::string entry;  // Empty if nothing was written.
  std::optional<compare::Comparison> comparison;
  Diagnostics diagnostics;
  ExitStatus status = kSuccess;

  void add(const Diagnostics& more) { diagnostics.insert(diagnostics.end(), more.begin(), more.end()); }
};

class Porter {
 public:
  explicit Porter(const PortOptions& options)
      : options_(options),
        target_(*std::ranges::find(portTargets(), options.target, &PortTarget::name)),
        media_(options.loading.media()) {}

  /// Reports on one shader, under `name`.
  ExitStatus run(const std::string& name, const std::function<Shader()>& load) {
    PortOutcome outcome;
    try {
      Shader shader = load();
      outcome.add(shader.notes);
      if (options_.usesStandIns) shader = withStandInFiles(std::move(shader));
      write(shader, outcome);
      if (!options_.skipsCheck) check(shader, outcome);
    } catch (const Error& error) {
      outcome.add(error.diagnostics());
      outcome.status = statusOf(error);
    }
    tell(name, outcome);
    return outcome.status;
  }

 private:
  std::filesystem::path folderFor(const Shader& shader) {
    if (!options_.portsAll) return options_.folder;
    std::string stem = fileStemOf(shader);
    for (int number = 2; !taken_.insert(lowercase(stem)).second; ++number)
      stem = fmt::format("{}-{}", fileStemOf(shader), number);
    return std::filesystem::path(options_.folder) / stem;
  }

  void write(const Shader& shader, PortOutcome& outcome) {
    const Port port =
        target_.make(withImagesAs(target_.imageEncoding, shader, media_), media_, options_.choices);
    const std::filesystem::path folder = folderFor(shader);
    savePort(port.files, folder, options_.mayReplace);
    outcome.entry = folder / port.entry;
    outcome.add(port.notes);
    if (target_.imageEncoding != ImageEncoding::Any) outcome.add(warnOfStockMedia(shader, media_));
  }

  /// The port is loaded back from its files, so what is compared is what was written.
  void check(const Shader& original, PortOutcome& outcome) {
    try {
      if (!context_) context_.emplace(options_.context);
      const Shader port = openSource(outcome.entry).pick();
      outcome.comparison = compare::compareShaders(context_->device(), original, port,
                                                   {media_.withStandIns(), DiskCache::forUser()});
    } catch (const ShaderError&) {
      throw;
    } catch (const Error& error) {  // No driver, or no camera: the port may be right all the same.
      return outcome.add(
          {{Severity::Warning, "not-checked", fmt::format("the port was not checked: {}", error.what())}});
    }
    outcome.add(outcome.comparison->notes);
    if (outcome.comparison->verdict == compare::Verdict::Differs) outcome.status = kShaderFailed;
  }

  void tell(const std::string& name, const PortOutcome& outcome) const {
    if (options_.asJson) {
      Json line = outcome.comparison ? toJson(*outcome.comparison)
                                     : Json{{"verdict", nullptr}, {"causes", Json::array()}};
      line.update({{"source", name},
                   {"entry", outcome.entry.empty() ? Json() : Json(outcome.entry)},
                   {"diagnostics", outcome.diagnostics}});
      printResult(toJsonLine(line) + '\n');
      return;
    }
    report(outcome.diagnostics, options_.portsAll ? name : "");
    if (outcome.comparison) {
      fmt::print(stderr, "{}: {}", options_.portsAll ? printable(name) : "mainimage",
                 describe(*outcome.comparison));
    }
    if (!outcome.entry.empty()) printResult(printable(outcome.entry) + '\n');
  }

  const PortOptions& options_;
  const PortTarget& target_;
  MediaLibrary media_;
  std::optional<gl::HeadlessContext> context_;
  std::set<std::string> taken_;  // In lower case, since ids differ by case and some file systems do not.
};

int runPort(const PortOptions& options) {
  if (options.folder.empty()) throw InputError("usage", "-o needs the name of a folder");
  if (options.choices.glslVersion && options.target != "glsl")
    throw InputError("usage", "--glsl-version is for --to glsl");
  Porter porter(options);
  if (!options.portsAll)
    return porter.run(withoutQuery(options.source), [&] { return options.loading.load(options.source); });
  ExitStatus worst = kSuccess;
  forEachShader({options.source}, options.loading, [&](const std::string& name, const auto& load) {
    worst = std::max(worst, porter.run(name, load));
  });
  return worst;
}

}  // namespace

Runner definePort(CLI::App& command) {
  const auto options = std::make_shared<PortOptions>();
  std::vector<std::string> names;
  std::string summaries = "What to make";
  for (const PortTarget& target : portTargets())
    summaries += fmt::format("\n  {}: {}", names.emplace_back(target.name), target.summary);

  command.add_option("SOURCE", options->source, kSourceForms)->type_name("")->required();
  command.add_option("--to", options->target, summaries)
      ->type_name("TARGET")
      ->check(CLI::IsMember(names).description(""))
      ->required();
  command.add_option("-o,--output", options->folder, "The folder to write into")
      ->type_name("DIR")
      ->required();
  addChoice(command, "--glsl-version", options->choices.glslVersion,
            {{"300es", GlslVersion::Es300}, {"330", GlslVersion::Core330}},
            "For --to glsl; by default 300es, unless the code needs desktop GLSL");
  command.add_flag("--stand-ins", options->usesStandIns,
                   "Put our own likenesses in place of the site's stock pictures, which have no licence");
  options->loading.addWithoutSoundTo(command, "Leave out the Sound pass");
  command.add_flag("--all", options->portsAll,
                   "Port every shader of the source, each into a folder within DIR");
  command.add_flag("--force", options->mayReplace, "Replace files that DIR already has");
  command.add_flag("--no-check", options->skipsCheck, "Do not compare the port with the original");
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
