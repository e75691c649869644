#include "compat/formats/isf/write_header.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/isf/isf.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/model/size_formula.h"

namespace mainimage::isf {
namespace {

using glsl::BaseType;

/// Some hosts clamp a DEFAULT to its range, which is 0 to 1 if none is given.
nlohmann::ordered_json rangeAround(double value, const UniformHint& hint) {
  const double reach = std::max(1.0, 2 * std::abs(value));
  const bool hasRange = hint.lowest != hint.highest;
  return {{"DEFAULT", value},
          {"MIN", hasRange    ? std::min({hint.lowest, hint.highest, value})
                  : value < 0 ? -reach
                              : 0},
          {"MAX", hasRange ? std::max({hint.lowest, hint.highest, value}) : reach}};
}

ChannelCode codeOfImage(const std::string& name, const Channel& channel) {
  const bool isUpsideDown = channel.kind != ChannelKind::Buffer && !channel.sampler.flip;
  // The web library cannot parse brackets or commas in a macro's argument.
  return {fmt::format("{}IMG_NORM_PIXEL({}, uv)", isUpsideDown ? "uv.y = 1. - uv.y, " : "", name),
          fmt::format("IMG_SIZE({})", name), channel.sampler};
}

}  // namespace

HeaderWriter::HeaderWriter(const Shader& shader)
    : shader_(shader),
      names_{"RENDERSIZE",
             "TIME",
             "TIMEDELTA",
             "DATE",
             "FRAMEINDEX",
             "PASSINDEX",
             "IMG_SIZE",
             "IMG_PIXEL",
             "IMG_NORM_PIXEL",
             "IMG_THIS_PIXEL",
             "IMG_THIS_NORM_PIXEL",
             "isf_FragNormCoord",
             "hostInput_isf_FragNormCoord"} {}

void HeaderWriter::addPass(const Pass& pass) {
  OrderedJson json = OrderedJson::object();
  if (pass.kind == PassKind::Buffer) {
    const BufferSettings& target = pass.target;
    json["TARGET"] = nameOfBuffer(pass);
    if (target.isPersistent) json["PERSISTENT"] = true;
    if (target.format != PixelFormat::Rgba8) json["FLOAT"] = true;
    const auto variable = [&](std::string_view name) {
      const auto binding = shader_.uniforms.find(name);
      if (binding == shader_.uniforms.end()) return fmt::format("${}", name);
      return '$' + addControl({binding->first, {BaseType::Float}, binding->second});
    };
    if (!target.width.empty()) json["WIDTH"] = replaceSizeUniforms(target.width, variable);
    if (!target.height.empty()) json["HEIGHT"] = replaceSizeUniforms(target.height, variable);
  }
  passes_.push_back(std::move(json));
}

ChannelCode HeaderWriter::addChannel(const Pass& pass, const Channel& channel) {
  if (channel.sampler.filter == Filter::Mipmap)
    warn(pass, "ISF has no mipmaps, so an image that is shown reduced will be sharper and may flicker.");
  const std::string stem = std::filesystem::path(channel.media.path).stem().string();
  switch (channel.kind) {
    case ChannelKind::Buffer: {
      const auto writer = std::ranges::find_if(shader_.passes, [&](const Pass& each) {
        return each.kind == PassKind::Buffer && each.buffer == channel.buffer;
      });
      if (writer == shader_.passes.end()) return {"vec4(0)", "RENDERSIZE"};
      const std::string name = nameOfBuffer(*writer);
      if (writer->target.isSized() || pass.target.isSized()) return codeOfImage(name, channel);
      // In its first frame the web library knows no buffer's size, which IMG_NORM_PIXEL needs.
      return {fmt::format("IMG_PIXEL({}, pixel)", name), "RENDERSIZE", channel.sampler};
    }
    case ChannelKind::Texture: {
      if (stem.starts_with(kTestCardPrefix))
        return codeOfImage(addInput(stem, stem.substr(kTestCardPrefix.size()), InputType::Image), channel);
      const std::string name = nameFor(channel.media.path, stem + "Image");
      imported_[name] = {{"PATH", channel.media.path}};
      return codeOfImage(name, channel);
    }
    case ChannelKind::Video:
    case ChannelKind::Webcam:
      if (channel.kind == ChannelKind::Video)
        warn(pass, "ISF cannot import a video, so it became an image input.");
      return codeOfImage(addInput("video " + stem, "inputImage", InputType::Image), channel);
    case ChannelKind::Music:
    case ChannelKind::MusicStream:
    case ChannelKind::Microphone: {
      if (channel.kind != ChannelKind::Microphone)
        warn(pass, "ISF cannot import audio, so it became an audio input.");
      const std::string spectrum =
          addInput("audio spectrum", "spectrum", InputType::AudioFft, {{"MAX", 512}});
      const std::string wave = addInput("audio wave", "waveform", InputType::Audio, {{"MAX", 512}});
      return {fmt::format("vec4(mix(IMG_NORM_PIXEL({}, uv).r, IMG_NORM_PIXEL({}, uv).r, clamp(2. * uv.y - "
                          ".5, 0., 1.)), 0, 0, 1)",
                          spectrum, wave),
              "vec2(512, 2)", channel.sampler};
    }
    case ChannelKind::Keyboard:
      warn(pass, "ISF has no keyboard, so no key is ever pressed.");
      return {"vec4(0, 0, 0, 1)", "vec2(256, 3)"};
    default: failPort(pass, "It reads a cubemap or a volume, and ISF's hosts share only flat images.");
  }
}

std::string HeaderWriter::addUniform(const Pass& pass, const porting::PlainUniform& uniform) {
  const auto addPoint = [&](const char* source, const char* name, const char* label) {
    return addInput(source, name, InputType::Point,
                    {{"LABEL", label}, {"DEFAULT", {0, 0}}, {kFollowsKey, source}});
  };
  if (uniform.name == kPointerUniform) {
    return fmt::format("vec3({0}, {0} != vec2(0))", addPoint("iPointer.xy", "pointer", "Pointer, in pixels"));
  }
  switch (uniform.binding.semantic) {
    case UniformSemantic::Resolution: return "vec3(RENDERSIZE, 1)";
    case UniformSemantic::Seconds: return "TIME";
    case UniformSemantic::SecondsSinceLastFrame: return "TIMEDELTA";
    case UniformSemantic::Frame: return "FRAMEINDEX";
    case UniformSemantic::FrameRate: return "TIMEDELTA > 0. ? 1. / TIMEDELTA : 60.";
    case UniformSemantic::Date: return "DATE - vec4(0, 1, 0, 0)";
    case UniformSemantic::ShadertoyMouse: {
      const std::string drag = addPoint("iMouse.xy", "mouse", "Mouse, in pixels");
      return fmt::format("vec4({}, {})", drag, addPoint("iMouse.zw", "mouseClick", "Click, in pixels"));
    }
    case UniformSemantic::Constant: {
      const bool isControl = uniform.type.isScalar() || uniform.type.isVector();
      if (isControl && uniform.name != "iSampleRate") return addControl(uniform);
      return porting::valueInGlsl(uniform.binding, uniform.type, true);
    }
    default:
      if (uniform.name == kWindowSizeUniform)
        failPort(pass, "It has a size of its own and reads the window's, which ISF does not provide.");
      failPort(pass, "ISF has nothing like the uniform {}.", uniform.name);
  }
}

std::string HeaderWriter::addControl(const porting::PlainUniform& uniform) {
  const glsl::Type& type = uniform.type;
  const UniformHint& hint = uniform.binding.hint;
  UniformValue value = uniform.binding.constant;
  value.resize(type.rows);
  const auto add = [&](InputType kind, OrderedJson fields, const std::string& component = "") {
    if (!hint.label.empty()) fields["LABEL"] = hint.label + component;
    return addInput(uniform.name + component, uniform.name + component, kind, fields);
  };
  if (hint.isEvent) return add(InputType::Event, OrderedJson::object());
  if (hint.isColor && type.base == BaseType::Float && type.rows >= 3) {
    value.resize(4, 1);
    return add(InputType::Color, {{"DEFAULT", value}}) + (type.rows == 3 ? ".rgb" : "");
  }
  if (type == glsl::Type{BaseType::Float, 2}) {
    OrderedJson fields = {{"DEFAULT", value}};
    if (hint.lowest != hint.highest)
      fields.update({{"MIN", {hint.lowest, hint.lowest}}, {"MAX", {hint.highest, hint.highest}}});
    return add(InputType::Point, fields);
  }
  std::vector<std::string> components;
  for (int i = 0; i < type.rows; ++i) {
    const bool isBool = type.base == BaseType::Bool;
    OrderedJson fields = isBool ? OrderedJson{{"DEFAULT", value[i] != 0}} : rangeAround(value[i], hint);
    for (const UniformChoice& choice : hint.choices) {
      fields["VALUES"].push_back(choice.value);
      fields["LABELS"].push_back(choice.label);
    }
    components.push_back(add(isBool                         ? InputType::Bool
                             : type.base == BaseType::Float ? InputType::Float
                                                            : InputType::Long,
                             fields, type.rows == 1 ? "" : std::string(1, "XYZW"[i])));
  }
  if (type.rows == 1 && type.base != BaseType::Uint) return components.front();
  return fmt::format("{}({})", keywordOf(type), fmt::join(components, ", "));
}

std::string HeaderWriter::text(const Credit& credit) const {
  OrderedJson json = {
      {"ISFVSN", "2"}, {"DESCRIPTION", credit.title}, {"CREDIT", credit.author}, {"INPUTS", inputs_}};
  if (!imported_.empty()) json["IMPORTED"] = imported_;
  if (passes_.size() > 1) json["PASSES"] = passes_;
  // Untrusted text must not end the comment.
  return fmt::format(
      "/*{}*/\n",
      absl::StrReplaceAll(json.dump(2, ' ', true, OrderedJson::error_handler_t::replace), {{"*/", "*\\/"}}));
}

std::vector<std::string> HeaderWriter::importedFiles() const {
  std::vector<std::string> files;
  for (const OrderedJson& image : imported_) files.push_back(image["PATH"]);
  return files;
}

std::string HeaderWriter::nameFor(const std::string& key, const std::string& preferred) {
  static const Pattern unusable(R"(\A(?:[\W\d_]|gl_|isf_)+|\W|__+)");
  const auto [entry, isNew] = namesByKey_.try_emplace(key);
  if (!isNew) return entry->second;
  const std::string name = unusable.replace(preferred, "");
  return entry->second = *names_.insert(porting::uniqueName(name.empty() ? "value" : name, names_)).first;
}

std::string HeaderWriter::addInput(const std::string& key, const std::string& preferred, InputType type,
                                   const OrderedJson& fields) {
  const bool isNew = !namesByKey_.contains(key);
  std::string name = nameFor(key, preferred);
  if (isNew) inputs_.emplace_back(OrderedJson{{"NAME", name}, {"TYPE", wordFor(type)}}).update(fields);
  return name;
}

std::string HeaderWriter::nameOfBuffer(const Pass& writer) {
  return nameFor(nameOf(writer), fmt::format("buffer{:c}", 'A' + writer.buffer));
}

void HeaderWriter::warn(const Pass& pass, const std::string& message) {
  if (std::ranges::count(notes_, message, &Diagnostic::message) == 0)
    notes_.push_back({Severity::Warning, "not-in-isf", message, nameOf(pass)});
}

}  // namespace mainimage::isf
