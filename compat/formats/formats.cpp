#include "compat/formats/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/common/well_known_uniforms.h"
#include "compat/formats/folder/folder.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage {
namespace {

Shader readWithIncludes(const Format& format, ProgramSource source, const Origin& origin,
                        const ForcedIncludes& forced) {
  Diagnostics faults;
  try {
    for (Code* code : {&source.fragment, &source.vertex}) {
      if (!format.traits.isCrossCompiled) *code = withIncludes(*code, origin, forced, source.files);
    }
  } catch (const InputError& error) {
    faults = error.diagnostics();
  }
  Shader shader = format.read(source, origin);
  append(shader.faults, faults);
  shader.files.insert(shader.files.end(), source.files.begin(), source.files.end());
  return shader;
}

}  // namespace

// Each row names a Format that its own folder defines. Where two formats fit equally well, the earlier wins.
#define MAINIMAGE_FORMATS(ROW) \
  ROW(kManifestFormat)         \
  ROW(kWebFormat)              \
  ROW(kFolderFormat)           \
  ROW(kUnityFormat)            \
  ROW(kGodotFormat)            \
  ROW(kBonzomaticFormat)       \
  ROW(kIsfFormat)              \
  ROW(kShadertoyFormat)        \
  ROW(kThreeFormat)            \
  ROW(kP5Format)               \
  ROW(kSandboxFormat)          \
  ROW(kTwiglFormat)            \
  ROW(kWgldFormat)             \
  ROW(kGlslFormat)

#define MAINIMAGE_DECLARE(format) extern const Format format;
#define MAINIMAGE_LIST(format) &(format),
MAINIMAGE_FORMATS(MAINIMAGE_DECLARE)

std::span<const Format* const> allFormats() {
  static constexpr std::array kFormats = {MAINIMAGE_FORMATS(MAINIMAGE_LIST)};
  return kFormats;
}

const Format* findFormat(std::string_view name) {
  const auto found = std::ranges::find(allFormats(), name, &Format::name);
  return found == allFormats().end() ? nullptr : *found;
}

std::vector<std::string> dialectNames() {
  std::vector<std::string> names;
  for (const Format* format : allFormats()) {
    if (format->read != nullptr) names.emplace_back(format->name);
  }
  std::ranges::sort(names);
  return names;
}

std::string hostNamedIn(std::string_view text) {
  std::string name;
  for (const Format* format : allFormats()) {
    if (format->website.empty()) continue;
    if (const auto mention = Pattern(fmt::format("(?i){}", format->website)).find(text)) {
      name = format->name;
      text = text.substr(0, mention->start);
    }
  }
  return name;
}

std::optional<Collection> openDocument(std::string_view text, const Origin& origin) {
  for (const Format* format : allFormats()) {
    std::optional<Collection> shaders = format->open != nullptr ? format->open(text, origin) : std::nullopt;
    if (!shaders) continue;
    shaders->onLoad([](Shader& shader) { shader.traits = findFormat(shader.dialect)->traits; });
    return shaders;
  }
  return std::nullopt;
}

Detection chooseDialect(const ProgramSource& source, const Origin& origin) {
  if (!origin.dialect.empty()) {
    if (const Format* named = findFormat(origin.dialect); named != nullptr && named->read != nullptr)
      return {named};
    throw InputError("bad-dialect", fmt::format("There is no dialect \"{}\". The dialects are {}.",
                                                origin.dialect, fmt::join(dialectNames(), ", ")));
  }
  const Clues clues(source);
  std::optional<std::string> mentioned;
  Detection best;
  for (const Format* format : allFormats()) {
    Guess guess = format->detect != nullptr ? format->detect(clues) : Guess();
    if (guess.confidence == Guess::Certain) return {format, guess};
    if (guess.confidence != Guess::None && !format->website.empty()) {
      if (!mentioned) mentioned = hostNamedIn(clues.text);
      if (format->name == (mentioned->empty() ? source.hostNamed : *mentioned))
        guess = {Guess::Mentioned, "the text mentions that website"};
    }
    if (guess.confidence > best.guess.confidence) best = {format, guess};
  }
  return best;
}

Diagnostics bindDeclaredUniforms(Shader& shader) {
  const bool guesses = findFormat(shader.dialect)->feedsWellKnownUniforms;
  try {
    for (const Pass& pass : shader.passes) {
      const TranslatedPass translated = translate(shader, pass);
      if (guesses) bindWellKnownUniforms(shader, translated.uniforms);
      if (pass.host) bindRemainingUniforms(shader, translated.uniforms);
    }
  } catch (const ShaderError& error) {
    return error.diagnostics();
  }
  return {};
}

ImportResult importProgram(const ProgramSource& source, const Origin& origin) {
  const auto [format, guess] = chooseDialect(source, origin);
  for (ForcedIncludes forced;;) {
    ImportResult result{readWithIncludes(*format, source, origin, forced)};
    Shader& shader = result.shader;
    shader.dialect = format->name;
    shader.traits = format->traits;
    if (!guess.reason.empty()) {
      const std::string message =
          fmt::format("Read as {}, because {}. Use --dialect to choose another.", format->name, guess.reason);
      shader.notes.insert(shader.notes.begin(), {Severity::Note, "dialect", message});
    }
    result.errors = bindDeclaredUniforms(shader);
    if (!forceSkippedInclude(result.errors, forced)) return result;
  }
}

std::string implicitCodeOf(const Shader& shader) {
  const Format& format = *findFormat(shader.dialect);
  return format.implicitCode != nullptr ? format.implicitCode() : preludeOf(shader.passes.front());
}

}  // namespace mainimage
