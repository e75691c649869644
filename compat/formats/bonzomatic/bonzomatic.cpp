// Reads shaders for Bonzomatic, the live-coding tool of Shader Showdowns, and for its livecode fork.
#include <fmt/format.h>

#include <set>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/bonzomatic/prelude.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/os/files.h"
#include "generated/spectrum_shader.h"

namespace mainimage {
namespace {

constexpr int kSpectrumChannel = 0;
constexpr int kPreviousFrameChannel = 3;
constexpr int kSpectrumSide = 33;
constexpr Sampler kPreviousFrameSampler = {Filter::Linear, Wrap::Repeat};
constexpr Sampler kFileSampler = {.filter = Filter::Linear, .wrap = Wrap::Repeat, .isSrgb = true};

/// Unlike a Constant, this gets no control in the player.
UniformBinding fixedValue(double value) {
  return {.semantic = UniformSemantic::Formula, .formulas = {value}};
}

/// Entries keep the declarations of the template, so only what main() reaches counts.
struct Usage {
  std::vector<glsl::Variable> uniforms;
  std::set<std::string> names;
  bool discards = false;
};

Usage findUsage(const Shader& shader) {
  const ParsedStage stage = std::move(parseStages(shader, shader.passes.front()).front());
  const glsl::Program& program = stage.program;
  const std::set<int> reachable = program.reachableFrom({stage.entry});
  Usage usage;
  for (const glsl::Expression& use : program.expressions) {
    if (use.kind != glsl::ExpressionKind::Variable || !reachable.contains(use.function)) continue;
    const glsl::Variable& variable = program.variables[use.symbol];
    if (variable.storage == glsl::Storage::Uniform && !variable.isFromPrelude &&
        usage.names.insert(variable.name).second)
      usage.uniforms.push_back(variable);
  }
  for (const glsl::Statement& statement : program.statements)
    usage.discards |=
        statement.kind == glsl::StatementKind::Discard && reachable.contains(statement.function);
  return usage;
}

/// Finds the file through a config.json beside the shader, or where Bonzomatic and the parties keep it.
std::string fileOfTexture(const std::string& name, const Origin& origin) {
  constexpr std::int64_t kMaxConfigBytes = 1 << 16;
  const auto find = [&](const std::string& path) {
    std::error_code ignored;
    const auto file = confinedPath(origin.folder, path, origin.root);
    return file && std::filesystem::is_regular_file(*file, ignored) ? file : std::nullopt;
  };
  // The file is not strict JSON: Bonzomatic's own example has comments and trailing commas.
  const auto configFile = find("config.json");
  const std::string config = configFile ? peekFileEdge(*configFile, kMaxConfigBytes) : "";
  const auto entry = config.empty()
                         ? std::nullopt
                         : Pattern(fmt::format(R"re("{}"\s*:\s*"([^"\n]+)")re", name)).find(config);
  const StockAsset* stock = findBonzomaticTexture(name);
  const std::string stockPath = stock != nullptr ? fmt::format("textures/{}", stock->file) : "";
  if (entry && (*entry)[1] != stockPath) return std::string((*entry)[1]);
  for (const std::string& path : {stockPath, "textures/" + name + ".png", "textures/" + name + ".jpg"}) {
    if (find(path)) return path;
  }
  return stock != nullptr ? bonzomaticPathOf(*stock) : "";
}

Channel channelOfBuffer(int buffer, Sampler sampler = {Filter::Nearest}) {
  return {.kind = ChannelKind::Buffer, .buffer = buffer, .sampler = sampler};
}

/// Appends a pass whose colour is `expression`, where `drawn` is the texel of the last pass.
void addCopyPass(Shader& shader, PassKind kind, std::string_view expression) {
  const int source = shader.passes.back().buffer;
  const std::string code = fmt::format(
      "void main() {{\n    vec4 drawn = texelFetch(iChannel0, ivec2(gl_FragCoord.xy), 0);\n    gl_FragColor "
      "= {};\n}}",
      expression);
  // Shadertoy gives all readers of a buffer one sampler.
  shader.passes.push_back({kind,
                           kind == PassKind::Buffer ? source + 1 : 0,
                           {{"", code}},
                           {channelOfBuffer(source, kPreviousFrameSampler)},
                           Host()});
}

Pass spectrumPass(bool isFork, bool keepsState) {
  Pass pass{.kind = PassKind::Buffer,
            .code = {{"", std::string(kSpectrumShader)}},
            .host = Host{.prelude = fmt::format("#define IS_FORK {:d}\n#define KEEPS_STATE {:d}\n", isFork,
                                                keepsState),
                         .readsSpectrum = true},
            .target = {.name = "FFT", .usedSide = kSpectrumSide}};
  pass.channels[kSpectrumChannel] = {.kind = ChannelKind::Microphone,
                                     .sampler = {Filter::Linear, Wrap::Repeat}};
  if (keepsState) pass.channels[kPreviousFrameChannel] = channelOfBuffer(0);
  return pass;
}

void bindInputs(Shader& shader, const Usage& usage, const Origin& origin) {
  for (const glsl::Variable& uniform : usage.uniforms) {
    if (shader.uniforms.contains(uniform.name) || uniform.initializer != glsl::kNone) continue;
    if (uniform.type == glsl::Type{glsl::BaseType::Float}) {
      shader.uniforms[uniform.name] = {.constant = {0}, .hint = {.highest = 1}};
      shader.notes.push_back(
          {Severity::Note, "midi-control",
           fmt::format("{} is a MIDI control, which is 0 until it is moved. Use its slider, or --set.",
                       uniform.name)});
    } else if (uniform.type == glsl::Type{glsl::BaseType::Sampler2D}) {
      const std::optional<int> index = claimChannel(shader, uniform.name);
      const std::string file = fileOfTexture(uniform.name, origin);
      if (index && !file.empty())
        shader.passes.front().channels[*index] = {
            .kind = ChannelKind::Texture, .media = {file}, .sampler = kFileSampler};
    }
  }
  for (int i = 0; i < 3; ++i) {
    if (usage.names.contains("computeTex"))
      shader.uniforms[fmt::format("computeTex[{}].index", i)] = fixedValue(i);
    if (usage.names.contains("computeTexBack"))
      shader.uniforms[fmt::format("computeTexBack[{}].index", i)] = fixedValue(3 + i);
  }
}

/// The passes are the FFT, the author's code, the background under what it discards, and the Image pass.
/// Those that the code does not need are left out.
void connectPasses(Shader& shader, const Usage& usage, const Origin& origin, bool isFork) {
  const auto uses = [&](const char* name) { return usage.names.contains(name); };
  const bool usesHistory = uses("texFFTSmoothed") || uses("texFFTIntegrated");
  const bool usesSpectrum = uses("texFFT") || usesHistory;
  Pass& drawing = shader.passes.front();
  const int drawnBuffer = usesSpectrum ? 1 : 0;
  if (usesSpectrum) drawing.channels[kSpectrumChannel] = channelOfBuffer(0);
  if (uses("texPreviousFrame")) {
    shader.uniforms["texPreviousFrame"] = {UniformSemantic::ChannelSampler, kPreviousFrameChannel};
    drawing.channels[kPreviousFrameChannel] =
        channelOfBuffer(drawnBuffer + (usage.discards ? 1 : 0), kPreviousFrameSampler);
  }
  bindInputs(shader, usage, origin);
  if (uses("texPreviousFrame") || uses("computeTex") || uses("computeTexBack") || usage.discards) {
    drawing.kind = PassKind::Buffer;
    drawing.buffer = drawnBuffer;
    drawing.host->isEightBit = true;
    drawing.host->isOpaque = !isFork || usage.discards;  // The original copies the frame without its alpha.
    drawing.target.isPersistent = !usage.discards;
    if (usage.discards)
      addCopyPass(shader, PassKind::Buffer, "drawn.a > 0. ? drawn : vec4(20, 46, 46, 255) / 255.");
    addCopyPass(shader, PassKind::Image, "drawn");
  }
  if (!usesSpectrum) return;
  shader.passes.insert(shader.passes.begin(), spectrumPass(isFork, isFork || usesHistory));
  shader.notes.push_back(
      {Severity::Note, "needs-audio",
       "This shader reacts to sound, and its FFT textures are 0 in silence. Choose the sound with --audio."});
}

Shader readBonzomatic(const ProgramSource& source, const Origin& origin) {
  const std::string code = withoutComments(textOf(source.fragment));
  Shader shader = hostedShader({.fragment = source.fragment}, origin,
                               {.uniforms = {{"fGlobalTime", {UniformSemantic::Seconds}},
                                             {"v2Resolution", {UniformSemantic::Resolution}},
                                             {"fFrameTime", {UniformSemantic::SecondsSinceLastFrame}},
                                             {"texFFT.component", fixedValue(0)},
                                             {"texFFTSmoothed.component", fixedValue(1)},
                                             {"texFFTIntegrated.component", fixedValue(2)}},
                                .prelude = bonzomatic::preludeFor(code),
                                .imageSampler = kFileSampler});
  try {
    connectPasses(shader, findUsage(shader), origin, countWord(code, "computeTex") > 0);
  } catch (const ShaderError&) {  // Translating the shader reports it.
  }
  return shader;
}

Guess detectBonzomatic(const Clues& clues) {
  if (!clues.hasMain || countWord(clues.code, "fGlobalTime") + countWord(clues.code, "v2Resolution") == 0)
    return {};
  static const Pattern declaration(R"(\buniform\s+(float\s+fGlobalTime|vec2\s+v2Resolution)\b)");
  return declaration.isIn(clues.code) ? Guess{Guess::Certain, "it declares Bonzomatic's uniforms"} : Guess();
}

}  // namespace

extern const Format kBonzomaticFormat = {
    .name = "bonzomatic",
    .traits = {.glsl = HostTraits::Glsl::EsOrDesktop, .hasWebGlGuarantees = false},
    .detect = detectBonzomatic,
    .read = readBonzomatic};

}  // namespace mainimage
