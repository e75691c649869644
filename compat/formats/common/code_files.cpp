#include "compat/formats/common/code_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/base/code_text.h"
#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/media/media_library.h"
#include "compat/os/files.h"
#include "compat/os/unsaved_files.h"

namespace mainimage {
namespace {

constexpr auto kShaderExtensions =
    std::to_array<std::string_view>({".glsl", ".frag", ".fs", ".fsh", ".shader", ".gdshader"});
constexpr auto kVertexAndIncludeExtensions =
    std::to_array<std::string_view>({".vert", ".vs", ".vsh", ".hlsl", ".cginc"});

}  // namespace

bool hasShaderExtension(const std::filesystem::path& file) {
  return std::ranges::count(kShaderExtensions, lowercase(file.extension().string())) > 0;
}

bool looksLikeShaderCode(std::string_view text) {
  static const Pattern freeText(R"(^[ \t]*#[ \t]*(include|error|pragma|i[A-Z]\w+|StrictCompatibility)\b.*)");
  static const Pattern notGlsl(R"([^\w\s.,;:?!+\-*/%<>=&|^~()\[\]{}#\\])");
  static const Pattern directive(
      R"(^[ \t]*#[ \t]*(define|undef|if|ifn?def|elif|else|endif|version|extension|line)\b(.*\\\r?\n)*.*)");
  static const Pattern proseOrComment(R"(#|([A-Za-z]+,? ){6})");
  static const Pattern declaration(
      R"(\b(void|bool|u?int|(float|half|fixed|[biu]?vec|mat)[x\d]*)\s+\w[^;]*[;}])");
  const std::string whole = withoutComments(text);
  const std::string quoteless = freeText.replace(whole, "");
  if (notGlsl.isIn(quoteless)) return false;
  const std::string code = directive.replace(quoteless, "");
  if (trim(code).empty()) return !trim(whole).empty() || trim(text).empty();
  return declaration.isIn(code) && !proseOrComment.isIn(code);
}

std::string readShaderCode(const std::filesystem::path& file, const std::string& name) {
  std::string text = decodeText(readFile(file));
  if (text.find('\0') != std::string::npos)
    throw InputError("not-text", fmt::format("{} is not text, so it cannot be shader code.", name));
  const bool isNamedAsCode =
      hasShaderExtension(file) ||
      std::ranges::count(kVertexAndIncludeExtensions, lowercase(file.extension().string())) > 0;
  if (isNamedAsCode || looksLikeShaderCode(text)) return text;
  throw InputError("not-shader-code", fmt::format("{} does not look like shader code, so the shader may not "
                                                  "read it. If it is code, give it the extension .glsl.",
                                                  name));
}

std::optional<CodePiece> readTextBeside(const Origin& origin, const std::string& name,
                                        std::vector<std::filesystem::path>& files) {
  constexpr std::uintmax_t kMaxCompanionBytes = 512
                                                << 10;  // This excludes the p5.js library, which is larger.
  const auto file = origin.folder.empty() ? std::nullopt : confinedPath(origin.folder, name, origin.root);
  if (!file) return std::nullopt;
  std::error_code error;
  if (unsavedTextOf(*file) == nullptr && (!std::filesystem::is_regular_file(*file, error) ||
                                          std::filesystem::file_size(*file, error) > kMaxCompanionBytes))
    return std::nullopt;
  files.push_back(*file);
  return CodePiece{name, decodeText(readFile(*file))};
}

std::optional<CodePiece> readCodeBeside(const Origin& origin, const std::string& name,
                                        std::vector<std::filesystem::path>& files) {
  if (!readTextBeside(origin, name, files)) return std::nullopt;
  return CodePiece{name, readShaderCode(files.back(), name)};
}

}  // namespace mainimage
