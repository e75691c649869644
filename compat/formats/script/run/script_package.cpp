#include "compat/formats/script/run/script_package.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_lexer.h"
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/script/run/script_json.h"
#include "generated/drawing_script.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxScriptFiles = 64;
constexpr std::size_t kMaxScriptControls = 64;
constexpr std::size_t kMaxUnsupported = 64;
constexpr std::size_t kMaxProgramBytes = 1 << 20;
constexpr int kTrialFrames = 3;

/// Names a control as its library suggests, or else after the variable that its line assigns to.
std::string controlNameAt(const Location& place, const std::string& suggestion,
                          const ScriptPackage& package) {
  static const Pattern identifier(R"(\A[A-Za-z]\w{0,63}\z)");
  static const Pattern assignment(R"((\w+)\s*[=:]\s*(?:\w+\.)?create[A-Z])");
  const std::optional<Match> variable = assignment.find(place.text);
  const std::string stem = identifier.isIn(suggestion) ? suggestion
                           : variable                  ? std::string((*variable)[1])
                                                       : "control";
  const auto isTaken = [&](const std::string& name) {
    return std::ranges::count(package.controls, name, &ScriptControl::name) > 0;
  };
  std::string name = stem;
  for (int number = 2; isTaken(name); ++number) name = fmt::format("{}{}", stem, number);
  return name;
}

/// Adds the calls of unsupported functions that the trial did not reach, unless the script has its own.
void findUnsupportedCalls(ScriptPackage& package, const std::set<std::string, std::less<>>& names) {
  const std::string all = textOf(package.scripts);
  const auto isDefined = [&](std::string_view name) {
    return Pattern(fmt::format(R"(\bfunction\s+{0}\b|\b{0}\s*(=[^=]|\([^()]*\)\s*\{{))", name)).isIn(all);
  };
  std::set<std::string_view> seen;
  CodeLexer lexer(all, Language::JavaScript);
  Lexeme last;
  for (Lexeme token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    if (token.isSpaceOrComment()) continue;
    // The text() of a response takes no argument.
    const bool isCall =
        token.text == "(" && names.contains(last.text) && all.compare(last.offset, 6, "text()") != 0;
    if (isCall && seen.insert(last.text).second && !isDefined(last.text))
      package.unsupported.try_emplace(fmt::format("{}()", last.text),
                                      locateOffset(package.scripts, last.offset));
    last = token;
  }
}

std::string preludeWith(const std::string& library) {
  return fmt::format("{}{}{}", kBrowserPrelude, kDrawingScript, library);
}

}  // namespace

std::map<std::string, std::string> uniformTypesOf(const ScriptProgram& program) {
  static const Pattern declaration(
      R"(\buniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s*(\[[^\]]*\]|\{[^}]*\}|\w+\s*\{[^}]*\})?([^;]*);)");
  static const Pattern declarator(R"((\w+)\s*(\[[^\]]*\])?)");
  const std::string code = withoutComments(program.vertex + '\n' + program.fragment);
  std::map<std::string, std::string> types;
  for (const Match& match : declaration.findAll(code)) {
    for (const Match& name : declarator.findAll(match[3]))
      types[std::string(name[1])] =
          fmt::format("{}{}", match[1], match[2].empty() && name[2].empty() ? "" : "[]");
  }
  return types;
}

PackageRun::PackageRun(ScriptPackage package, ScriptCodeReader readCode,
                       const std::function<std::string(const std::string&)>& preludeOf)
    : package_(std::move(package)),
      readCode_(std::move(readCode)),
      engine_(environmentWith(preludeOf ? preludeOf(preludeWith(package_.library))
                                        : preludeWith(package_.library))) {}

void PackageRun::setUp(const Json& input) {
  engine_.call("beginFrame", input);
  for (std::size_t index = package_.firstToRun; index < package_.scripts.size(); ++index) {
    const CodePiece& script = package_.scripts[index];
    package_.modules.contains(index) ? engine_.runModule(script) : engine_.run(script);
  }
  engine_.call("setUp");
}

void PackageRun::drawFrame(const Json& input) {
  engine_.call("beginFrame", input);
  engine_.call("drawFrame");
}

ScriptFrame PackageRun::takeFrame() {
  const Json drawn = engine_.call("takeFrameWithMeshes");
  ScriptFrame frame = readScriptFrame(drawn, package_, meshes_);
  restartsOnResize_ = drawn.value("restartsOnResize", Json()) == true;
  return frame;
}

ScriptEnvironment PackageRun::environmentWith(std::string prelude) {
  const auto textOfElement = [this](const Json& given) {
    const auto element = package_.elements.find(given.at(0));
    return element == package_.elements.end() ? Json() : Json(element->second);
  };
  const auto findModule = [this](const std::string& name, const std::string& importer) {
    const auto found = package_.imports.find({importer, name});
    return found == package_.imports.end() ? std::nullopt : std::optional(package_.scripts[found->second]);
  };
  return {std::move(prelude),
          {{"readCode", [this](const Json& given) { return readCode(given.at(0)); }},
           {"addProgram",
            [this](const Json& given) {
              return addProgram({given.at(0), given.at(1), given.size() > 2 ? given[2] : ""});
            }},
           {"addMedia",
            [this](const Json& given) {
              return addMedia(given.at(0), given.at(1),
                              given.size() > 2 ? readScriptSampler(given[2]) : Sampler());
            }},
           {"addControl", [this](const Json& given) { return addControl(given.at(0)); }},
           {"reportUnsupported", [this](const Json& given) { return reportUnsupported(given.at(0)); }},
           {"textOfElement", textOfElement}},
          findModule};
}

