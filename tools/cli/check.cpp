#include <fmt/format.h>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/reference_compiler.h"
#include "compat/list_shaders.h"
#include "compat/model/licence.h"
#include "player/kiosk/playlist/playlist_watcher.h"
#include "runtime/gl/context_pool.h"
#include "runtime/inspect/portability.h"
#include "runtime/inspect/unfed_inputs.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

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

struct CheckResult {
  ExitStatus status = kSuccess;
  std::string dialect;
  std::optional<Licence> licence;  // It is empty if the shader could not be loaded.
  Diagnostics diagnostics;
};

void printCheckResultAsJson(const CheckResult& result, const std::string& name) {
  Json licence;
  if (result.licence) {
    licence = {{"name", result.licence->name},
               {"basis", nameOf(result.licence->basis)},
               {"borrowed", result.licence->borrowed},
               {"non_commercial", result.licence->isNonCommercial}};
  }
  printResult(toJsonLine({{"source", name},
                          {"ok", result.status == kSuccess},
                          {"dialect", result.dialect},
                          {"licence", licence},
                          {"diagnostics", result.diagnostics}}) +
              '\n');
}

void printCheckResult(const CheckResult& result, const std::string& name) {
  report(result.diagnostics, name);
  std::string text = result.status == kSuccess ? fmt::format("ok ({})", result.dialect) : "failed";
  if (result.licence) text += "; " + describe(*result.licence);
  if (result.licence && result.licence->isNonCommercial) text += "; NON-COMMERCIAL";
  printResult(fmt::format("{}: {}\n", printable(name), text));
}

/// Sets a playlist's uniform values. Warns of those that the shader cannot accept, which the kiosk ignores.
Diagnostics setUniforms(Shader& shader, const CompiledShader& compiled, const UniformValues& chosen) {
  Diagnostics warnings;
  for (const auto& [name, value] : chosen) {
    try {
      compiled.checkSettable({{name, value}});
      shader.uniforms[name] = {.constant = value};
    } catch (const InputError& error) {
      warnings.emplace_back(error.diagnostics().front()).severity = Severity::Warning;
    }
  }
  return warnings;
}

class Checker {
 public:
  explicit Checker(const CheckOptions& options)
      : options_(options),
        context_(options.driver.context),
        compiling_(options.driver.compileOptions(context_.device(), options.loading.media())),
        pool_(options.driver.context) {
    // Checking thousands of shaders would evict the ones that the user plays from the cache.
    compiling_.cache = DiskCache();
  }

  ExitStatus run() {
    for (const std::string& source : options_.sources) {
      std::error_code ignored;
      const bool isPlaylist =
          std::filesystem::is_regular_file(source, ignored) && kiosk::isPlaylistFile(source);
      isPlaylist ? addPlaylist(source) : addSource(source);
    }
    pool_.runInOrder(tasks_);
    return worst_;
  }

 private:
  using Task = gl::ContextPool::Task;
  using Finish = gl::ContextPool::Finish;

  /// There is a line for the playlist itself, and then one for each of its shaders.
  void addPlaylist(const std::string& file) {
    const kiosk::PlaylistWatcher watcher(file);
    const CheckResult own = {.status = watcher.problems().empty() ? kSuccess : kBadInput,
                             .dialect = "playlist",
                             .diagnostics = watcher.problems()};
    tasks_.push_back({[=, this] { return printing(own, file); }});
    const SourceOptions loading = options_.loading.withCache();
    for (const kiosk::PlaylistEntry& entry : watcher.playlist().entries) {
      const kiosk::ShaderSpec& spec = entry.spec;
      const auto load = [=] { return loading.open(spec.file).pick(spec.number); };
      if (entry.isPicked) {
        tasks_.push_back(taskFor(fmt::format("{}#{}", spec.file, spec.number), load, spec.uniforms));
      } else {
        addFile(spec.file, spec.uniforms);
      }
    }
  }

