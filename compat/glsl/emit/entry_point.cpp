#include "compat/glsl/emit/entry_point.h"

#include <fmt/format.h>

#include "compat/glsl/rewrite/names.h"

namespace mainimage {
namespace {

constexpr const char* kShowFailedAssertion = R"(
  if ({0} >= 0) color = vec4({0} == 0 || {0} == 3, {0} == 1 || {0} == 3, {0} == 2, 1);)";

constexpr const char* kCallMainCubemap = R"(
  vec2 st = fragCoord.xy / 512. - 1.;
  float side = mi_face % 2 == 0 ? 1. : -1.;
  vec3 ray = mi_face < 2 ? vec3(side, -st.y, -side * st.x)
           : mi_face < 4 ? vec3(st.x, side, side * st.y) : vec3(side * st.x, -st.y, side);
  {}(color, fragCoord.xy, mi_origin, normalize(ray));)";

constexpr const char* kCallMainSound = R"(
  int index = 512 * int(fragCoord.y) + int(fragCoord.x);
  float seconds = {1} + float(index) / {2};
  color.xy = {0}({3}seconds);)";

std::string callOf(const glsl::Function& entry, PassKind kind) {
  const std::string name = glsl::mangledName(entry);
  if (kind == PassKind::Cubemap) return fmt::format(kCallMainCubemap, name);
  if (kind == PassKind::Sound) {
    const std::string index =
        entry.parameters.size() == 2 ? glsl::preludeName("iSampleOffset") + " + index, " : "";
    return fmt::format(kCallMainSound, name, glsl::preludeName("iTimeOffset"),
                       glsl::preludeName("iSampleRate"), index);
  }
  const std::string call = entry.parameters.empty() ? fmt::format("\n  {}();\n  color = {};", name,
                                                                  glsl::preludeName("gl_FragColor"))
                                                    : fmt::format("\n  {}(color, fragCoord.xy);", name);
  return kind == PassKind::Image ? call + fmt::format(kShowFailedAssertion, glsl::preludeName("st_failed"))
                                 : call;
}

}  // namespace

const char* entrySignature(PassKind kind) {
  switch (kind) {
    case PassKind::Sound: return "vec2 mainSound(int samp, float time)";
    case PassKind::Cubemap:
      return "void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir)";
    default: return "void mainImage(out vec4 fragColor, in vec2 fragCoord)";
  }
}

int findEntryPoint(const glsl::Program& program, PassKind kind) {
  if (kind == PassKind::Cubemap) return program.findDefinition("mainCubemap", {"", "", "", ""});
  const bool isSound = kind == PassKind::Sound;
  // The types of mainImage are checked here, since the driver would report them at a line that we generated.
  const int entry = isSound ? program.findDefinition("mainSound", {"", ""})
                            : program.findDefinition("mainImage", {"vec4", "vec2"});
  if (entry != glsl::kNone) return entry;
  return isSound ? program.findDefinition("mainSound", {""}) : program.findDefinition("main");
}

std::string shadeFunction(const glsl::Function& entry, PassKind kind,
                          const std::vector<std::string>& initializers) {
  // The ray origin is a uniform, as on Shadertoy, so that the driver folds the same constants as there.
  std::string text = kind == PassKind::Cubemap ? "uniform int mi_face;\nuniform vec3 mi_origin;\n" : "";
  text +=
      fmt::format("vec4 mi_shade(vec4 fragCoord) {{\n  {} = fragCoord;\n", glsl::preludeName("gl_FragCoord"));
  for (const std::string& initializer : initializers) text += fmt::format("  {}();\n", initializer);
  return text + fmt::format("  vec4 color = vec4(0, 0, 0, 1);{}\n  return color;\n}}\n", callOf(entry, kind));
}

}  // namespace mainimage
