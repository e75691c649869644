#include "compat/port/port.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compat/base/text.h"
#include "compat/port/portable.h"
#include "tools/commands/commands.h"
#include "tools/commands/source_options.h"

namespace mainimage {
namespace {

struct PortOptions {
  std::string source;
  std::string target;
  std::string folder;
  bool portsAll = false;
  bool mayReplace = false;
  SourceOptions loading;
};

void portShader(const PortOptions& options, const Shader& shader, const std::filesystem::path& folder,
                const std::string& name = "") {
  const auto target = std::ranges::find(portTargets(), options.target, &PortTarget::name);
  report(shader.notes, name);
  const Port port = target->make(shader, options.loading.media());
  writePort(port.files, folder, options.mayReplace);
  report(port.notes, name);
  fmt::print("{}\n", printable((folder / port.entry).string()));
}

int portAll(const PortOptions& options) {
  ExitStatus worst = kSuccess;
  std::set<std::string> taken;  // In lower case, since ids differ by case and some file systems do not.
  forEachShader({options.source}, options.loading, [&](const std::string& name, const auto& load) {
    try {
      const Shader shader = load();
      std::string stem = fileStemOf(shader);
      for (int number = 2; !taken.insert(lowercase(stem)).second; ++number)
        stem = fmt::format("{}-{}", fileStemOf(shader), number);
      portShader(options, shader, std::filesystem::path(options.folder) / stem, name);
    } catch (const Error& error) {
      report(error.diagnostics(), name);
      worst = std::max(worst, statusOf(error));
    }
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

  command.add_option("SOURCE", options->source, "A file, a folder, or - for standard input")
      ->type_name("")
      ->required();
  command.add_option("--to", options->target, summaries)
      ->type_name("TARGET")
      ->check(CLI::IsMember(names).description(""))
      ->required();
  command.add_option("-o,--output", options->folder, "The folder to write into")
      ->type_name("DIR")
      ->required();
  command.add_flag("--all", options->portsAll,
                   "Port every shader of the source, each into a folder within DIR");
  command.add_flag("--force", options->mayReplace, "Replace files that DIR already has");
  options->loading.addTo(command);
  command.footer(
      "Examples:\n  mainimage port ocean.json --to folder -o ocean\n  mainimage port ocean --to shadertoy -o "
      ".");
  return [options] {
    if (options->folder.empty()) throw InputError("usage", "-o needs the name of a folder");
    if (options->portsAll) return portAll(*options);
    portShader(*options, options->loading.load(options->source), options->folder);
    return int{kSuccess};
  };
}

}  // namespace mainimage
