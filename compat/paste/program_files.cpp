#include "compat/paste/program_files.h"

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/paste/page/page.h"
#include "compat/paste/programs.h"

namespace mainimage {
namespace {

const char* extensionOf(std::string_view text, const Shader& shader) {
  static const Pattern script(R"(\bfunction\s+\w+\s*\(|^\s*import\s)");
  const std::string_view content = trim(text);
  return content.starts_with('{') || content.starts_with('[') ? ".json"
         : content.starts_with('<')                           ? ".html"
         : shader.traits.isCrossCompiled                      ? ".shader"
         : script.isIn(withoutComments(text))                 ? ".js"
                                                              : ".glsl";
}

Port singleFile(const std::string& text, const Shader& shader, const std::string& stem) {
  const std::string name = stem + extensionOf(text, shader);
  return {{{name, text}}, name};
}

/// Returns the lines of the page from the first to the last that the program uses. One more on each side
/// holds the quotes of a shader that is a string in the script.
std::string linesAround(const ProgramSource& source, std::string_view page) {
  const std::vector<std::string_view> lines = splitLines(page);
  std::ptrdiff_t first = std::ssize(lines);
  std::ptrdiff_t end = 0;
  for (const Code* code : {&source.fragment, &source.vertex, &source.sketch}) {
    const int margin = code == &source.sketch ? 0 : 1;
    for (const CodePiece& piece : *code) {
      first = std::min<std::ptrdiff_t>(first, piece.firstLine - 1 - margin);
      end = std::max(end, piece.firstLine + std::ranges::count(piece.text, '\n') + margin);
    }
  }
  std::string text;
  for (auto line = std::max<std::ptrdiff_t>(first, 0); line < std::min(end, std::ssize(lines)); ++line)
    text.append(lines[line]).push_back('\n');
  return text;
}

}  // namespace

bool isPartOfPage(const Shader& shader) {
  return std::ranges::count(shader.notes, "page", &Diagnostic::id) > 0;
}

Port filesOfProgram(const std::string& text, const Shader& shader, const std::string& stem) {
  if (!isPartOfPage(shader) && std::ranges::count(shader.notes, "repair", &Diagnostic::id) == 0)
    return singleFile(text, shader, stem);
  const page::Page page(unwrap(text), stem);
  ProgramSource source{.fragment = {{stem, page.text().text()}}};
  const auto note = std::ranges::find(shader.notes, "page", &Diagnostic::id);
  for (std::size_t program = 0; note != shader.notes.end() && program < page.programCount(); ++program) {
    if (page.linesOf(program).first == note->location.line) source = page.sourceOf(program);
  }
  (void)importWithRepairs(source, {.name = stem, .dialect = shader.dialect}, {}, &source);
  if (source.vertex.empty() && source.sketch.empty())
    return singleFile(textOf(source.fragment), shader, stem);

  Port port{{{stem + ".frag", textOf(source.fragment)}}, stem + ".frag"};
  if (!source.vertex.empty()) port.files[stem + ".vert"] = textOf(source.vertex);
  if (source.sketch.empty()) return port;
  static const Pattern load(R"((\bloadShader\s*\(\s*)["'`][^"'`\n]+["'`]\s*,\s*["'`][^"'`\n]+["'`])");
  const std::string script = textOf(source.sketch);
  if (!load.isIn(script)) return singleFile(linesAround(source, text), shader, stem);
  port.files["sketch.js"] = load.replace(script, [&](const Match& call) {
    return std::string(call[1]) + '\'' + stem + ".vert', '" + stem + ".frag'";
  });
  return port;
}

}  // namespace mainimage
