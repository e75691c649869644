#include "compat/formats/isf/sampling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "compat/formats/port/port_helpers.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::isf {
namespace {

constexpr const char* kChannelFunctions = R"(vec2 port_size{{suffix}}(int channel) {
{{sizes}}    return vec2(1);
}

vec4 port_read{{suffix}}(int channel, vec2 uv) {
    vec2 pixel = uv * RENDERSIZE;
{{colors}}    return vec4(0, 0, 0, 1);
}

{{repeat}}vec4 port_texture{{suffix}}(int channel, vec2 uv) {
    vec2 size = port_size{{suffix}}(channel);
{{samplers}}    return port_read{{suffix}}(channel, uv);
}

)";

// The host's filter cannot blend across the edge of a clamped image.
constexpr const char* kRepeatFunction = R"(vec4 port_repeat{{suffix}}(int channel, vec2 uv, vec2 size) {
    vec2 corner = floor(uv * size - .5), weight = uv * size - .5 - corner;
    vec2 low = fract((corner + .5) / size), high = fract((corner + 1.5) / size);
    return mix(mix(port_read{{suffix}}(channel, low), port_read{{suffix}}(channel, vec2(high.x, low.y)), weight.x),
               mix(port_read{{suffix}}(channel, vec2(low.x, high.y)), port_read{{suffix}}(channel, high), weight.x), weight.y);
}

)";

struct SamplingFunction {
  std::string_view name;
  std::size_t arguments;
  const char* definition;
};

constexpr auto kSamplingFunctions = std::to_array<SamplingFunction>({
    {"texture", 2, ""},
    {"texture", 3,
     "vec4 port_texture{{suffix}}(int channel, vec2 uv, float bias) { return port_texture{{suffix}}(channel, "
     "uv); }\n\n"},
    {"textureLod", 3,
     "vec4 port_textureLod{{suffix}}(int channel, vec2 uv, float level) { return "
     "port_texture{{suffix}}(channel, uv); }\n\n"},
    {"textureGrad", 4,
     "vec4 port_textureGrad{{suffix}}(int channel, vec2 uv, vec2 x, vec2 y) { return "
     "port_texture{{suffix}}(channel, uv); }\n\n"},
    {"textureSize", 2,
     "ivec2 port_textureSize{{suffix}}(int channel, int level) { return ivec2(port_size{{suffix}}(channel)); "
     "}\n\n"},
    {"texelFetch", 3, R"(vec4 port_texelFetch{{suffix}}(int channel, ivec2 texel, int level) {
    vec2 uv = (vec2(texel) + .5) / port_size{{suffix}}(channel);
    return floor(uv) == vec2(0) ? port_read{{suffix}}(channel, uv) : vec4(0);
}

)"},
});

/// Returns the statement that applies the sampler, or "" for ISF's own.
std::string statementFor(const Sampler& sampler) {
  const char* wrapped = sampler.wrap == Wrap::Repeat   ? "fract(uv)"
                        : sampler.wrap == Wrap::Mirror ? "(1. - abs(mod(uv, 2.) - 1.))"
                                                       : "uv";
  if (sampler.filter == Filter::Nearest || (sampler.mixed && sampler.mixed->isMagNearest))
    return fmt::format("uv = (floor({} * size) + .5) / size;", wrapped);
  if (sampler.wrap == Wrap::Repeat) return "return port_repeat{{suffix}}(channel, uv, size);";
  return sampler.wrap == Wrap::Mirror ? fmt::format("uv = {};", wrapped) : "";
}

}  // namespace

std::string replaceSamplers(const Pass& pass, const glsl::Program& program, glsl::Edits& edits,
                            const std::map<int, ChannelCode>& channels, const std::string& suffix) {
  for (int at = 0; at < std::ssize(program.tokens); ++at) {
    if (program.tokens[at].is("sampler2D")) edits.replace({at, at}, "int");
  }
  std::set<const SamplingFunction*> called;
  for (const glsl::Expression& call : program.expressions) {
    if (call.builtin == nullptr || !call.builtin->name.starts_with("tex") ||
        program.operand(call, 0).type.base != glsl::BaseType::Sampler2D)
      continue;
    const auto* function = std::ranges::find_if(kSamplingFunctions, [&](const SamplingFunction& each) {
      return each.name == call.builtin->name && each.arguments == call.operands.size();
    });
    if (function == kSamplingFunctions.end()) failPort(pass, "ISF has no {}().", call.builtin->name);
    called.insert(function);
    edits.replace({call.keyToken, call.keyToken}, fmt::format("port_{}{}", function->name, suffix));
  }
  if (called.empty()) return "";

  TemplateValues values;
  for (const auto& [index, channel] : channels) {
    const auto add = [&, number = index](const char* part, const std::string& statement) {
      if (!statement.empty()) values[part] += fmt::format("    if (channel == {}) {}\n", number, statement);
    };
    add("sizes", fmt::format("return {};", channel.size));
    add("colors", fmt::format("return {};", channel.color));
    add("samplers", statementFor(channel.sampler));
  }
  if (values["samplers"].find("port_repeat") != std::string::npos) values["repeat"] = kRepeatFunction;
  values["suffix"] = "{{suffix}}";
  std::string text = fillTemplate(kChannelFunctions, values);
  for (const SamplingFunction* function : called) text += function->definition;
  return fillTemplate(text, {{"suffix", suffix}});
}

}  // namespace mainimage::isf
