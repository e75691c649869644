#include "compat/formats/isf/isf.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/isf/prelude.h"
#include "compat/formats/isf/test_card.h"
#include "compat/media/media_library.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace isf {
namespace {

constexpr int kAudioSamples = 512;
constexpr std::size_t kMaxVaryings = 64;

// This makes ISF's audio image from one row of Shadertoy's. Each column is the mean of the texels it covers.
constexpr const char* kAudioPass = R"(uniform sampler2D isf_audio;
void main() {{
  int first = int(gl_FragCoord.x) * {0} / {1}, end = (int(gl_FragCoord.x) + 1) * {0} / {1};
  float sum = 0.;
  for (int x = first; x < end; x++) sum += texture(isf_audio, vec2((float(x) + .5) / {0}., {2})).x;
  gl_FragColor = vec4(vec3(sum / float(end - first)), 1);
}})";

constexpr const char* kShowTarget = R"(uniform sampler2D isf_shown;
void main() { gl_FragColor = texture(isf_shown, isf_FragNormCoord); })";

class IsfReader {
 public:
  IsfReader(const ProgramSource& source, const Origin& origin) : header_(readHeader(source.fragment)) {
    const std::string code = withoutComments(textOf(source.fragment) + textOf(source.vertex));
    shader_ = hostedShader(source, origin, conventionsFor(header_, code));
    header_.info.title = origin.name;
    shader_.info = header_.info;
    drawing_ = std::move(shader_.passes.front());
    shader_.passes.clear();
    const CodePiece declarations{"", declarationsFor(header_)};
    drawing_.code.insert(drawing_.code.begin(), declarations);
    if (Code& vertex = drawing_.host->vertex; !vertex.empty()) vertex.insert(vertex.begin(), declarations);
    if (source.vertex.empty()) rejectVaryings(source.fragment, origin);
  }

  Shader read() && {
    bindImageInputs();
    bindAudioInputs();
    for (const ImportedImage& image : header_.imported) {
      Channel& channel = claim(image.name);
      channel.kind = image.kind;
      channel.media = {image.path};
      channel.sampler.flip = image.kind == ChannelKind::Texture;
    }
    addPasses();
    return std::move(shader_);
  }

 private:
  /// Gives the sampler the next channel. What the user can choose comes first, within reach of --channelN.
  Channel& claim(const std::string& sampler) {
    if (channels_ == kMaxChannels)
      throw InputError("too-many-channels",
                       fmt::format("An ISF file may have at most {} images.", kMaxChannels));
    shader_.uniforms[sampler] = {UniformSemantic::ChannelSampler, channels_};
    return drawing_.channels[channels_++];
  }

  void bindImageInputs() {
    std::vector<Input> inputs = header_.inputs;
    std::stable_partition(inputs.begin(), inputs.end(),
                          [](const Input& input) { return isLayerImage(input.name); });
    for (const Input& input : inputs) {
      const bool isCube = input.type == InputType::Cube;
      if (input.type != InputType::Image && !isCube) continue;
      noteChannel(input.name, isCube ? "shows a test card until you give it a cubemap"
                                     : "shows a test card until you give it an image, a video or the webcam");
      const int variant = channels_;
      Channel& channel = claim(input.name);
      channel.kind = isCube ? ChannelKind::CubemapFile : ChannelKind::Texture;
      channel.media = {fmt::format("{}{}.tga", kTestCardPrefix, input.name)};
      channel.sampler.flip = !isCube;
      const auto card = std::make_shared<const EmbeddedFile>(testCard(variant, isCube));
      for (int face = 0; face < fileCountOf(channel.kind); ++face)
        shader_.embedded[cubemapFace(channel.media.path, face).string()] = card;
    }
  }

  /// All audio inputs listen to one channel. A small buffer gives each of them ISF's layout.
  void bindAudioInputs() {
    const auto isAudio = [](const Input& input) { return input.type >= InputType::Audio; };
    const auto first = std::ranges::find_if(header_.inputs, isAudio);
    if (first == header_.inputs.end()) return;
    noteChannel(first->name, "is silent until you give it an audio file, mic or system");
    claim("isf_audio") = {.kind = ChannelKind::Microphone};
    for (const Input& input : header_.inputs) {
      if (!isAudio(input)) continue;
      const double wanted = input.hint.highest;
      const int width = wanted >= 1 && wanted < kAudioSamples ? static_cast<int>(wanted) : kAudioSamples;
      const char* row = input.type == InputType::AudioFft ? ".25" : ".75";
      Pass pass = generatedPass(fmt::format(kAudioPass, kAudioSamples, width, row));
      claim(input.name) = addBuffer(std::move(pass), {input.name, std::to_string(width), "1"});
    }
  }

