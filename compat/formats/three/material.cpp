#include "compat/formats/three/material.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "generated/three_chunks.h"

namespace mainimage::three {
namespace {

constexpr const char* kAddedCodeName = "three.js";
constexpr std::size_t kMaxExpandedBytes = 4 << 20;
constexpr int kMaxChunkDepth = 16;

const Pattern& chunkInclude() {
  static const Pattern include(R"(^[ \t]*#include +<(\w+)>)");
  return include;
}

std::optional<std::string_view> findOwnChunk(std::string_view name) {
  static const Pattern heading(R"((?:^//# .*\n)+)");
  const std::string_view text = kThreeChunks;
  const std::vector<Match> headings = heading.findAll(text);
  for (std::size_t index = 0; index < headings.size(); ++index) {
    const std::size_t end = index + 1 < headings.size() ? headings[index + 1].start : text.size();
    if (countWord(headings[index][0], name) > 0)
      return text.substr(headings[index].end, end - headings[index].end);
  }
  return std::nullopt;
}

class ChunkExpander {
 public:
  explicit ChunkExpander(const MaterialSettings& settings) : settings_(settings) {}

  Code expand(const Code& code) && {
    for (const CodePiece& piece : code) add(piece, 0);
    return std::move(result_);
  }

 private:
  void add(const CodePiece& piece, int depth) {
    std::size_t done = 0;
    int line = 0;
    const auto addUpTo = [&](std::size_t end) {
      const std::string text = piece.text.substr(done, end - done);
      result_.push_back({piece.file, text, piece.firstLine + line});
      line += static_cast<int>(std::ranges::count(text, '\n'));
    };
    bytes_ += piece.text.size() + 1;
    const std::string code = withoutComments(piece.text);
    for (const Match& include : chunkInclude().findAll(code)) {
      addUpTo(include.start);
      done = include.end;
      const auto fail = [&](const char* id, const std::string& message) {
        throw ShaderError({{.id = id, .message = message, .location = locate(piece, line + 1)}});
      };
      if (depth == kMaxChunkDepth || bytes_ > kMaxExpandedBytes)
        fail("too-large", "These chunks include each other too often.");
      const std::string name(include[1]);
      const auto given = settings_.chunks.find(name);
      const std::optional<std::string_view> text =
          given != settings_.chunks.end() ? given->second : findOwnChunk(name);
      if (!text) fail("unsupported-chunk", fmt::format("The three.js chunk <{}> is not supported.", name));
      add({fmt::format("<{}>", name), std::string(text.value_or(""))}, depth + 1);
    }
    addUpTo(piece.text.size());
  }

