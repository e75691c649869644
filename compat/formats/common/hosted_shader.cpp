#include "compat/formats/common/hosted_shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"

namespace mainimage {
namespace {

/// Desktop GLSL may redeclare gl_FragCoord, to move its origin.
std::string redeclaredFragCoord(std::string_view code) {
  return fmt::format("vec4(vec2(gl_FragCoord.x, {}gl_FragCoord.y){}, gl_FragCoord.zw)",
                     countWord(code, "origin_upper_left") > 0 ? "iResolution.y - " : "",
                     countWord(code, "pixel_center_integer") > 0 ? " - .5" : "");
}

std::string vertexInputFunctions(const ProgramSource& source, const HostConventions& conventions) {
  static const Pattern input(
      R"(\b(?:attribute|varying|in)\s+(?:(?:\w+\s+)?vec[234]\s+(\w+)\s*;|\w+\s*(\{[^{}]*)\}))");
  static const Pattern color("(?i)colou?r");
  static const Pattern normal("(?i)normal");
  static const Pattern position("(?i)pos|vertex$|vert$|^p$");
  const std::string code = withoutComments(textOf(source.vertex) + textOf(source.fragment));
  std::set<std::string_view> names;
  for (const Match& match : input.findAll(code)) {
    if (!match[1].empty()) names.insert(match[1]);
    if (match[2].empty()) continue;
    static const Pattern member(R"(\bvec[234]\s+(\w+)\s*;)");
    for (const Match& each : member.findAll(match[2])) names.insert(each[1]);
  }
  std::string feeders;
  for (const std::string_view name : names) {
    if (countWord(conventions.prelude, fmt::format("hostInput_{}", name)) > 0) continue;
    feeders += vertexInputFunction(name, name == "gl_FragCoord" ? redeclaredFragCoord(code)
                                         : color.isIn(name)     ? "vec4(1)"
                                         : normal.isIn(name)    ? "vec4(0, 0, 1, 0)"
                                         : position.isIn(name)  ? conventions.position
                                                                : "vec4(uv, 0, 1)");
  }
  return feeders;
}

UniformValue identityMatrix(std::size_t side) {
  UniformValue matrix(side * side);
  for (std::size_t i = 0; i < side; ++i) matrix[i * side + i] = 1;
  return matrix;
}

}  // namespace

UniformBinding pointerUniform() {
  return bindingOf({Quantity::PointerX, Quantity::PointerY, Quantity::HasPointer});
}

UniformBinding windowSizeUniform() {
  return bindingOf({Quantity::WindowWidth, Quantity::WindowHeight});
}

Shader hostedShader(const ProgramSource& source, const Origin& origin, HostConventions conventions) {
  Pass pass{.code = source.fragment,
            .host = Host{conventions.prelude + vertexInputFunctions(source, conventions), source.vertex}};
  pass.channels.fill({.sampler = conventions.imageSampler});
  Shader shader{.info = {.title = origin.name}, .passes = {pass}, .folder = origin.folder};
  conventions.uniforms.merge(shader.uniforms);
  shader.uniforms = std::move(conventions.uniforms);
  shader.uniforms.emplace(kPointerUniform, pointerUniform());
  return shader;
}

std::string vertexInputFunction(std::string_view name, std::string_view expression) {
  return fmt::format("vec4 hostInput_{}(vec2 uv) {{ return {}; }}\n", name, expression);
}

void addFeedback(Shader& shader, const std::vector<std::string>& samplers, Filter filter) {
  const auto bufferChannel = [&](int buffer) {
    return Channel{.kind = ChannelKind::Buffer, .buffer = buffer, .sampler = {filter, Wrap::Clamp}};
  };
  const auto copyOfA = [&](PassKind kind, int buffer) {
    const char* code = "void main() { gl_FragColor = texelFetch(iChannel0, ivec2(gl_FragCoord.xy), 0); }";
    return Pass{kind, buffer, {{"", code}}, {bufferChannel(0)}, Host()};
  };
  Pass drawing = std::move(shader.passes.front());
  drawing.kind = PassKind::Buffer;
  drawing.host->isEightBit = true;
  // Feedback takes the last channels, so that --channel0 stays free for an image.
  constexpr int kLast = kChannelCount - 1;
  shader.uniforms[samplers.front()] = {UniformSemantic::ChannelSampler, kLast};
  drawing.channels[kLast] = bufferChannel(0);
  shader.passes = {drawing};
  if (samplers.size() > 1) {
    // Buffer B is drawn after Buffer A, so both read A's previous frame from a copy in Buffer C.
    shader.uniforms[samplers.back()] = {UniformSemantic::ChannelSampler, kLast - 1};
    drawing.channels[kLast] = bufferChannel(2);
    drawing.channels[kLast - 1] = bufferChannel(1);
    shader.passes = {drawing, drawing, copyOfA(PassKind::Buffer, 2)};
    shader.passes[1].buffer = shader.passes[1].host->output = 1;
  }
  shader.passes.push_back(copyOfA(PassKind::Image, 0));
}

std::optional<int> claimChannel(Shader& shader, const std::string& name, std::optional<int> wanted) {
  const auto isFree = [&](int channel) {
    return shader.passes.front().channels[channel].kind == ChannelKind::Unbound &&
           std::ranges::none_of(shader.uniforms, [&](const auto& entry) {
             return entry.second.semantic == UniformSemantic::ChannelSampler &&
                    entry.second.channel == channel && !entry.first.starts_with("iCh");
           });
  };
  for (int next = -1; next < kMaxChannels; ++next) {
    const int channel = next < 0 ? wanted.value_or(0) : next;
    if (channel >= kMaxChannels || !isFree(channel)) continue;
    shader.uniforms[name] = {UniformSemantic::ChannelSampler, channel};
    return channel;
  }
  shader.notes.push_back(
      {Severity::Warning, "too-many-textures",
       fmt::format("There are only {} channels, so {} reads channel 0.", kMaxChannels, name)});
  shader.uniforms[name] = {UniformSemantic::ChannelSampler, 0};
  return std::nullopt;
}

void bindRemainingUniforms(Shader& shader, std::span<const DeclaredUniform> declared) {
  static const Pattern numbered(R"((?i)(?:tex|texture|channel)_?([0-3])$)");
  static const Pattern transform("(?i)model|view|proj|mvp|transform|matrix");
  for (const bool takesNumbered : {true, false}) {
    for (const DeclaredUniform& uniform : declared) {
      if (!uniform.type.starts_with("sampler") || !uniform.isUsed || shader.uniforms.contains(uniform.name))
        continue;
      const std::optional<Match> number = numbered.find(uniform.name);
      if (number || !takesNumbered) claimChannel(shader, uniform.name, number ? (*number)[1][0] - '0' : 0);
      if (!takesNumbered) shader.passes.front().host->defaultedSamplers.push_back(uniform.name);
    }
  }
  for (const DeclaredUniform& uniform : declared) {
    if (shader.uniforms.contains(uniform.name)) continue;
    constexpr std::string_view kSizeSuffix = "Resolution";
    const auto sampler =
        uniform.name.ends_with(kSizeSuffix)
            ? shader.uniforms.find(uniform.name.substr(0, uniform.name.size() - kSizeSuffix.size()))
            : shader.uniforms.end();
    if (!uniform.initial.empty()) {
      shader.uniforms[uniform.name] = {.constant = uniform.initial};
    } else if (sampler != shader.uniforms.end() &&
               sampler->second.semantic == UniformSemantic::ChannelSampler) {
      shader.uniforms[uniform.name] = {UniformSemantic::ChannelSize, sampler->second.channel};
    } else if ((uniform.type == "mat4" || uniform.type == "mat3") && transform.isIn(uniform.name)) {
      shader.uniforms[uniform.name] = {.constant = identityMatrix(uniform.type.back() - '0')};
    }
  }
}

std::vector<Formula> normalizedPointer(double resting) {
  return {choose(Quantity::HasPointer, Formula(Quantity::PointerX) / Quantity::Width, resting),
          choose(Quantity::HasPointer, Formula(Quantity::PointerY) / Quantity::Height, resting)};
}

UniformTable conventionalUniforms() {
  UniformTable table;
  const auto add = [&](std::string word, UniformSemantic semantic) {
    table[word] = table["u_" + word] = {semantic};
    word[0] = static_cast<char>(word[0] - 'a' + 'A');
    table["u" + word] = {semantic};
  };
  add("resolution", UniformSemantic::Resolution);
  add("time", UniformSemantic::Seconds);
  add("mouse", UniformSemantic::Pointer);
  add("frame", UniformSemantic::Frame);
  table["u_delta"] = {UniformSemantic::SecondsSinceLastFrame};
  table["u_date"] = {UniformSemantic::Date};
  return table;
}

}  // namespace mainimage
