#include "compat/formats/unity/hlsl.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/code_files.h"
#include "compat/glsl/parse/preprocessor.h"
#include "compat/media/media_library.h"

namespace mainimage::unity {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxIncludes = 256;

class IncludeResolver {
 public:
  IncludeResolver(const Origin& origin, std::vector<fs::path>& files) : origin_(origin), files_(files) {}

  /// `from` is the piece's own folder, relative to the shader's.
  void add(const CodePiece& piece, const fs::path& from) {
    static const Pattern directive(R"(^[ \t]*#[ \t]*(?:include\w*[ \t]*["<]([^">\n]*)[">]|pragma\b.*))");
    const std::string bare = withoutComments(piece.text);
    std::size_t copied = 0;
    int line = piece.firstLine;
    for (const Match& match : directive.findAll(bare)) {
      code.push_back({piece.file, bare.substr(copied, match.start - copied), line});
      line += static_cast<int>(std::ranges::count(code.back().text, '\n'));
      copied = match.end;
      if (!match[1].empty() && isActive())
        include(std::string(match[1]), from, {piece.file, line, std::string(match[0])});
    }
    code.push_back({piece.file, bare.substr(copied), line});
  }

  Code code = {{"", std::string(implicitHlsl())}};

 private:
  bool isActive() {
    for (; trackedPieces_ < code.size(); ++trackedPieces_) conditions_.read(code[trackedPieces_].text);
    return conditions_.isActive();
  }

  static CodePiece read(const fs::path& file, const std::string& name, const Location& location) try {
    return {name, readShaderCode(file, name)};
  } catch (const InputError& error) {
    throw ShaderError(
        {{.id = "include", .message = error.diagnostics().front().message, .location = location}});
  }

  void include(const std::string& name, const fs::path& from, const Location& location) {
    if (const std::optional<std::string_view> builtin = builtinInclude(name)) {
      if (builtins_.insert(*builtin).second) code.push_back({"", std::string(*builtin)});
      return;
    }
    // "Assets/Shaders/Noise.cginc" is also tried as "Shaders/Noise.cginc" and as "Noise.cginc".
    for (std::string rest = name; files_.size() < kMaxIncludes; rest.erase(0, rest.find('/') + 1)) {
      const fs::path relative = (rest == name ? from / rest : fs::path(rest)).lexically_normal();
      const std::optional<fs::path> file = confinedPath(origin_.folder, relative, origin_.root);
      if (std::error_code ignored; file && fs::is_regular_file(*file, ignored)) {
        if (std::ranges::count(files_, *file) > 0) return;
        files_.push_back(*file);
        return add(read(*file, relative.generic_string(), location), relative.parent_path());
      }
      if (!name.starts_with("Assets/") || rest.find('/') == std::string::npos) break;
    }
    throw ShaderError(
        {{.id = "include",
          .message = fmt::format(
              "Cannot find {} in the shader's folder, or it is hidden, or there are more than {} includes.{}",
              name, kMaxIncludes, name.starts_with("..") ? kRootAdvice : ""),
          .location = location}});
  }

  const Origin& origin_;
  std::vector<fs::path>& files_;
  std::set<std::string_view> builtins_;
  glsl::ConditionTracker conditions_{{.allowsRedefinition = true}};
  std::size_t trackedPieces_ = 0;
};

}  // namespace

Code resolveIncludes(const Code& program, const Origin& origin, std::vector<fs::path>& files) {
  IncludeResolver resolver(origin, files);
  for (const CodePiece& piece : program) resolver.add(piece, {});
  return std::move(resolver.code);
}

}  // namespace mainimage::unity