  void addSource(const std::string& source) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(source, ignored)) return addFile(source, {});
    try {
      Diagnostics skipped;
      const std::vector<std::filesystem::path> files = listShaderFiles(source, &skipped);
      if (!skipped.empty()) tasks_.push_back({[=]() -> Finish { return [=] { report(skipped); }; }});
      for (const std::filesystem::path& file : files) addFile(file.string(), {});
    } catch (const Error&) {
      addFile(source, {});  // This meets the error again, and reports it in its turn.
    }
  }

  /// Only opening a file shows whether it holds one shader, or many to be shared among the threads.
  void addFile(const std::string& file, const UniformValues& chosen) {
    const auto work = [=, this]() -> Finish {
      std::vector<Task> shaders;
      forEachShader({file}, options_.loading,
                    [&](const std::string& name, const std::function<Shader()>& load) {
                      shaders.push_back(taskFor(name, load, chosen));
                    });
      if (shaders.size() == 1) return shaders.front().work();
      return [this, all = std::move(shaders)] { pool_.runInOrder(all); };
    };
    std::error_code notAFile;
    const std::uintmax_t bytes = std::filesystem::file_size(file, notAFile);
    tasks_.push_back({work, notAFile ? 0 : bytes});
  }

  Task taskFor(const std::string& name, const std::function<Shader()>& load, const UniformValues& chosen) {
    return {[=, this] { return printing(check(load, chosen), name); }};
  }

  [[nodiscard]] CheckResult check(const std::function<Shader()>& load, const UniformValues& chosen) const {
    CheckResult result;
    try {
      Shader shader = load();
      result.dialect = shader.dialect;
      result.licence = licenceOf(shader);
      append(result.diagnostics, shader.notes);
      const auto compiled = compileShader(context_.device(), shader, compiling_);
      append(result.diagnostics, compiled->warnings);
      for (std::size_t i = 0; i < compiled->passes.size(); ++i) {
        append(result.diagnostics,
               findUnportableCode(shader, shader.passes[i], compiled->passes[i].translated));
      }
      append(result.diagnostics, setUniforms(shader, *compiled, chosen));
      append(result.diagnostics,
             options_.asksPortability
                 ? inspectPortability(context_.device(), shader, compiling_, options_.size, chosen)
                 : findUnfedInputs(*compiled, chosen));
    } catch (const Error& error) {
      result.status = statusOf(error);
      append(result.diagnostics, error.diagnostics());
    }
    return result;
  }

  Finish printing(const CheckResult& result, const std::string& name) {
    return [=, this] {
      worst_ = std::max(worst_, result.status);
      (options_.asJson ? printCheckResultAsJson : printCheckResult)(result, name);
    };
  }

  const CheckOptions& options_;
  gl::HeadlessContext context_;
  CompileOptions compiling_;
  ExitStatus worst_ = kSuccess;
  std::vector<Task> tasks_;
  gl::ContextPool pool_;
};

}  // namespace

Runner defineCheck(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  command
      .add_option(
          "SOURCE", options->sources,
          "Files, folders, kiosk playlists, clipboard:, or - for standard input. Nothing is downloaded")
      ->type_name("")
      ->required();
  command.add_flag("--json", options->asJson, "Print one line of JSON for each shader");
  CLI::Option* portability = command.add_flag(
      "--portability", options->asksPortability,
      "Also run it briefly, to find code that works only in WebGL or on one GPU, and why an image is black");
  addSizeOption(command, options->size, "The image size for --portability")->needs(portability);
  options->loading.addTo(command);
  options->loading.downloader().goOffline();
  options->driver.addTo(command);
  command.footer(
      "Examples:\n"
      "  mainimage check ocean.json\n"
      "  mainimage check ocean.json --portability\n"
      "  mainimage check downloads/ --json --gl es");
  return [options] { return Checker(*options).run(); };
}

}  // namespace mainimage
