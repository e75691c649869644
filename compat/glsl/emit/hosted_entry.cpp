#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/glsl/emit/entry_point.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage {
namespace {

using glsl::mangledName;
using glsl::Storage;
using glsl::Variable;

// The perspective-correct weights of corners 0, 1, 2 and 3, which form two triangles around the edge 1-2.
constexpr const char* kWeights = R"(vec3 mi_weigh(vec3 a, vec3 b, vec3 c, vec3 p) {
  vec3 weights = vec3(dot(cross(b, c), p), dot(cross(c, a), p), dot(cross(a, b), p));
  return weights / (weights.x + weights.y + weights.z);
}
vec4 mi_weights(vec3 corners[4], vec3 p) {
  vec3 first = mi_weigh(corners[0], corners[1], corners[2], p);
  vec3 second = mi_weigh(corners[3], corners[1], corners[2], p);
  return first.x >= 0. ? vec4(first, 0) : vec4(0, second.yzx);
}
)";

// This interpolates differences from corner 1, so that a value that all corners share is reproduced exactly.
constexpr const char* kInterpolate =
    "  {0}{2} = {1}[1] + weights.x * ({1}[0] - {1}[1]) + weights.z * ({1}[2] - {1}[1])"
    " + weights.w * ({1}[3] - {1}[1]);\n";

constexpr int kMaxVaryingArrayLength = 64;

/// An input or output of a stage, or a member of a block of them.
struct Varying {
  std::string name;
  std::string path;  // The expression that names it in translated code.
  glsl::Type type;
};

std::vector<Varying> varyingsOf(const ParsedStage& stage, Storage storage) {
  std::vector<Varying> varyings;
  for (const Variable& variable : stage.program.variables) {
    if (variable.storage != storage) continue;
    if (variable.type.base != glsl::BaseType::Struct) {
      varyings.push_back({variable.name, mangledName(variable), variable.type});
    } else if (!variable.type.isArray()) {
      for (const glsl::Field& field : stage.program.structs[variable.type.structure].fields)
        varyings.push_back({field.name,
                            mangledName(variable) + '.' + mangledName(glsl::Role::Member, field.name),
                            field.type});
    }
  }
  return varyings;
}

/// Writes code that sets each input for which the prelude has a hostInput_NAME function.
std::string feedInputs(const ParsedStage& stage) {
  std::map<std::string_view, const glsl::Function*> feeders;
  for (const glsl::Function& function : stage.program.functions) {
    if (function.body != glsl::kNone && function.parameters.size() == 1)
      feeders.emplace(function.name, &function);
  }
  std::string text;
  for (const Varying& input : varyingsOf(stage, Storage::Input)) {
    if (!input.type.isScalar() && !input.type.isVector()) continue;
    const auto feeder = feeders.find("hostInput_" + input.name);
    if (feeder == feeders.end()) continue;
    text += fmt::format("  {} = {}({}(uv));\n", input.path, glsl::keywordOf(input.type),
                        mangledName(*feeder->second));
  }
  return text;
}

std::string callMain(const ParsedStage& stage) {
  std::string text;
  for (const std::string& initializer : stage.initializers) text += fmt::format("  {}();\n", initializer);
  return text + fmt::format("  {}();\n", mangledName(stage.program.functions[stage.entry]));
}

/// Pairs each input of the fragment shader with the output of the vertex shader that feeds it.
std::vector<std::pair<Varying, Varying>> linkVaryings(const ParsedStage& vertex,
                                                      const ParsedStage& fragment) {
  std::map<std::string, Varying> outputs;
  for (const Varying& output : varyingsOf(vertex, Storage::Output)) outputs[output.name] = output;
  std::vector<std::pair<Varying, Varying>> links;
  for (const Varying& input : varyingsOf(fragment, Storage::Input)) {
    const auto output = outputs.find(input.name);
    if (output != outputs.end() && output->second.type == input.type &&
        input.type.base != glsl::BaseType::Struct)
      links.emplace_back(input, output->second);
  }
  return links;
}

std::string runVertexShader(const ParsedStage& vertex, const ParsedStage& fragment) {
  std::string declarations = "  vec3 corners[4];\n";
  std::string stores = fmt::format("    corners[i] = {}.xyw;\n", glsl::preludeName("gl_Position"));
  std::string interpolation;
  int count = 0;
  for (const auto& [input, output] : linkVaryings(vertex, fragment)) {
    for (int element = 0; element < std::clamp(input.type.arraySize, 1, kMaxVaryingArrayLength); ++element) {
      const std::string index = input.type.isArray() ? fmt::format("[{}]", element) : "";
      const std::string stored = fmt::format("varying{}", count++);
      declarations += fmt::format("  {} {}[4];\n", glsl::keywordOf(input.type), stored);
      stores += fmt::format("    {}[i] = {}{};\n", stored, output.path, index);
      interpolation += input.type.base == glsl::BaseType::Float
                           ? fmt::format(kInterpolate, input.path, stored, index)
                           : fmt::format("  {}{} = {}[2];\n", input.path, index, stored);
    }
  }
  const std::string eachCorner = glsl::withVertexNames(fmt::format(
      "    {} = i;\n{}{}{}", glsl::preludeName("gl_VertexID"), feedInputs(vertex), callMain(vertex), stores));
  return fmt::format(
      "{}  for (int i = 0; i < 4; i++) {{\n    vec2 uv = vec2(i % 2, i / 2);\n{}  }}\n"
      "  vec4 weights = mi_weights(corners, vec3(2. * uv - 1., 1));\n{}",
      declarations, eachCorner, interpolation);
}

