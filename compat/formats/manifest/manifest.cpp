#include "compat/formats/manifest/manifest.h"

#include <bitset>
#include <set>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/p5_library/library.h"
#include "compat/media/media_library.h"
#include "compat/os/files.h"

namespace mainimage {
namespace manifest {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxManifestBytes = 1 << 20;
constexpr auto kPassWords =
    std::to_array<std::string_view>({"image", "buffer", "cubemap", "sound"});  // In the order of PassKind.
constexpr std::size_t kMaxListedPasses = kMaxBuffers + 3;

class ManifestReader {
 public:
  ManifestReader(const Json& json, const Origin& origin, const CodeReader& read)
      : origin_(origin),
        read_(read),
        top_(json, origin.name,
             {"format", "version", "title", "author", "id", "licence", "description", "sketch", "uniforms",
              "passes"}),
        passes_(top_.get("passes", Json::array())) {}

  Shader read() && {
    shader_ = hostedShader({}, origin_, {.uniforms = conventionalUniforms()});
    shader_.dialect = top_.has("sketch") ? "p5" : "manifest";
    shader_.info = {top_.text("id"), top_.get("title", origin_.folder.filename().string()),
                    top_.text("author"), top_.text("description")};
    shader_.passes.clear();
    shader_.uniforms["iFace"] = {UniformSemantic::CubeFace};
    shader_.uniforms[kWindowSizeUniform] = windowSizeUniform();
    if (passes_.empty() || passes_.size() > kMaxListedPasses)
      top_.fail(fmt::format("\"passes\" must list from 1 to {} passes.", kMaxListedPasses));
    for (std::size_t index = 0; index < passes_.size(); ++index) readPass(index);
    checkOrder();
    nameTargets();
    for (std::size_t index = 0; index < passes_.size(); ++index) readChannels(index);
    if (top_.has("sketch")) readSketch(top_.text("sketch"));
    readUniforms(top_.get("uniforms", Json::object()));
    bindUnlistedUniforms();
    return std::move(shader_);
  }

 private:
  [[nodiscard]] JsonFields fieldsOf(std::size_t pass) const {
    return {
        passes_[pass],
        fmt::format("{}, pass {}", origin_.name, pass + 1),
        {"name", "type", "file", "vertex", "title", "width", "height", "format", "persistent", "channels"}};
  }

  void readPass(std::size_t index) {
    const JsonFields fields = fieldsOf(index);
    const auto codeOf = [&](const std::string& name) { return Code{{name, read_(name, false)}}; };
    ProgramSource source{.fragment = codeOf(fields.requiredText("file"))};
    if (fields.has("vertex")) source.vertex = codeOf(fields.text("vertex"));
    Pass& pass = shader_.passes.emplace_back(hostedShader(source, origin_, {}).passes.front());
    const bool isLastVisual =
        std::all_of(passes_.begin() + static_cast<int>(index) + 1, passes_.end(),
                    [](const Json& later) { return later.contains("type") && later["type"] == "sound"; });
    pass.kind = static_cast<PassKind>(fields.choice("type", kPassWords, isLastVisual ? 0 : 1));
    const BufferSettings target = bufferFromJson(fields);
    if (pass.kind == PassKind::Buffer) {
      pass.target = target;
    } else if (target.isSized() || !target.isPersistent) {
      fields.fail(R"(Only a buffer may have a "width" or a "height", or not be "persistent".)");
    } else {
      pass.host->isEightBit = target.format == PixelFormat::Rgba8;
    }
    pass.channels = {};
  }

  void checkOrder() const {
    std::string letters;
    for (const Pass& pass : shader_.passes) {
      if (pass.kind != PassKind::Sound) letters += wordFor(pass.kind).front();
    }
    if (!Pattern(fmt::format(R"(\Ab{{0,{}}}c?i\z)", kMaxBuffers)).isIn(letters) ||
        shader_.passes.size() > letters.size() + 1)
      top_.fail(fmt::format(
          "The passes must be up to {} buffers, at most one cubemap, and then the image. One more may be "
          "sound.",
          kMaxBuffers));
  }

