#include "compat/formats/folder/folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <tuple>
#include <utility>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/folder/channel_directives.h"
#include "compat/formats/folder/folder_files.h"
#include "compat/formats/folder/pass_file.h"

namespace mainimage {
namespace folder {
namespace {

/// This holds a pass until its preamble is added and the Common code is moved out of it.
struct PendingPass {
  Pass pass;
  PassFile file;
  Code preamble;  // The definitions that VS Code's extension puts before the code.
  std::vector<std::string> preambleNames;

  void provide(const Definition& definition, const Location& cause) {
    if (!mentions(file.code, definition.name)) return;
    preamble.push_back({cause.file, definition.line, cause.line});
    preambleNames.push_back(definition.name);
  }

  [[nodiscard]] Code common() const {
    return {file.code.begin() + file.commonStart, file.code.begin() + file.commonEnd};
  }

  /// Returns a channel that is neither bound nor mentioned in the code. It prefers the last of Shadertoy's.
  [[nodiscard]] int spareChannel(const Directive& cause) const {
    for (int rank = 0; rank < kMaxChannels; ++rank) {
      const int i = rank < kChannelCount ? kChannelCount - 1 - rank : rank;
      if (pass.channels[i].kind == ChannelKind::Unbound && !mentions(file.code, fmt::format("iChannel{}", i)))
        return i;
    }
    cause.fail(fmt::format("A pass has only {} channels, and none is left for this.", kMaxChannels),
               "too-many-channels");
  }
};

class ShaderReader {
 public:
  ShaderReader(PartsByFile known, const Origin& origin, ForcedIncludes forced)
      : files_(std::move(known), origin),
        forced_(std::move(forced)),
        shader_{.info = {.title = origin.name}, .folder = origin.folder} {}

  Shader read() && {
    try {
      readPasses();
    } catch (const InputError& error) {
      // The error is stored, so that the player still learns which files to watch for the fix.
      shader_.faults = error.diagnostics();
      shader_.passes = {Pass{}};
    }
    shader_.files = files_.read();
    return std::move(shader_);
  }

 private:
  void readPasses() {
    PendingPass image{.file = readPassFile(files_.partsOfImage(), files_, forced_)};
    notes_ = readNotes(image.file.notes, shader_.info, shader_.notes);
    readListedPasses();
    complete(image, files_.image());
    if (const auto feedback = buffers_.find(files_.image()); feedback != buffers_.end()) {
      // Shadertoy's Image pass cannot read its previous frame. So a buffer runs the code, and Image shows it.
      image.pass.kind = PassKind::Buffer;
      image.pass.buffer = feedback->second;
      shader_.passes.push_back(passThatShows(image.pass));
    }
    pendingPasses_.push_back(std::move(image));
    assemble();
  }

  void readListedPasses() {
    std::vector<std::string> names;
    for (const ListedPass& listed : notes_.passes) {
      const std::string& name = names.emplace_back(files_.resolve(listed.note, listed.path));
      if (listed.pass.kind != PassKind::Buffer) continue;
      if (name == files_.image() || !buffers_.emplace(name, listed.pass.buffer).second)
        listed.note.fail(fmt::format("{} is already another pass.", name));
      usedBuffers_.set(listed.pass.buffer);
    }
    for (std::size_t i = 0; i < names.size(); ++i)
      addPass(notes_.passes[i].pass, names[i], notes_.passes[i].note);
  }

  void addPass(const Pass& pass, const std::string& name, const Directive& cause) {
    PendingPass pending{pass, readPassFile(files_.partsOf(name, cause), files_, forced_)};
    complete(pending, name);
    pendingPasses_.push_back(std::move(pending));  // It runs after the buffers that it reads, as in VS Code.
  }

