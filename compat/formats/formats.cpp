#include "compat/formats/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/formats/common/channels.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/common/importers.h"

namespace mainimage {
namespace {

Shader importShaderToy(const ProgramSource& source, const Origin& origin) {
  Shader shader = importSnippet("", origin);
  shader.passes.front().code = source.fragment;
  return shader;
}

struct Dialect {
  std::string_view name;
  Shader (*import)(const ProgramSource&, const Origin&);
};

constexpr auto kDialects = std::to_array<Dialect>({{"shadertoy", importShaderToy},
                                                   {"glsl", importPlainGlsl},
                                                   {"p5", importP5},
                                                   {"wgld", importWgld},
                                                   {"sandbox", importSandbox},
                                                   {"twigl", importTwigl},
                                                   {"unity", importUnity}});

}  // namespace

std::vector<std::string> dialectNames() {
  std::vector<std::string> names(kDialects.size());
  std::ranges::transform(kDialects, names.begin(), &Dialect::name);
  return names;
}

Detection chooseDialect(const ProgramSource& source, const Origin& origin) {
  return origin.dialect.empty() ? detectDialect(source) : Detection{origin.dialect};
}

ImportResult importProgram(const ProgramSource& source, const Origin& origin) {
  const Detection chosen = chooseDialect(source, origin);
  const auto* dialect = std::ranges::find(kDialects, chosen.dialect, &Dialect::name);
  if (dialect == kDialects.end()) {
    throw InputError("bad-dialect", fmt::format("there is no dialect \"{}\"; there are {}", chosen.dialect,
                                                fmt::join(dialectNames(), ", ")));
  }
  ImportResult attempt{dialect->import(source, origin)};
  Shader& shader = attempt.shader;
  shader.dialect = chosen.dialect;
  shader.files.insert(shader.files.end(), source.files.begin(), source.files.end());
  if (!chosen.reason.empty()) {
    shader.notes.insert(shader.notes.begin(), {Severity::Note, "dialect",
                                               fmt::format("read as {}, since {}; --dialect chooses another",
                                                           chosen.dialect, chosen.reason)});
  }
  try {
    for (const Pass& pass : shader.passes) {
      const TranslatedPass translated = translate(shader, pass);
      if (pass.host) bindRemainingUniforms(shader, translated.uniforms);
    }
  } catch (const ShaderError& error) {
    attempt.errors = error.diagnostics();
  }
  return attempt;
}

}  // namespace mainimage
