#include "compat/formats/unity/shaderlab.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage::unity {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::size_t kMaxBlocks = 256;  // Finding a block's line number reads the whole text.

UniformValue numbersIn(std::string_view text) {
  static const Pattern number(R"(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)");
  UniformValue numbers;
  for (const Match& match : number.findAll(text)) numbers.push_back(leadingNumber(match[0]));
  return numbers;
}

std::vector<Property> readProperties(std::string_view text) {
  static const Pattern property(
      R"re((\w+)\s*\(\s*"[^"\n]*"\s*,\s*(\w+)\s*(\([^()]*\))?\s*\)\s*=\s*(?:"(\w*)"|(\([^()]*\)|[-+.\d]\S*)))re");
  std::vector<Property> properties;
  for (const Match& match : property.findAll(text)) {
    Property& read = properties.emplace_back(Property{.name = std::string(match[1]),
                                                      .binding = {.constant = numbersIn(match[5])},
                                                      .isTexture = match[5].empty(),
                                                      .texture = lowercase(std::string(match[4]))});
    read.binding.hint.isColor = lowercase(std::string(match[2])) == "color";
    if (read.binding.constant.size() == 3) read.binding.constant.push_back(1);
    if (const UniformValue range = numbersIn(match[3]); range.size() == 2)
      read.binding.hint = {range[0], range[1]};
  }
  return properties;
}

/// Returns a #define for each shader keyword that a new material has switched on.
std::string defaultKeywords(std::string_view settings, std::string_view program) {
  static const Pattern drawer(
      R"re(\[\s*(Toggle|KeywordEnum)\s*(?:\(([^()]*)\))?\s*\]\s*(?:\[[^\]]*\]\s*)*(\w+)[^=\n]*=\s*(\d))re");
  static const Pattern variants(
      R"(#\s*pragma\s+(multi_compile|shader_feature)(?:_local)?(?:_fragment|_vertex)?[ \t]+(.*))");
  std::string chosen;
  for (const Match& match : drawer.findAll(settings)) {
    const std::vector<std::string_view> words = wordsOf(match[2]);
    const std::size_t value = match[4][0] - '0';
    if (match[1] == "KeywordEnum" && value < words.size())
      chosen += fmt::format("{}_{} ", match[3], words[value]);
    if (match[1] == "Toggle" && value > 0)
      chosen += words.empty() ? fmt::format("{}_ON ", match[3]) : fmt::format("{} ", words[0]);
  }
  chosen = lowercase(chosen);
  std::string defines;
  for (const Match& match : variants.findAll(program)) {
    const std::vector<std::string_view> keywords = wordsOf(match[2]);
    auto keyword = std::ranges::find_if(
        keywords, [&](std::string_view each) { return countWord(chosen, lowercase(std::string(each))) > 0; });
    const bool mayHaveNone = match[1] == "shader_feature" && keywords.size() == 1;
    if (keyword == keywords.end() && !mayHaveNone) keyword = keywords.begin();
    if (keyword != keywords.end()) defines += fmt::format("#define {} 1\n", *keyword);
  }
  return defines;
}

class ShaderLabReader {
 public:
  explicit ShaderLabReader(const Code& code)
      : code_(code), text_(textOf(code)), bare_(withoutComments(text_)) {}

  ShaderLab read() {
    static const Pattern name(R"re(\bShader\s*"([^"\n]*)")re");
    static const Pattern opener(R"(\b(CG|HLSL)(PROGRAM|INCLUDE)\b)");
    static const Pattern auxiliary(
        R"re((?i)"LightMode"\s*=\s*"(ShadowCaster|Depth\w*|Meta|ForwardAdd|Deferred|\w*MotionVectors)")re");
    if (const auto match = name.find(bare_)) lab_.name = (*match)[1];
    std::size_t from = 0;
    for (std::optional<Match> block; (block = opener.find(bare_, from));) {
      const std::string closer = fmt::format("END{}", (*block)[1]);
      const std::size_t end = bare_.find(closer, block->end);
      if (end == kNotFound)
        fail("syntax", fmt::format("This {} has no {}.", (*block)[0], closer), block->start);
      const std::string_view settings = std::string_view(bare_).substr(from, block->start - from);
      if (lab_.properties.empty()) lab_.properties = readProperties(settings);
      from = end;
      if (passStart_ != kNotFound && countWord(settings, "SubShader") > 0) break;
      if ((*block)[2] == "INCLUDE") {
        if (lab_.program.size() >= kMaxBlocks)
          fail("too-large", fmt::format("A pass may be made of at most {} blocks.", kMaxBlocks),
               block->start);
        lab_.program.insert(lab_.program.end() - (passStart_ == kNotFound ? 0 : 1), pieceOf(block->end, end));
      } else if (auxiliary.isIn(settings)) {
        continue;
      } else if (passStart_ != kNotFound) {
        ++lab_.otherPasses;
      } else {
        passStart_ = block->start;
        lab_.program.push_back(pieceOf(block->end, end));
      }
    }
    if (passStart_ == kNotFound)
      fail("no-entry-point", "There is no CGPROGRAM or HLSLPROGRAM that draws colour.", 0);
    readPassSettings();
    return lab_;
  }

 private:
  [[noreturn]] void fail(const char* id, const std::string& message, std::size_t offset) const {
    throw ShaderError({{.id = id, .message = message, .location = locateOffset(code_, offset)}});
  }

  [[nodiscard]] CodePiece pieceOf(std::size_t start, std::size_t end) const {
    const Location location = locateOffset(code_, start);
    return {location.file, text_.substr(start, end - start), location.line};
  }

  void readPassSettings() {
    static const Pattern pragma(
        R"(^[ \t]*#[ \t]*pragma[ \t]+(vertex|fragment|surface|geometry|hull)[ \t]+(\w+))");
    static const Pattern blend(R"((?i)\bBlend\s+SrcAlpha\b)");
    lab_.blendsByAlpha = blend.isIn(std::string_view(bare_).substr(0, passStart_));
    const std::string program = withoutComments(textOf(lab_.program));
    for (const Match& match : pragma.findAll(program)) {
      if (match[1] == "vertex" || match[1] == "fragment") {
        (match[1] == "vertex" ? lab_.vertexFunction : lab_.fragmentFunction) = match[2];
        continue;
      }
      const bool isSurface = match[1] == "surface";
      throw ShaderError(
          {{.id = isSurface ? "unity-surface" : "unity-stage",
            .message = isSurface ? "This is a surface shader, which needs Unity's lighting and a scene. Only "
                                   "unlit vertex and fragment passes can be played."
                                 : "Geometry and tessellation shaders cannot be played on a flat quad.",
            .location = locateOffset(lab_.program, match.start)}});
    }
    lab_.program.insert(lab_.program.begin(),
                        {"", defaultKeywords(std::string_view(bare_).substr(0, passStart_), program)});
    if (lab_.vertexFunction.empty() || lab_.fragmentFunction.empty())
      fail("no-entry-point", "This pass needs a #pragma vertex and a #pragma fragment.", passStart_);
  }

  const Code& code_;
  std::string text_;
  std::string bare_;
  std::size_t passStart_ = kNotFound;
  ShaderLab lab_;
};

}  // namespace

ShaderLab readShaderLab(const Code& code) {
  return ShaderLabReader(code).read();
}

bool holdsUnityProgram(std::string_view code) {
  return countWord(code, "CGPROGRAM") + countWord(code, "HLSLPROGRAM") > 0;
}

}  // namespace mainimage::unity
