#include "runtime/inspect/unfed_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/emit/parse_pass.h"
#include "runtime/media/file_texture.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxUnfedInputs = 100;

/// Maps each uniform to the line of its first use in reachable code.
std::map<std::string, glsl::SourceLine> findFirstUses(const Shader& shader, const Pass& pass) {
  std::map<std::string, glsl::SourceLine> uses;
  for (const ParsedStage& stage : parseStages(shader, pass)) {
    const glsl::Program& program = stage.program;
    const std::set<int> reachable = program.reachableFrom({stage.entry});
    for (const glsl::Expression& use : program.expressions) {
      if (use.kind == glsl::ExpressionKind::Variable &&
          program.variables[use.symbol].storage == glsl::Storage::Uniform && reachable.contains(use.function))
        uses.try_emplace(program.keyText(use), program.tokens[use.keyToken].place);
    }
  }
  return uses;
}

/// Returns "" if the channel has content.
std::string whyEmpty(const CompiledShader& compiled, std::size_t pass, int index, const FrameInput* input) {
  const Channel& channel = compiled.shader.passes[pass].channels[index];
  if (channel.kind == ChannelKind::Unbound)
    return fmt::format(
        "nothing is bound to it. Give it a file with --channel{0}, or with a line #iChannel{0} \"FILE\".",
        index);
  if (const std::optional<int> target = targetOf(channel)) {
    if (std::ranges::any_of(compiled.shader.passes,
                            [&](const Pass& each) { return targetOf(each) == target; }))
      return "";
    const Pass absent{*target == kCubeTarget ? PassKind::Cubemap : PassKind::Buffer, channel.buffer};
    return fmt::format("it shows {}, and the shader has no such pass. Add that pass.", nameOf(absent));
  }
  if (input == nullptr) return "";
  const bool isMissing = isStaticMedia(channel.kind)
                             ? !compiled.passes[pass].files[index]
                             : isLive(channel.kind) && findLive(input->live, channel) == nullptr;
  return isMissing ? "its file is missing. Name the folder that has it with --media." : "";
}

/// Returns a diagnostic without a message if the uniform has a value or a bound channel.
Diagnostic checkInput(const CompiledShader& compiled, std::size_t pass, const BoundUniform& uniform,
                      const UniformValues& chosen, const FrameInput* input) {
  if (uniform.binding.semantic == UniformSemantic::ChannelSampler) {
    const std::string reason = whyEmpty(compiled, pass, uniform.binding.channel, input);
    if (!reason.empty())
      return {Severity::Warning, "unbound-channel",
              fmt::format("{} reads as black, because {}", uniform.name, reason)};
    if (compiled.shader.uniforms.contains(uniform.name)) return {};
    return {Severity::Warning, "unbound-channel",
            fmt::format("The sampler {} has no channel of its own, so it reads iChannel0, as in WebGL. Use "
                        "one of iChannel0 to iChannel3 in its place.",
                        uniform.name)};
  }
  const bool isSoundPass = compiled.shader.passes[pass].kind == PassKind::Sound;
  if (isSoundPass && (uniform.name == "iSampleOffset" || uniform.name == "iTimeOffset"))
    return {};  // SoundPass sets them.
  const std::vector<DeclaredUniform>& declared = compiled.passes[pass].translated.uniforms;
  auto found = std::ranges::find(declared, uniform.name, &DeclaredUniform::name);
  if (found == declared.end())
    found = std::ranges::find(declared, uniform.name.substr(0, uniform.name.find_first_of(".[")),
                              &DeclaredUniform::name);
  if (found == declared.end() || !isUnset(compiled.shader, *found, chosen)) return {};
  return {Severity::Warning, "unset-uniform",
          fmt::format("Nothing sets uniform {} {}, so it is 0. Give it a value with --set or --uniforms.",
                      found->type, found->name)};
}

}  // namespace

Diagnostics findUnfedInputs(const CompiledShader& compiled, const UniformValues& chosen,
                            const FrameInput* input) {
  Diagnostics warnings;
  std::set<std::tuple<std::string, std::string, int>> reported;
  for (std::size_t index = 0; index < compiled.passes.size(); ++index) {
    const Pass& pass = compiled.shader.passes[index];
    if (pass.kind != PassKind::Sound && std::ranges::count(compiled.plan.steps, index, &Step::pass) == 0)
      continue;
    std::optional<std::map<std::string, glsl::SourceLine>> firstUses;  // Most passes need no parsing.
    for (const BoundUniform& uniform : compiled.passes[index].uniforms) {
      Diagnostic warning = checkInput(compiled, index, uniform, chosen, input);
      if (warning.message.empty() || warnings.size() == kMaxUnfedInputs) continue;
      if (!firstUses) firstUses = findFirstUses(compiled.shader, pass);
      warning.pass = nameOf(pass);
      warning.location = locate(compiled.shader, pass,
                                (*firstUses)[uniform.name.substr(0, uniform.name.find_first_of(".["))]);
      // Passes share lines through Common, and where a dialect repeats the code.
      if (reported.emplace(warning.message, warning.location.file, warning.location.line).second)
        warnings.push_back(warning);
    }
  }
  return warnings;
}

}  // namespace mainimage