  const MaterialSettings& settings_;
  Code result_;
  std::size_t bytes_ = 0;
};

bool usesUndeclared(std::string_view code, std::string_view name) {
  return countWord(code, name) > 0 &&
         !Pattern(fmt::format(R"(\b(vec|mat)[234]\s+(\w+\s*,\s*)*{}\b)", name)).isIn(code);
}

bool usesUndeclaredAttribute(std::string_view code, std::string_view name) {
  return countWord(code, name) > 0 &&
         !Pattern(
              fmt::format(R"(\b(attribute|in)\s+(\w+\s+)?vec[234]\s+(\w+\s*,\s*)*{}\s*(,\s*\w+\s*)*;)", name))
              .isIn(code);
}

/// Returns the built-in functions that the code calls. Code for older revisions may define them itself.
std::string functionsUsedBy(const std::string& code) {
  static const Pattern builtIn(
      R"(\b((?:float|vec[34])\s+)?(luminance|\w+Transfer[EO]{2}TF|sRGBToLinear|LinearTosRGB|\w+ToneMapping)\b)");
  std::set<std::string_view> used;
  std::set<std::string_view> defined;
  for (const Match& match : builtIn.findAll(code)) {
    if (const std::optional<std::string_view> group = findOwnChunk(match[2]))
      (match[1].empty() ? used : defined).insert(*group);
  }
  std::string text;
  for (const std::string_view group : used) text += defined.contains(group) ? "" : group;
  return text;
}

/// Returns only the lines that the code needs, so that a port of it stays short.
std::string headerFor(std::string_view code, const MaterialSettings& settings, bool isVertex) {
  const auto uses = [&](std::string_view word) { return countWord(code, word) > 0; };
  std::string header;
  if (settings.isGlsl3 || (!settings.isRaw && uses("__VERSION__"))) header += "#version 300 es\n";
  for (const std::string& define : settings.defines) header += fmt::format("#define {}\n", define);
  if (uses("UNROLLED_LOOP_INDEX")) header += "#define UNROLLED_LOOP_INDEX i\n";
  if (isVertex) {
    for (const auto& [type, name] : {std::pair("vec3", "position"), {"vec3", "normal"}, {"vec2", "uv"}}) {
      if (!settings.isRaw && usesUndeclaredAttribute(code, name))
        header += fmt::format("{} {} {};\n", settings.isGlsl3 ? "in" : "attribute", type, name);
    }
    return header;
  }
  if (!settings.toneMapping.empty())
    header += fmt::format("#define TONE_MAPPING\n#define toneMapping {}ToneMapping\n", settings.toneMapping);
  if (uses("linearToOutputTexel"))
    header +=
        fmt::format("#define linearToOutputTexel {}TransferOETF\n", settings.encodesSrgb ? "sRGB" : "Linear");
  return header + functionsUsedBy(header + std::string(code)) + settings.declarations;
}

Code completeStage(const Code& stage, const MaterialSettings& settings, bool isVertex) {
  Code code = ChunkExpander(settings).expand(stage);
  const std::string text = withoutComments(textOf(code));
  const std::string header = code.empty() ? "" : headerFor(text, settings, isVertex);
  if (!header.empty() && !trim(text).starts_with("#version"))
    code.insert(code.begin(), {kAddedCodeName, header});
  return code;
}

}  // namespace

MaterialSettings readMaterialSettings(const std::string& json) try {
  const Json given = Json::parse(json);
  MaterialSettings settings;
  const auto read = [&]<typename Value>(const char* key, Value& value) { value = given.value(key, value); };
  read("isRaw", settings.isRaw);
  read("isGlsl3", settings.isGlsl3);
  read("defines", settings.defines);
  read("declarations", settings.declarations);
  read("chunks", settings.chunks);
  read("toneMapping", settings.toneMapping);
  read("encodesSrgb", settings.encodesSrgb);
  return settings;
} catch (const Json::exception&) {
  throw ShaderError("script-error", "A material's defines or a ShaderChunk are not text.");
}

ProgramSource completeMaterial(const ProgramSource& source, const MaterialSettings& settings) {
  return {completeStage(source.fragment, settings, false), completeStage(source.vertex, settings, true)};
}

HostConventions materialConventions() {
  const UniformBinding identity = {.constant = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
  return {.uniforms = {{"modelMatrix", identity},
                       {"viewMatrix", identity},
                       {"modelViewMatrix", identity},
                       {"projectionMatrix", identity},
                       {"normalMatrix", {.constant = {1, 0, 0, 0, 1, 0, 0, 0, 1}}},
                       {"cameraPosition", {.constant = {0, 0, 1}}},
                       {"isOrthographic", {.constant = {1}}},
                       {"toneMappingExposure", {.constant = {1}}}},
          .prelude = std::string(findOwnChunk("uniforms").value_or("")),
          .imageSampler = {Filter::Mipmap, Wrap::Clamp, true}};
}

bool reliesOnThree(std::string_view fragment, std::string_view vertex) {
  const auto hasChunk = [](std::string_view code) {
    return code.find("#include") != std::string_view::npos && chunkInclude().isIn(code);
  };
  return hasChunk(fragment) || hasChunk(vertex) || usesUndeclared(vertex, "projectionMatrix") ||
         usesUndeclared(vertex, "position") || usesUndeclared(fragment, "cameraPosition");
}

}  // namespace mainimage::three