  /// A buffer named "Buffer A" to "Buffer Z" keeps that letter, and the others take the free letters in
  /// order.
  void nameTargets() {
    std::set<std::string> names;
    std::bitset<kMaxBuffers> isTaken;
    std::vector<std::size_t> unlettered;
    for (std::size_t index = 0; index < passes_.size(); ++index) {
      const std::string name = fieldsOf(index).text("name");
      if (!name.empty() && !names.insert(name).second)
        fieldsOf(index).fail("An earlier pass has the same name.");
      Pass& pass = shader_.passes[index];
      if (pass.kind == PassKind::Cubemap) targets_[name] = {ChannelKind::CubeBuffer};
      if (pass.kind != PassKind::Buffer) continue;
      const auto builtIn = targets_.find(name);
      if (builtIn == targets_.end() || builtIn->second.kind != ChannelKind::Buffer) {
        unlettered.push_back(index);
        if (pass.target.name.empty()) pass.target.name = name;
      } else {
        isTaken.set(pass.buffer = builtIn->second.buffer);
      }
    }
    int buffer = 0;
    for (const std::size_t index : unlettered) {
      while (isTaken[buffer]) ++buffer;
      targets_[fieldsOf(index).text("name")] = {ChannelKind::Buffer, buffer};
      shader_.passes[index].buffer = buffer++;
    }
  }

  void readChannels(std::size_t pass) {
    const Json channels = fieldsOf(pass).get("channels", Json::object());
    for (const auto& [name, value] : channels.items()) {
      const std::string where = fmt::format("{}, pass {}, sampler {}", origin_.name, pass + 1, name);
      shader_.passes[pass].channels[channelFor(name)] = channelFromJson(value, where, targets_);
    }
  }

  /// A sampler has the same channel in every pass, so it takes one that is free in all passes that use it.
  int channelFor(const std::string& sampler) {
    const auto boundChannel = [&](const std::string& name) {
      const auto found = shader_.uniforms.find(name);
      const bool isBound =
          found != shader_.uniforms.end() && found->second.semantic == UniformSemantic::ChannelSampler;
      return isBound ? std::optional(found->second.channel) : std::nullopt;
    };
    if (const std::optional<int> known = boundChannel(sampler)) return *known;
    std::bitset<kMaxChannels> isTaken;
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      const Json channels = fieldsOf(pass).get("channels", Json::object());
      if (!channels.contains(sampler)) continue;
      for (const auto& item : channels.items()) {
        if (const std::optional<int> other = boundChannel(item.key())) isTaken.set(*other);
      }
    }
    if (isTaken.all())
      top_.fail(fmt::format("There are only {} channels, and none is left for {}.", kMaxChannels, sampler));
    int channel = 0;
    while (isTaken[channel]) ++channel;
    // A port's iChannel4 and later keep their numbers, which also index iChannelResolution.
    for (int own = kChannelCount; own < kMaxChannels; ++own) {
      if (!isTaken[own] && sampler == fmt::format("iChannel{}", own)) channel = own;
    }
    shader_.uniforms[sampler] = {UniformSemantic::ChannelSampler, channel};
    return channel;
  }

  void readUniforms(const Json& uniforms) {
    UniformTable known = shadertoyUniforms();
    known[kPointerUniform] = pointerUniform();
    std::vector<std::string> expressions;
    for (const Json& value : uniforms) {
      if (value.is_string() && !known.contains(value.get<std::string>())) expressions.push_back(value);
    }
    for (auto& [text, binding] : p5::bindingsOfPlainExpressions(expressions))
      known[text] = std::move(binding);
    for (const auto& [name, value] : uniforms.items())
      shader_.uniforms[name] = bindingFor(name, value, known);
  }

  /// `known` has the bindings of some strings.
  [[nodiscard]] UniformBinding bindingFor(const std::string& name, const Json& value,
                                          const UniformTable& known) const {
    const Json list = value.is_array() ? value : Json::array({value});
    if (std::all_of(list.begin(), list.end(), [](const Json& each) { return each.is_number(); }))
      return {.constant = list.get<UniformValue>()};
    if (!value.is_string())
      top_.fail(fmt::format("The uniform {} must be a number, a list of numbers or a string.", name));
    const std::string text = value;
    if (const auto found = known.find(text); found != known.end()) return found->second;
    const std::optional<UniformBinding> formula = p5::bindingOfExpression(text);
    if (!formula) {
      top_.fail(fmt::format(
          "\"{}\", the value of {}, is neither a Shadertoy uniform nor a formula that can be evaluated.",
          text, name));
    }
    return *formula;
  }

  void readSketch(const std::string& name) {
    const auto readCode = [&](const std::string& file) { return Code{{file, read_(file, false)}}; };
    for (auto& [uniform, binding] : p5::uniformsSetBy({name, read_(name, true)}, readCode))
      shader_.uniforms[uniform] = std::move(binding);
  }

