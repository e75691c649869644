#include "compat/formats/folder/channel_directives.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/formats/common/channels.h"
#include "compat/media/media_format.h"
#include "compat/media/stock_media.h"

namespace mainimage::folder {
namespace {

template <typename Value>
struct Keyword {
  std::string_view word;
  Value value;
};

using enum ChannelKind;

constexpr auto kMinFilters =
    std::to_array<Keyword<MinFilter>>({{"Linear", {false, false, false}},
                                       {"Nearest", {false, true, false}},
                                       {"LinearMipMapLinear", {true, false, false}},
                                       {"LinearMipMapNearest", {true, false, true}},
                                       {"NearestMipMapLinear", {true, true, false}},
                                       {"NearestMipMapNearest", {true, true, true}}});
constexpr auto kMagFilters = std::to_array<Keyword<bool>>({{"Linear", false}, {"Nearest", true}});
constexpr auto kWrapModes = std::to_array<Keyword<Wrap>>(
    {{"Repeat", Wrap::Repeat}, {"Clamp", Wrap::Clamp}, {"Mirror", Wrap::Mirror}});
constexpr auto kSwitches = std::to_array<Keyword<bool>>({{"On", true}, {"Off", false}});
constexpr auto kTypes = std::to_array<Keyword<ChannelKind>>({{"Texture2D", Texture},
                                                             {"CubeMap", CubemapFile},
                                                             {"Volume", Volume},
                                                             {"Music", Music},
                                                             {"MusicStream", MusicStream},
                                                             {"Video", Video}});
constexpr auto kNamedSources = std::to_array<Keyword<ChannelKind>>(
    {{"Cube A", CubeBuffer}, {"Keyboard", Keyboard}, {"Microphone", Microphone}, {"Webcam", Webcam}});
constexpr auto kBufferNames =
    std::to_array<Keyword<int>>({{"Buffer A", 0}, {"Buffer B", 1}, {"Buffer C", 2}, {"Buffer D", 3}});

template <typename Value, std::size_t kCount>
std::optional<Value> valueFor(const std::array<Keyword<Value>, kCount>& choices, std::string_view word) {
  const auto* found = std::ranges::find(choices, word, &Keyword<Value>::word);
  return found == choices.end() ? std::nullopt : std::optional(found->value);
}

template <typename Value, std::size_t kCount>
std::string_view wordFor(const std::array<Keyword<Value>, kCount>& choices, Value value) {
  const auto* found = std::ranges::find(choices, value, &Keyword<Value>::value);
  return found == choices.end() ? "" : found->word;
}

template <typename Value, std::size_t kCount>
Value takeChoice(Directive& directive, const std::array<Keyword<Value>, kCount>& choices) {
  const std::string word = directive.takeString("a value");
  std::vector<std::string_view> words;
  for (const Keyword<Value>& choice : choices) {
    if (choice.word == word) return choice.value;
    words.push_back(choice.word);
  }
  directive.fail(fmt::format("\"{}\" is not one of \"{}\".", word, fmt::join(words, "\", \"")));
}

/// The VS Code extension decides by the file's extension, and treats an unknown one as code.
ChannelKind kindOfFile(const std::string& path) {
  return channelKindOfExtension(path).value_or(Buffer);
}

bool isSingleChannelStockTexture(const std::string& path) {
  const StockAsset* stock = findStockByPath(path);
  return stock != nullptr && stock->kind == Texture && stock->channels == 1;
}

void setFilters(Sampler& sampler, MinFilter reduced, bool isMagNearest) {
  const bool isNearest = !reduced.isMipmapped && reduced.isNearest && isMagNearest;
  sampler.filter = reduced.isMipmapped ? Filter::Mipmap : isNearest ? Filter::Nearest : Filter::Linear;
  if (!isNearest && (isMagNearest || reduced.isNearest || reduced.isMipNearest))
    sampler.mixed = {isMagNearest, reduced.isNearest, reduced.isMipNearest};
}

}  // namespace

void ChannelRequest::read(Directive& directive) {
  if (!directive.take("::")) {
    source = directive.takeString("the channel's source");
    origin = directive;
    if (const StockAsset* stock = findStockByName(source)) {
      source = "https://www.shadertoy.com" + shadertoyPathOf(*stock);
      type = stock->kind;
    }
  } else if (directive.take("MinFilter")) {
    minFilter = takeChoice(directive, kMinFilters);
  } else if (directive.take("MagFilter")) {
    isMagNearest = takeChoice(directive, kMagFilters);
  } else if (directive.take("WrapMode")) {
    wrap = takeChoice(directive, kWrapModes);
  } else if (directive.take("Type")) {
    type = takeChoice(directive, kTypes);
  } else if (directive.take("VFlip")) {
    flip = takeChoice(directive, kSwitches);
  } else if (directive.take("RedOnly")) {
    redOnly = takeChoice(directive, kSwitches);
  } else {
    directive.fail("The settings of a channel are MinFilter, MagFilter, WrapMode, Type, VFlip and RedOnly.");
  }
  directive.expectEnd();
}

Channel ChannelRequest::channel(std::optional<ChannelKind> detected) const {
  Channel result{.kind = Buffer};
  if (const std::optional<ChannelKind> kind = valueFor(kNamedSources, source)) {
    result.kind = *kind;
  } else if (const std::optional<int> buffer = valueFor(kBufferNames, source)) {
    result.buffer = *buffer;
  } else {
    const ChannelKind kindOfSource = detected.value_or(kindOfFile(source));
    result.kind = type.value_or(kindOfSource);
    // In VS Code, "Texture2D" means only that the channel is not a cubemap.
    if (result.kind == Texture && !origin->isNote()) result.kind = kindOfSource;
    if (result.kind == Buffer && source.empty()) origin->fail("The channel names no file.");
    result.media.path = source;
  }
  result.redOnly = result.kind == Texture && redOnly.value_or(isSingleChannelStockTexture(source));
  result.sampler = {.wrap = wrap.value_or(Wrap::Repeat), .flip = flip.value_or(result.kind != CubemapFile)};
  setFilters(result.sampler, minFilter.value_or(MinFilter()), isMagNearest.value_or(false));
  const std::optional<MixedFilter> mixed = result.sampler.mixed;
  const Filter asked = result.sampler.filter;
  result.sampler = usableSampler(result);
  if (result.sampler.filter == asked) result.sampler.mixed = mixed;
  return result;
}

std::string directivesFor(int index, const Channel& channel, const std::string& file) {
  if (channel.kind == Unbound) return "";
  if (channel.kind == Keyboard) return fmt::format("#iKeyboard\n#define iChannel{} iKeyboard\n", index);

  const StockAsset* stock = file.empty() ? findStockByPath(channel.media.path) : nullptr;
  const std::string source = file == "self"                ? file
                             : stock != nullptr            ? std::string(stock->name)
                             : !file.empty()               ? std::string(kFileScheme) + file
                             : channel.kind == MusicStream ? channel.media.path
                             : channel.kind == Buffer ? std::string(wordFor(kBufferNames, channel.buffer))
                                                      : std::string(wordFor(kNamedSources, channel.kind));
  // An unsupported directive would break the shader in VS Code, so it is written as a "// @mainimage" note.
  const ChannelKind seenAs = kindOfFile(file);
  const bool isKnown = !file.empty() && seenAs != Volume && seenAs != Video &&
                       seenAs == (channel.kind == CubemapFile ? Texture : channel.kind);
  const std::string_view mark = isKnown ? "#" : kNotePrefix;
  std::string text = fmt::format("{}iChannel{} {}\n", mark, index, inQuotes(source));
  const auto set = [&](std::string_view prefix, const char* setting, std::string_view word) {
    text += fmt::format("{}iChannel{}::{} \"{}\"\n", prefix, index, setting, word);
  };

  const std::string_view type = wordFor(kTypes, channel.kind);
  if (!type.empty() && channel.kind != seenAs && stock == nullptr) set(mark, "Type", type);
  const Sampler& sampler = channel.sampler;
  const Sampler usual = usableSampler(
      {.kind = channel.kind, .sampler = {Filter::Linear, Wrap::Repeat, channel.kind != CubemapFile}});
  const bool isNearest = sampler.filter == Filter::Nearest;
  const MixedFilter mixed = sampler.mixed.value_or(MixedFilter{isNearest, isNearest});
  const MinFilter reduced{sampler.filter == Filter::Mipmap, mixed.isMinNearest, mixed.isMipNearest};
  if (reduced != MinFilter()) set(mark, "MinFilter", wordFor(kMinFilters, reduced));
  if (mixed.isMagNearest) set(mark, "MagFilter", wordFor(kMagFilters, true));
  if (sampler.wrap != usual.wrap) set(mark, "WrapMode", wordFor(kWrapModes, sampler.wrap));
  if (sampler.flip != usual.flip) set(kNotePrefix, "VFlip", wordFor(kSwitches, sampler.flip));
  if (channel.kind == Texture && (channel.redOnly || isSingleChannelStockTexture(file)))
    set(kNotePrefix, "RedOnly", wordFor(kSwitches, channel.redOnly));
  return text;
}

}  // namespace mainimage::folder