  void complete(PendingPass& pending, const std::string& name) {
    append(shader_.notes, pending.file.warnings);
    if (const auto& buffer = pending.file.buffer) {
      if (pending.pass.kind != PassKind::Buffer)
        buffer->second.fail("This note belongs in the file of a buffer.");
      pending.pass.target = buffer->first;
      shader_.uniforms[kWindowSizeUniform] = windowSizeUniform();
    }
    // Channels are read in the order of their lines, which decides the order of the buffers.
    std::multimap<int, int> numbers;
    for (const auto& [number, request] : pending.file.channels) {
      if (request.origin) numbers.emplace(request.origin->location().line, number);
    }
    std::vector<std::tuple<int, Channel, Directive>> extraChannels;
    for (const auto& [line, number] : numbers) {
      ChannelRequest& request = pending.file.channels.at(number);
      if (request.source == "file://self") request.source = "self";
      if (request.source == "self" && pending.pass.kind == PassKind::Cubemap)
        request.source = nameOf(pending.pass);
      const Channel channel = channelFor(request, name);
      // A later channel moves to one of Shadertoy's if all fit there, so that the shader can be uploaded.
      if (number < kChannelCount || notes_.hasFormat || numbers.size() > kChannelCount) {
        pending.pass.channels[number] = channel;
      } else {
        extraChannels.emplace_back(number, channel, *request.origin);
      }
    }
    const bool hasKeyboardChannel =
        std::ranges::count(pending.pass.channels, ChannelKind::Keyboard, &Channel::kind) > 0;
    for (const auto& [number, channel, cause] : extraChannels) {
      const int spare = pending.spareChannel(cause);
      pending.pass.channels[spare] = channel;
      const std::string alias = fmt::format("iChannel{}", number);
      pending.provide({alias, fmt::format("#define {} iChannel{}", alias, spare)}, cause.location());
    }
    if (pending.file.keyboard && !hasKeyboardChannel) provideKeyboard(pending, *pending.file.keyboard);
    for (const auto& [uniform, cause] : pending.file.uniforms) declare(pending, uniform, cause);
    // Code that came from Shadertoy may use these names for other things.
    if (notes_.hasFormat) return;
    for (const Definition& definition :
         {Definition{"SHADER_TOY", "#define SHADER_TOY"},
          Definition{"iMouseButton", "#define iMouseButton vec4(iMouse.z > 0., 0, 0, 0)"},
          Definition{"iViewMatrix", "#define iViewMatrix mat4(1)"}}) {
      pending.provide(definition, {name, 1});
    }
  }

  Channel channelFor(const ChannelRequest& request, const std::string& reader) {
    const Directive& cause = *request.origin;
    Channel channel = request.channel();
    if (const std::string& path = channel.media.path;
        !path.empty() && !isUrl(path) && channel.kind != ChannelKind::MusicStream)
      channel = request.channel(files_.mediaKindOf(files_.resolve(cause, path)));
    if (channel.kind != ChannelKind::Buffer) {
      findMedia(channel, cause, files_, shader_);
    } else if (const std::string path = std::exchange(channel.media.path, ""); !path.empty()) {
      if (isUrl(path))
        cause.fail("The code of a pass must be a file in the shader's folder.", "outside-folder");
      channel.buffer = bufferOf(path == "self" ? reader : files_.resolve(cause, path), cause);
    } else {
      usedBuffers_.set(channel.buffer);
    }
    return channel;
  }

  int bufferOf(const std::string& name, const Directive& cause) {
    if (const auto known = buffers_.find(name); known != buffers_.end()) return known->second;
    const int buffer = buffers_[name] = allocateBuffer(cause);
    if (name != files_.image()) addPass({.kind = PassKind::Buffer, .buffer = buffer}, name, cause);
    return buffer;
  }

  int allocateBuffer(const Directive& cause) {
    for (int buffer = 0; buffer < kMaxBuffers; ++buffer) {
      if (usedBuffers_[buffer]) continue;
      usedBuffers_.set(buffer);
      return buffer;
    }
    cause.fail(fmt::format("A shader has only {} buffers, and none is left for this.", kMaxBuffers),
               "too-many-buffers");
  }

  void provideKeyboard(PendingPass& pending, const Directive& cause) {
    const int keys = pending.spareChannel(cause);
    pending.pass.channels[keys] = ChannelRequest{.origin = cause, .source = "Keyboard"}.channel();
    for (const Definition& definition : keyboardDefinitions(keys))
      pending.provide(definition, cause.location());
    if (!mentions(pending.file.code, "isKeyReleased")) return;
    if (!releases_) releases_ = keyReleasePass(allocateBuffer(cause));
    const int released = pending.spareChannel(cause);
    pending.pass.channels[released] = releases_->channels[1];
    pending.provide(keyReleaseDefinition(released), cause.location());
  }

  void declare(PendingPass& pending, const CustomUniform& uniform, const Directive& cause) {
    const auto [known, isNew] = uniforms_.try_emplace(uniform.name, uniform.directive(), cause.location());
    if (const auto& [directive, place] = known->second; directive != uniform.directive()) {
      cause.fail(fmt::format("The uniform {} is declared differently in {}, line {}.", uniform.name,
                             place.file, place.line));
    }
    if (isNew && !shader_.uniforms.emplace(uniform.name, uniform.binding).second)
      cause.fail(
          fmt::format("{} is one of Shadertoy's built-in uniforms. Choose another name.", uniform.name));
    if (std::ranges::count(pending.preambleNames, uniform.name) > 0) return;
    pending.preamble.push_back({cause.location().file, uniform.declaration(), cause.location().line});
    pending.preambleNames.push_back(uniform.name);
  }

  [[nodiscard]] Pass passThatShows(const Pass& buffer) const {
    // Shadertoy gives all readers of a buffer one wrap mode, so this uses the buffer's own.
    Channel shown{.kind = ChannelKind::Buffer, .buffer = buffer.buffer};
    for (const Channel& channel : buffer.channels) {
      if (channel.kind == shown.kind && channel.buffer == shown.buffer)
        shown.sampler.wrap = channel.sampler.wrap;
    }
    return {.code = {{files_.image(), kShowBuffer}}, .channels = {shown}};
  }