/// Returns an expression for the colour that the shader writes to that location.
std::string outputAt(const ParsedStage& stage, int location) {
  const std::vector<bool> isUsed = stage.program.findUsedVariables();
  std::string builtIn = glsl::preludeName("gl_FragColor");
  int nextLocation = 0;
  for (std::size_t index = 0; index < isUsed.size(); ++index) {
    const Variable& output = stage.program.variables[index];
    if (!isUsed[index]) continue;
    if (output.name == "gl_FragData") builtIn = fmt::format("{}[{}]", mangledName(output), location);
    if (output.storage != Storage::Output || output.type.columns > 1 ||
        output.type.base == glsl::BaseType::Struct)
      continue;
    const auto explicitLocation = stage.locations.find(output.name);
    const int first = explicitLocation == stage.locations.end() ? nextLocation : explicitLocation->second;
    nextLocation = first + 1;
    if (first != location) continue;
    constexpr auto kMissing = std::to_array({", 0, 0, 1", ", 0, 1", ", 1", ""});
    return fmt::format("vec4({}{}{})", mangledName(output), output.type.isArray() ? "[0]" : "",
                       kMissing.at(output.type.rows - 1));
  }
  return builtIn;
}

/// Declares what carries the varyings between real stages. `direction` is "out" or "in".
std::string declareVaryings(const ParsedStage& vertex, const ParsedStage& fragment,
                            std::string_view direction) {
  std::string text;
  int count = 0;
  for (const auto& [input, output] : linkVaryings(vertex, fragment)) {
    const glsl::Type& type = input.type;
    text += fmt::format("{}{} {} MI_varying{}{};\n", type.base == glsl::BaseType::Float ? "" : "flat ",
                        direction, glsl::keywordOf(type), count++,
                        type.isArray() ? fmt::format("[{}]", type.arraySize) : "");
  }
  return text;
}

}  // namespace

std::string scriptedVertexMain(const ParsedStage& fragment, const ParsedStage& vertex) {
  const auto name = [](std::string_view prelude) {
    return glsl::withVertexNames(glsl::preludeName(prelude));
  };
  std::string text = declareVaryings(vertex, fragment, "out");
  text += fmt::format(
      "uniform vec4 mi_vertexColor;\nvoid main() {{\n  vec2 uv = mi_texCoord;\n  {} = mi_position;\n"
      "  {} = mi_normal;\n  {} = mi_vertexColor;\n  {} = gl_VertexID;\n{}",
      name("hostPosition"), name("hostNormal"), name("hostColor"), name("gl_VertexID"),
      glsl::withVertexNames(feedInputs(vertex) + callMain(vertex)));
  int count = 0;
  for (const auto& [input, output] : linkVaryings(vertex, fragment))
    text += fmt::format("  MI_varying{} = {};\n", count++, glsl::withVertexNames(output.path));
  return text + fmt::format("  gl_Position = {};\n}}\n", name("gl_Position"));
}

std::string scriptedShadeFunction(const ParsedStage& fragment, const std::optional<ParsedStage>& vertex) {
  std::string text = vertex ? declareVaryings(*vertex, fragment, "in") : "";
  text += fmt::format(
      "uniform vec2 mi_pixelScale, mi_layerSize;\nvec4 mi_shade(vec4 fragCoord) {{\n"
      "  {0} = fragCoord * vec4(mi_pixelScale, 1, 1);\n  {1} = gl_FrontFacing;\n"
      "  vec2 uv = {0}.xy / mi_layerSize;\n{2}",
      glsl::preludeName("gl_FragCoord"), glsl::preludeName("gl_FrontFacing"), feedInputs(fragment));
  if (vertex) {
    int count = 0;
    for (const auto& [input, output] : linkVaryings(*vertex, fragment))
      text += fmt::format("  {} = MI_varying{};\n", input.path, count++);
  }
  return text + callMain(fragment) + fmt::format("  return {};\n}}\n", outputAt(fragment, 0));
}

std::string hostedShadeFunction(const Host& host, const ParsedStage& fragment,
                                const std::optional<ParsedStage>& vertex) {
  std::string text = vertex ? kWeights : "";
  text +=
      fmt::format("vec4 mi_shade(vec4 fragCoord) {{\n  {} = fragCoord;\n  vec2 uv = fragCoord.xy / {}.xy;\n",
                  glsl::preludeName("gl_FragCoord"), glsl::preludeName("iResolution"));
  text += feedInputs(fragment);
  if (vertex) text += runVertexShader(*vertex, fragment);
  text += callMain(fragment) + fmt::format("  vec4 color = {};\n", outputAt(fragment, host.output));
  if (vertex) text += "  if (!all(greaterThanEqual(weights, vec4(-1e-6)))) color = vec4(0);\n";
  if (host.isOpaque) text += "  color.a = 1.;\n";
  if (host.isEightBit) text += "  color = roundEven(clamp(color, 0., 1.) * 255.) / 255.;\n";
  return text + "  return color;\n}\n";
}

}  // namespace mainimage
