#include "compat/formats/web/page_elements.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/os/embedded_file.h"
#include "compat/os/files.h"

namespace mainimage::manifest {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kBytesType = "application/octet-stream";

std::string elementOf(std::string_view type, const std::string& name, std::string_view content) {
  return fmt::format("<script type=\"{}\" data-file=\"{}\">{}</script>\n", type, name, content);
}

}  // namespace

std::string elementOfJson(const std::string& name, std::string_view json) {
  static const Pattern bracket("<");
  return elementOf("application/json", name, bracket.replace(json, [](const Match&) { return "\\u003c"; }));
}

std::string elementOfGlsl(const std::string& name, std::string_view code) {
  // Only these can end the element or hide its end. In GLSL a space there changes no token.
  static const Pattern markup(R"((?i)<(/script|!--))");
  return elementOf("x-shader/x-fragment", name,
                   markup.replace(code, [](const Match& match) { return fmt::format("< {}", match[1]); }));
}

std::string elementOfBytes(const std::string& name, const std::string& bytes) {
  return elementOf(kBytesType, name, absl::Base64Escape(bytes));
}

bool isPortedPage(std::string_view text) {
  return text.starts_with('<') &&
         text.find(fmt::format("data-file=\"{}\">", kFileName)) != std::string_view::npos;
}

bool isFileOfPortedPage(const fs::path& file) {
  if (file.extension() != ".html") return false;
  try {
    return isPortedPage(trim(decodeText(readFile(file))));
  } catch (const InputError&) {
    return false;
  }
}

Shader importPortedPage(std::string_view text, const Origin& origin) {
  static const Pattern opening(R"re(<script type="([^"]*)" data-file="([^"]*)">\s*)re");
  std::map<std::string, std::string> code;
  EmbeddedMedia media;
  for (std::size_t end = 0; const std::optional<Match> element = opening.find(text, end);) {
    const std::string name((*element)[2]);
    end = text.find("</script", element->end);
    if (end == std::string_view::npos)
      throw InputError("bad-manifest", fmt::format("{} is cut short within {}", origin.name, name));
    const std::string content(text.substr(element->end, end - element->end));
    if ((*element)[1] == kBytesType) {
      std::string bytes;
      if (!absl::Base64Unescape(content, &bytes))
        throw InputError(
            "bad-manifest",
            fmt::format("The copy of {} in {} is damaged. Port the shader again.", name, origin.name));
      media[name] = std::make_shared<const EmbeddedFile>(bytes);
    } else {
      code[name] = content;
    }
  }
  Shader shader = read(code[kFileName], origin, [&](const std::string& name) {
    if (code.contains(name)) return code[name];
    throw InputError("missing-file", fmt::format("{} holds no {}", origin.name, name));
  });
  shader.dialect = "webgl";
  shader.embedded = std::move(media);
  return shader;
}

}  // namespace mainimage::manifest