  /// Passes that share a target each get a buffer. A pass reads the one that was drawn last, which at the
  /// start of a frame is that of the target's last pass.
  void addPasses() {
    std::map<std::string, int> channelOf;
    for (const BufferSettings& target : header_.targets) {
      channelOf[target.name] = channels_;
      claim(target.name);
    }
    int buffer = static_cast<int>(shader_.passes.size());
    for (const std::string& target : header_.passes) {
      if (!target.empty()) drawing_.channels[channelOf.at(target)] = {ChannelKind::Buffer, buffer++};
    }
    for (std::size_t index = 0; index < header_.passes.size(); ++index) {
      const auto target = std::ranges::find(header_.targets, header_.passes[index], &BufferSettings::name);
      const bool hasTarget = target != header_.targets.end();
      // The last pass covers an earlier one without a target.
      if (!hasTarget && index + 1 < header_.passes.size()) continue;
      Pass pass = drawing_;
      // As a constant, this lets the driver drop the other passes' code and samplers.
      pass.host->prelude += fmt::format("int PASSINDEX = {};\n", index);
      if (!hasTarget) return shader_.passes.push_back(std::move(pass));
      drawing_.channels[channelOf.at(target->name)] = addBuffer(std::move(pass), *target);
    }
    shader_.uniforms["isf_shown"] = {UniformSemantic::ChannelSampler, channelOf.at(header_.passes.back())};
    shader_.passes.push_back(generatedPass(kShowTarget));
  }

  [[nodiscard]] Pass generatedPass(std::string code) const {
    return {.code = {{"", std::move(code)}},
            .channels = drawing_.channels,
            .host = Host{conventionsFor({}, "").prelude}};
  }

  /// Returns a channel that reads the new buffer.
  Channel addBuffer(Pass pass, const BufferSettings& target) {
    pass.kind = PassKind::Buffer;
    pass.buffer = static_cast<int>(shader_.passes.size());
    pass.target = target;
    if (pass.buffer == kMaxBuffers) {
      throw InputError("too-many-buffers",
                       fmt::format("An ISF file may have at most {} passes with a target.", kMaxBuffers));
    }
    return {ChannelKind::Buffer, shader_.passes.emplace_back(std::move(pass)).buffer};
  }

  void noteChannel(const std::string& input, std::string_view state) {
    const std::string how = channels_ < kChannelCount ? fmt::format("with --channel{}", channels_)
                                                      : "by dropping it on the player's inspector";
    shader_.notes.push_back(
        {Severity::Note, "isf-input", fmt::format("The input {} {} {}.", input, state, how)});
  }

  /// Without its vertex shader, a varying that the code uses would have a wrong value.
  void rejectVaryings(const Code& code, const Origin& origin) {
    static const Pattern varying(R"(^[ \t]*(?:varying|in)\s[^;(),]*?(\w+)\s*(?:\[\w*\])?\s*;)");
    const std::string text = withoutComments(textOf(code));
    std::vector<Match> declarations = varying.findAll(text);
    declarations.resize(std::min(declarations.size(), kMaxVaryings));
    const auto match = std::ranges::find_if(declarations, [&](const Match& each) {
      const auto isSame = [&](const Match& other) { return other[1] == each[1]; };
      return !each[1].starts_with("isf_") &&
             countWord(text, each[1]) > std::ranges::count_if(declarations, isSame);
    });
    if (match == declarations.end()) return;
    shader_.faults = {{.id = "missing-file",
                       .message = fmt::format(
                           "{} comes from a vertex shader, but there is no {} beside this file.", (*match)[1],
                           std::filesystem::path(origin.name).replace_extension(".vs").string()),
                       .location = locateOffset(code, match->start)}};
  }

  Header header_;
  Shader shader_;
  Pass drawing_;  // Every pass that runs the author's code starts as a copy of this.
  int channels_ = 0;
};

Shader read(const ProgramSource& source, const Origin& origin) try {
  return IsfReader(source, origin).read();
} catch (const InputError& error) {
  Shader shader = hostedShader(source, origin, {});
  shader.faults = error.diagnostics();
  return shader;
}

Guess detect(const Clues& clues) {
  if (!clues.hasMain) return {};
  const bool usesIsfNames =
      std::ranges::any_of(std::array{"RENDERSIZE", "isf_FragNormCoord", "vv_FragNormCoord"},
                          [&](const char* name) { return countWord(clues.code, name) > 0; });
  const std::optional<std::string_view> header = findHeader(clues.text);
  if (!header)
    return usesIsfNames && clues.declaresNothing() ? Guess{Guess::VeryLikely, "it uses ISF's names"}
                                                   : Guess();
  static const Pattern ownKey(R"re((?i)"(ISFVSN|INPUTS)")re");
  static const Pattern json(R"(\A\{\s*["}])");
  // VEDA has a JSON header too, but its shaders declare their uniforms.
  const bool isIsf =
      usesIsfNames || ownKey.isIn(*header) || (json.isIn(*header) && countWord(clues.code, "uniform") == 0);
  return {isIsf ? Guess::Certain : Guess::None};
}

}  // namespace
}  // namespace isf

extern const Format kIsfFormat = {.name = "isf",
                                  .traits = {.glsl = HostTraits::Glsl::EsOrDesktop,
                                             .hasWebGlGuarantees = false,
                                             .showsAlpha = true,
                                             .declaresUniforms = true},
                                  .detect = isf::detect,
                                  .read = isf::read,
                                  .writer = {.write = isf::write,
                                             .summary = "One ISF file for VJ software, and its images",
                                             .imageEncoding = ImageEncoding::Baked}};

}  // namespace mainimage