  /// Whether common.glsl can become Shader::common, which precedes the code of every pass. It must be the
  /// same in all passes, and use no name that a preamble defines.
  [[nodiscard]] bool hasSharedCommon() const {
    const Code first = pendingPasses_.front().common();
    return shader_.passes.empty() && std::ranges::all_of(pendingPasses_, [&](const PendingPass& pending) {
             const auto isUsed = [&](const std::string& name) { return mentions(first, name); };
             return std::ranges::equal(pending.common(), first, {}, &CodePiece::text, &CodePiece::text) &&
                    std::ranges::none_of(pending.preambleNames, isUsed);
           });
  }

  void assemble() {
    if (releases_) shader_.passes.push_back(*releases_);
    const bool hasCommon = hasSharedCommon();
    if (hasCommon) shader_.common = pendingPasses_.front().common();
    for (PendingPass& pending : pendingPasses_) {
      Code& code = pending.file.code;
      if (hasCommon)
        code.erase(code.begin() + pending.file.commonStart, code.begin() + pending.file.commonEnd);
      code.insert(code.begin(), pending.preamble.begin(), pending.preamble.end());
      pending.pass.code = std::move(code);
      for (int i = kChannelCount; i < channelCountOf(pending.pass); ++i)
        shader_.uniforms[fmt::format("iChannel{}", i)] = {UniformSemantic::ChannelSampler, i};
      shader_.passes.push_back(std::move(pending.pass));
    }
    std::stable_partition(shader_.passes.begin(), shader_.passes.end(),
                          [](const Pass& pass) { return pass.kind == PassKind::Image; });
  }

  FolderFiles files_;
  ForcedIncludes forced_;
  Shader shader_;
  Notes notes_;
  std::vector<PendingPass> pendingPasses_;
  std::map<std::string, int> buffers_;  // The key is the name of the buffer's file.
  std::bitset<kMaxBuffers> usedBuffers_;
  std::optional<Pass> releases_;
  std::map<std::string, std::pair<std::string, Location>> uniforms_;  // The first directive of each.
};

}  // namespace
}  // namespace folder

bool usesFolderConvention(std::string_view text) {
  if (text.starts_with(folder::kNotePrefix)) return true;
  // An #include in a Unity shader, a web page or Markdown does not indicate the folder format.
  const auto isForeign = [](std::string_view line) {
    constexpr auto kStarts = std::to_array<std::string_view>(
        {"CGPROGRAM", "HLSLPROGRAM", "```", "<!", "<html", "<script", "<pre"});
    return std::ranges::any_of(kStarts,
                               [&](std::string_view start) { return trim(line).starts_with(start); });
  };
  return folder::hasDirectives(text) && std::ranges::none_of(splitLines(text), isForeign);
}

Shader readFolderShader(std::string_view text, const Origin& origin, const ForcedIncludes& forced) {
  return folder::ShaderReader({{origin.name, folder::splitAtDirectives(text, origin.name)}}, origin, forced)
      .read();
}

Shader readTabs(const folder::Tabs& tabs, const Origin& origin) {
  Diagnostics warnings;
  Shader shader = folder::ShaderReader(folder::connectTabs(tabs, warnings), origin, {}).read();
  append(shader.notes, warnings);
  for (const folder::Tab& tab : tabs) {
    if (tab.code.file != origin.name) shader.files.push_back(origin.folder / tab.code.file);
  }
  return shader;
}

Code withIncludes(const Code& code, const Origin& origin, const ForcedIncludes& forced,
                  std::vector<std::filesystem::path>& read) {
  using folder::Directive;
  if (std::ranges::none_of(code, [](const CodePiece& piece) { return countWord(piece.text, "include") > 0; }))
    return code;
  std::vector<folder::Part> parts;
  for (const CodePiece& piece : code)
    std::ranges::move(folder::splitAtDirectives(piece), std::back_inserter(parts));
  const auto isOtherDirective = [](const folder::Part& part) {
    return std::holds_alternative<Directive>(part) && std::get<Directive>(part).name() != "include";
  };
  if (std::ranges::any_of(parts, isOtherDirective)) return code;
  folder::FolderFiles files({{origin.name, parts}}, origin);
  Code expanded = folder::readPassFile(parts, files, forced).code;
  std::ranges::copy(files.read(), std::back_inserter(read));
  return expanded;
}

bool forceSkippedInclude(const Diagnostics& errors, ForcedIncludes& forced) {
  constexpr std::size_t kMaxRetries = 32;
  if (errors.empty() || forced.size() >= kMaxRetries) return false;
  const Location& place = errors.front().location;
  return place.text.ends_with(folder::kSkippedInclude) && forced.emplace(place.file, place.line).second;
}

}  // namespace mainimage