  void bindUnlistedUniforms() {
    for (const Pass& pass : shader_.passes) {
      try {
        const std::vector<DeclaredUniform> declared = translate(shader_, pass).uniforms;
        for (const DeclaredUniform& uniform : declared) {
          if (!uniform.type.starts_with("sampler") || shader_.uniforms.contains(uniform.name)) continue;
          // As in OpenGL, a sampler that nobody sets reads channel 0.
          shader_.uniforms[uniform.name] = {UniformSemantic::ChannelSampler};
          shader_.passes.front().host->defaultedSamplers.push_back(uniform.name);
          if (!uniform.isUsed || pass.channels[0].kind == ChannelKind::Unbound) continue;
          shader_.notes.push_back({Severity::Warning, "unbound-channel",
                                   fmt::format("The manifest does not list the sampler {}, so it reads "
                                               "channel 0. Add it to the \"channels\" of its pass.",
                                               uniform.name),
                                   nameOf(pass)});
        }
        bindRemainingUniforms(shader_, declared);
      } catch (const ShaderError&) {  // Compiling reports it.
      }
    }
  }

  const Origin& origin_;
  const CodeReader& read_;
  JsonFields top_;
  Json passes_;
  PassChannels targets_ = shadertoyPassChannels();
  Shader shader_;
};

/// Whether the text looks like JSON whose "format" key marks it as a manifest. It may still be malformed.
bool isManifest(std::string_view text) {
  // The plain search comes first, so that other JSON never needs the patterns compiled.
  if (text.size() > kMaxManifestBytes || text.find(kFormat) == std::string_view::npos) return false;
  static const Pattern format(fmt::format(R"("format"\s*:\s*"{}")", kFormat));
  static const Pattern start(R"(\A(\s|//.*)*\{)");
  return start.isIn(text) && format.isIn(text);
}

std::optional<Collection> openManifest(std::string_view json, const Origin& origin) {
  if (!isManifest(json)) return std::nullopt;
  std::vector<fs::path> files;
  Shader shader = read(json, origin, [&](const std::string& name, bool isSketch) {
    const std::optional<fs::path> file = confinedPath(origin.folder, name, origin.root);
    if (std::error_code ignored; !file || !fs::is_regular_file(*file, ignored))
      throw InputError(
          "missing-file",
          fmt::format("There is no file {} in the folder of {}, or it is hidden.", name, origin.name));
    files.push_back(*file);
    return isSketch ? decodeText(readFile(*file)) : readShaderCode(*file, name);
  });
  shader.files = std::move(files);
  return collectionOf(std::move(shader));
}

/// Returns an empty string if the folder has no manifest.
std::string manifestTextIn(const fs::path& folder) {
  std::error_code error;
  const fs::path file = folder / kFileName;
  if (!fs::is_regular_file(file, error) || fs::file_size(file, error) > kMaxManifestBytes) return "";
  std::string text = decodeText(peekFile(file));
  return isManifest(text) ? text : "";
}

}  // namespace

std::string_view wordFor(PassKind kind) {
  return kPassWords.at(static_cast<std::size_t>(kind));
}

Shader read(std::string_view json, const Origin& origin, const CodeReader& readCode) {
  const Json parsed = parseJson(json);
  if (parsed.is_object() && parsed.value("version", Json()) != kVersion) {
    throw InputError("unknown-format",
                     fmt::format("{} needs \"version\": {}. For a later version, update mainimage.",
                                 origin.name, kVersion));
  }
  return ManifestReader(parsed, origin, readCode).read();
}

std::optional<fs::path> findIn(const fs::path& folder) {
  return manifestTextIn(folder).empty() ? std::nullopt : std::optional(folder / kFileName);
}

std::optional<fs::path> findOwnerOf(const fs::path& file) {
  const Json json = Json::parse(manifestTextIn(file.parent_path()), nullptr, false, true);
  if (!json.contains("passes") || !json["passes"].is_array()) return std::nullopt;
  const std::string name = file.filename().string();
  bool isOwned = false;
  for (const Json& pass : json["passes"]) {
    if (pass.is_object() && pass.value("type", Json()) != "sound")
      isOwned = pass.value("file", Json()) == name;
  }
  isOwned |= json.contains("sketch") && (json["sketch"] == name || name == "index.html");
  return isOwned && name != kFileName ? std::optional(file.parent_path() / kFileName) : std::nullopt;
}

}  // namespace manifest

extern const Format kManifestFormat = {.name = "manifest",
                                       .traits = {.glsl = HostTraits::Glsl::EsOrDesktop,
                                                  .hasWebGlGuarantees = false,
                                                  .showsAlpha = true,
                                                  .listsChannels = true},
                                       .open = manifest::openManifest};

}  // namespace mainimage