Json PackageRun::readCode(const std::string& name) {
  if (!package_.files.contains(name)) {
    if (!readCode_)
      refuse(fmt::format("The script loads {} too late. Load it at the start.", printable(name, 80)));
    if (package_.files.size() == kMaxScriptFiles) refuse("The script loads too many files.");
    std::optional<Code> code = readCode_(name);
    if (!code) return {};
    package_.files[name] = std::move(*code);
  }
  return textOf(package_.files[name]);
}

Json PackageRun::addProgram(const ScriptProgram& program) {
  std::vector<ScriptProgram>& programs = package_.programs;
  const std::size_t index = std::ranges::find(programs, program) - programs.begin();
  if (index == programs.size()) {
    if (!readCode_)
      refuse(
          "The script makes this shader too late, or from values that change. Make it at the start, and "
          "pass such values as uniforms.");
    if (index == kMaxBuffers ||
        program.vertex.size() + program.fragment.size() + program.settings.size() > kMaxProgramBytes)
      refuse(fmt::format("A script may make {} shaders of up to 1 MiB.", kMaxBuffers));
    programs.push_back(program);
  }
  return {{"pass", index}, {"uniforms", uniformTypesOf(program)}};
}

Json PackageRun::addMedia(const std::string& kind, const std::string& path, const Sampler& sampler) {
  const Channel channel = {.kind = kind == "camera"  ? ChannelKind::Webcam
                                   : kind == "video" ? ChannelKind::Video
                                                     : ChannelKind::Texture,
                           .media = {path},
                           .sampler = sampler};
  std::vector<Channel>& media = package_.media;
  const std::size_t index = std::ranges::find(media, channel) - media.begin();
  if (index == media.size()) {
    if (!readCode_)
      refuse(fmt::format("The script loads this {} too late. Load it at the start.", printable(kind, 9)));
    if (index == kMaxChannels) refuse(fmt::format("A script may load {} images and videos.", kMaxChannels));
    media.push_back(channel);
  }
  return index;
}

// Controls are told apart by their order. One that is made after the trial keeps its initial value.
Json PackageRun::addControl(const Json& description) {
  std::vector<ScriptControl>& controls = package_.controls;
  if (readCode_ && controlCount_ == controls.size() && controls.size() < kMaxScriptControls) {
    const UniformHint hint = {description.value("lowest", 0.), description.value("highest", 0.),
                              description.value("step", 0.), description.value("isColor", false),
                              printable(description.value("label", ""), 80)};
    controls.push_back({controlNameAt(engine_.callSite(), description.value("name", ""), package_),
                        {.constant = description.at("initial").get<UniformValue>(), .hint = hint}});
  }
  return controlCount_ < controls.size() ? controls[controlCount_++].name : "";
}

Json PackageRun::reportUnsupported(const std::string& what) {
  const std::string name = printable(what, 80);
  if (package_.unsupported.contains(name)) return {};
  // The user got no warning of it, and must not get a wrong image in silence.
  if (!readCode_) refuse(fmt::format("The script uses {}, which is not reproduced here.", name));
  if (package_.unsupported.size() < kMaxUnsupported) package_.unsupported[name] = engine_.callSite();
  return {};
}

void PackageRun::refuse(const std::string& message) const {
  throw ShaderError({{.id = "script-unsupported", .message = message, .location = engine_.callSite()}});
}

ScriptTrial tryScript(ScriptPackage& package, const ScriptCodeReader& readCode) {
  ScriptInput input = {.size = {1283, 719}, .date = kTrialDate};
  PackageRun run(package, readCode);
  run.setUp(toJson(input));
  ScriptTrial trial;
  for (; input.frame < kTrialFrames; ++input.frame) {
    input.seconds = static_cast<double>(input.frame) * input.secondsSinceLastFrame;
    run.drawFrame(toJson(input));
    trial.frames.push_back(run.takeFrame());
  }
  package = run.package();
  findUnsupportedCalls(package, run.engine().call("unsupportedCalls"));

  const std::array<int, 2> canvas = trial.frames.front().layers.at(0).size;
  if (canvas == input.size) return trial;
  const ScriptInput other = {
      .size = {701, 1003}, .date = kTrialDate, .media = MediaSizes(package.media.size(), {333, 555})};
  PackageRun otherRun(package, readCode);
  otherRun.setUp(toJson(other));
  otherRun.drawFrame(toJson(other));
  if (otherRun.takeFrame().layers.at(0).size == canvas) trial.fixedSize = canvas;
  return trial;
}

}  // namespace mainimage
