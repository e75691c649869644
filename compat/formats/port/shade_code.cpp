#include "compat/formats/port/shade_code.h"

#include <stdexcept>

#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage::porting {

NameSet namesUsedBy(std::string_view shade, StageKind stage) {
  const Pattern prefixed(stage == StageKind::Vertex ? R"(\b_[GVF](\w+))" : R"(\b_[gvf](\w+))");
  NameSet names;
  for (const Match& match : prefixed.findAll(shade)) names.emplace(match[1]);
  return names;
}

ShadeCode shadeCodeOf(std::string_view shade, const PortNames& fragment, const PortNames* vertex) {
  // The first statement fills gl_FragCoord, which a port gets from its driver.
  static const Pattern parts(
      R"((?s)\A(.*)vec4 mi_shade\(vec4 fragCoord\) \{\n[^\n]*\n(.*)  return color;\n\}\n\z)");
  static const Pattern word(R"((\.?)\b([A-Za-z_]\w*)|^  +)");
  const std::optional<Match> match = parts.find(shade);
  if (!match) throw std::logic_error("mi_shade() has changed its form");

  NameSet globals = fragment.globals();
  if (vertex != nullptr) globals.merge(vertex->globals());
  const auto renamed = [&](const Match& each) -> std::string {
    const std::string name(each[2]);
    if (name.empty()) return std::string(2 * each[0].size(), ' ');  // Authors mostly indent by four.
    if (!each[1].empty()) return std::string(each[0]);
    if (name == "fragCoord") return "gl_FragCoord";
    if (!name.starts_with('_')) return uniqueName(name, globals);
    const std::string prefix = lowercase(name.substr(0, 2));
    return name.starts_with(prefix) ? fragment.in(name) : vertex->in(prefix + name.substr(2));
  };
  return {word.replace((*match)[1], renamed), word.replace((*match)[2], renamed),
          uniqueName("color", globals)};
}

}  // namespace mainimage::porting
