#include "runtime/compare/align/entry_shapes.h"

#include <fmt/format.h>

#include <set>

#include "compat/glsl/analysis/syntax.h"

namespace mainimage::compare::align {
namespace {

class ShapeWriter {
 public:
  ShapeWriter(const ParsedStage& stage, PassKind kind)
      : program_(stage.program),
        entry_(program_.functions[stage.entry]),
        body_(program_.statements[entry_.body].tokens),
        end_(static_cast<int>(program_.tokens.size()) - 1),
        isOpaque_(kind == PassKind::Image) {}

  glsl::Tokens wrapped() && {
    copy(0, end_);
    add(fmt::format("void main() {{ vec4 color = vec4(0, 0, 0, 1); mainImage(color, gl_FragCoord.xy); {} }}",
                    outputOf("color")));
    copy(end_, end_ + 1);
    return std::move(tokens_);
  }

  glsl::Tokens wrappedInMainImage() && {
    copy(0, end_);
    tokens_[nameTokenOf(program_, entry_)].text = "originalImage";
    add("void mainImage(out vec4 color, vec2 pixel) { originalImage(color, pixel); }");
    copy(end_, end_ + 1);
    return std::move(tokens_);
  }

  glsl::Tokens inlined(bool declaresCoordinates) && {
    const std::string& color = program_.variables[entry_.parameters[0]].name;
    const int coordinates = entry_.parameters[1];
    std::set<int> uses;
    for (const glsl::Expression& each : program_.expressions) {
      if (!declaresCoordinates && each.kind == glsl::ExpressionKind::Variable && each.symbol == coordinates)
        uses.insert(each.keyToken);
    }
    copy(0, nameTokenOf(program_, entry_) - 1);
    add(fmt::format("vec4 {}; void main()", color));
    copy(body_.first, body_.first + 1);
    if (declaresCoordinates)
      add(fmt::format("vec2 {} = gl_FragCoord.xy;", program_.variables[coordinates].name));
    for (int token = body_.first + 1; token < body_.last; ++token) {
      copy(token, token + 1);
      if (!uses.contains(token)) continue;
      tokens_.back().text = "gl_FragCoord";
      if (program_.tokens[token + 1].is(".")) continue;
      for (const glsl::Token& part : glsl::lex(".xy")) {
        glsl::Token& added = tokens_.emplace_back(part);
        added.place = program_.tokens[token].place;
        added.offset = program_.tokens[token].offset;
      }
    }
    add(outputOf(color));
    copy(body_.last, end_ + 1);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string outputOf(const std::string& color) const {
    return isOpaque_ ? fmt::format("gl_FragColor = vec4({}.rgb, 1.0);", color)
                     : fmt::format("gl_FragColor = {};", color);
  }

  void copy(int begin, int end) {
    tokens_.insert(tokens_.end(), program_.tokens.begin() + begin, program_.tokens.begin() + end);
  }

  void add(const std::string& code) {
    for (const glsl::Token& token : glsl::lex(code))
      tokens_.emplace_back(token).place = {program_.tokens[body_.first].place.piece, 0};
  }

  const glsl::Program& program_;
  const glsl::Function& entry_;
  glsl::Span body_;
  int end_;
  bool isOpaque_;
  glsl::Tokens tokens_;
};

}  // namespace

std::vector<ParsedStage> entryShapesOf(const ParsedStage& stage, PassKind kind,
                                       const std::string& portEntry) {
  std::vector<ParsedStage> shapes;
  if (stage.program.functions[stage.entry].name != "mainImage") return shapes;
  const auto add = [&](glsl::Tokens tokens) {
    try {
      glsl::Program program = glsl::parse(std::move(tokens), 1);
      const int entry = portEntry == "main" ? program.findDefinition(portEntry)
                                            : program.findDefinition(portEntry, {"vec4", "vec2"});
      shapes.push_back({std::move(program), entry});
    } catch (const glsl::CodeError&) {
      return;  // The author's names clash with this shape, so no port has it.
    }
  };
  if (portEntry == "mainImage") add(ShapeWriter(stage, kind).wrappedInMainImage());
  if (portEntry != "main") return shapes;
  add(ShapeWriter(stage, kind).wrapped());
  add(ShapeWriter(stage, kind).inlined(true));
  add(ShapeWriter(stage, kind).inlined(false));
  return shapes;
}

}  // namespace mainimage::compare::align
