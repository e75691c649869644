#include "compat/formats/port/shadertoy_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "compat/glsl/parse/type.h"

namespace mainimage::porting {
namespace {

using glsl::BaseType;
using Spellings = std::vector<std::string>;

struct ShadertoyUniform {
  UniformSemantic semantic;
  std::string_view name;
  glsl::Type type;
  std::string_view explanation;
};

constexpr glsl::Type kFloatType = {BaseType::Float};
constexpr auto kShadertoyUniforms = std::to_array<ShadertoyUniform>({
    {UniformSemantic::Resolution,
     "iResolution",
     {BaseType::Float, 3},
     "Width and height of the target in pixels, and 1"},
    {UniformSemantic::Seconds, "iTime", kFloatType, "Seconds since the start"},
    {UniformSemantic::SecondsSinceLastFrame, "iTimeDelta", kFloatType, "Seconds since the last frame"},
    {UniformSemantic::Frame, "iFrame", {BaseType::Int}, "The frame's number, from 0"},
    {UniformSemantic::FrameRate, "iFrameRate", kFloatType, "Frames per second"},
    {UniformSemantic::ShadertoyMouse,
     "iMouse",
     {BaseType::Float, 4},
     "Pixels, y up. xy: last drag. zw: the press; z < 0 once released, w < 0 after one frame"},
    {UniformSemantic::Date,
     "iDate",
     {BaseType::Float, 4},
     "Year, month from 0, day from 1, seconds since midnight"},
    {UniformSemantic::AllChannelSizes,
     "iChannelResolution",
     {BaseType::Float, 3, 1, glsl::kNone, kChannelCount},
     "Size of each channel in pixels; 0 for a cubemap file"},
    {UniformSemantic::AllChannelSeconds,
     "iChannelTime",
     {BaseType::Float, 1, 1, glsl::kNone, kChannelCount},
     "Playback position of each audio or video channel, in seconds"},
});

const ShadertoyUniform* findShadertoyUniform(UniformSemantic semantic) {
  const auto* found = std::ranges::find(kShadertoyUniforms, semantic, &ShadertoyUniform::semantic);
  return found == kShadertoyUniforms.end() ? nullptr : found;
}

std::string spellQuantity(Quantity quantity, bool hasHover) {
  switch (quantity) {
    case Quantity::Width: return "iResolution.x";
    case Quantity::Height: return "iResolution.y";
    case Quantity::WindowWidth: return "iWindowSize.x";
    case Quantity::WindowHeight: return "iWindowSize.y";
    case Quantity::Seconds: return "iTime";
    case Quantity::SecondsSinceLastFrame: return "iTimeDelta";
    case Quantity::Frame: return "float(iFrame)";
    case Quantity::PointerX: return hasHover ? "iPointer.x" : "iMouse.x";
    case Quantity::PointerY: return hasHover ? "iPointer.y" : "iMouse.y";
    case Quantity::HasPointer: return hasHover ? "iPointer.z" : "float(iMouse.xy != vec2(0))";
    case Quantity::IsPressed: return "float(iMouse.z > 0.0)";
    default: break;
  }
  const int side = static_cast<int>(quantity) - static_cast<int>(Quantity::Channel0Width);
  return fmt::format("iChannelResolution[{}].{}", side / 2, "xy"[side % 2]);
}

void appendComponents(Spellings& components, const std::string& name, const glsl::Type& type) {
  if (type.isScalar()) return components.push_back(name);
  for (int i = 0; i < type.length(); ++i) {
    appendComponents(components, type.isArray() ? fmt::format("{}[{}]", name, i) : name + '.' + "xyzw"[i],
                     type.element());
  }
}

Spellings componentsOf(const UniformBinding& binding, BaseType base, bool hasHover) {
  const auto spelled = [&](Quantity quantity) { return spellQuantity(quantity, hasHover); };
  Spellings components;
  if (const ShadertoyUniform* builtIn = findShadertoyUniform(binding.semantic))
    appendComponents(components, std::string(builtIn->name), builtIn->type);
  if (binding.semantic == UniformSemantic::ChannelSize)
    appendComponents(components, fmt::format("iChannelResolution[{}]", binding.channel),
                     {BaseType::Float, 3});
  if (binding.semantic == UniformSemantic::Pointer)
    components = {spelled(Quantity::PointerX), spelled(Quantity::PointerY)};
  const auto literal = [](double value) { return glsl::spellLiteral({BaseType::Float, value}); };
  for (const Formula& formula : binding.formulas) components.push_back(formula.toGlsl(spelled, literal));
  for (const double value : binding.constant)
    components.push_back(glsl::spellLiteral({base, glsl::convertTo(base, value)}));
  return components;
}

}  // namespace

std::string shadertoyNameOf(const UniformBinding& binding) {
  if (binding.semantic == UniformSemantic::ChannelSampler) return fmt::format("iChannel{}", binding.channel);
  const ShadertoyUniform* builtIn = findShadertoyUniform(binding.semantic);
  return builtIn == nullptr ? "" : std::string(builtIn->name);
}

std::string shadertoyNameOf(const glsl::Variable& variable, const UniformTable& table) {
  const bool isSampler =
      variable.type.base >= BaseType::Sampler2D && variable.type.base <= BaseType::SamplerCube;
  const auto binding = table.find(variable.name);
  if (binding == table.end()) return isSampler ? "iChannel0" : "";
  const ShadertoyUniform* builtIn = findShadertoyUniform(binding->second.semantic);
  const bool isSame = builtIn != nullptr && builtIn->name == variable.name && builtIn->type == variable.type;
  return isSampler || isSame ? shadertoyNameOf(binding->second) : "";
}

std::string valueInGlsl(const UniformBinding& binding, const glsl::Type& type, bool hasHover) {
  Spellings components = componentsOf(binding, type.base, hasHover);
  const std::size_t each = static_cast<std::size_t>(type.rows) * type.columns;
  components.resize(each * std::max(type.arraySize, 1), "0.0");
  const bool isFloatAlready = type == kFloatType && binding.semantic != UniformSemantic::Frame;
  if (isFloatAlready) return components.front();
  Spellings elements;
  for (std::size_t first = 0; first < components.size(); first += each)
    elements.push_back(
        fmt::format("{}({})", keywordOf(type), fmt::join(std::span(components).subspan(first, each), ", ")));
  return type.isArray()
             ? fmt::format("{}[](\n        {})", keywordOf(type), fmt::join(elements, ",\n        "))
             : elements.front();
}

std::string_view explainUniform(std::string_view name) {
  const auto* builtIn = std::ranges::find(kShadertoyUniforms, name, &ShadertoyUniform::name);
  return builtIn == kShadertoyUniforms.end() ? "" : builtIn->explanation;
}

}  // namespace mainimage::porting
