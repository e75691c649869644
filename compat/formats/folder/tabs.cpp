#include "compat/formats/folder/tabs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/code_files.h"
#include "compat/media/media_library.h"
#include "compat/os/files.h"

namespace mainimage::folder {
namespace fs = std::filesystem;
namespace {

constexpr const char* kTabWords = "common|image|sound|buf(?:fer)?[-_ ]?[a-d]|cube(?:map)?(?:[-_ ]?a)?";
constexpr std::string_view kBufferTitle = "Buffer ";

std::string titleOfTab(std::string_view words) {
  const std::string name = lowercase(std::string(words));
  if (name.starts_with("buf")) return fmt::format("{}{:c}", kBufferTitle, name.back() - 'a' + 'A');
  return name == "common"           ? "Common"
         : name == "sound"          ? "Sound"
         : name.starts_with("cube") ? "Cube A"
                                    : "Image";
}

bool hasItsEntryPoint(const Tab& tab) {
  const std::string code = withoutComments(tab.code.text);
  if (tab.title == "Common") return true;
  return countWord(code, tab.title == "Sound"    ? "mainSound"
                         : tab.title == "Cube A" ? "mainCubemap"
                                                 : "mainImage") > 0;
}

bool hasTab(const Tabs& tabs, std::string_view title) {
  return std::ranges::count(tabs, title, &Tab::title) > 0;
}

/// Returns the buffer or the keyboard that a comment such as "iChannel0: Buffer B" names, or "".
std::string sourceInComments(std::string_view text, int channel) {
  constexpr const char* kSource = R"(\b(buf(?:fer)?[_ ]?[a-d]|keyboard)\b)";
  const Pattern hint(fmt::format(R"((?i)(?:channel ?{0}[ \t:=<>-]+(?:is |to )?{1}|)"
                                 R"({1}[ \t:=<>-]+(?:in |on |to )?i?channel ?{0}\b))",
                                 channel, kSource));
  const std::string code = withoutComments(text);
  for (const Match& match : hint.findAll(text)) {
    const std::string_view source = match[1].empty() ? match[2] : match[1];
    if (code[source.data() - text.data()] != ' ') continue;
    return lowercase(std::string(source)) == "keyboard" ? "Keyboard" : titleOfTab(source);
  }
  return "";
}

class TabConnector {
 public:
  explicit TabConnector(const Tabs& tabs)
      : tabs_(tabs), common_(std::ranges::find(tabs, "Common", &Tab::title)) {
    for (const Tab& tab : tabs) parts_[tab.file] = splitAtDirectives(tab.code);
  }

  PartsByFile connect(Diagnostics& warnings) && {
    const bool includesCommon =
        common_ != tabs_.end() && std::ranges::none_of(tabs_, [&](const Tab& tab) {
          return hasDirective(tab, [&](const Directive& each) { return each.namedFile() == common_->file; });
        });
    const Tab& image = *std::ranges::find(tabs_, "Image", &Tab::title);
    for (const Tab& tab : tabs_) {
      if (tab.title == "Common") continue;
      if (includesCommon) prepend(tab, fmt::format("include \"{}\"", common_->file), false);
      if (&tab == &image) continue;
      parts_[image.file].emplace_back(Directive({tab.code.file, tab.code.firstLine},
                                                fmt::format("pass \"{}\" {}", tab.title, inQuotes(tab.file)),
                                                true));
      wire(tab);
    }
    wire(image);
    if (!assumptions_.empty()) {
      warnings.push_back(
          {Severity::Warning, "assumed-channels",
           fmt::format("The tabs do not say what their channels read, so this is assumed: {}. To "
                       "set a channel, add a line such as `{}iChannel0 \"Buffer A\"` to its tab.",
                       fmt::join(assumptions_, "; "), kNotePrefix)});
    }
    return std::move(parts_);
  }

 private:
  [[nodiscard]] bool hasDirective(const Tab& tab, const auto& test) const {
    return std::ranges::any_of(parts_.at(tab.file), [&](const Part& part) {
      return std::holds_alternative<Directive>(part) && test(std::get<Directive>(part));
    });
  }

  void prepend(const Tab& tab, const std::string& words, bool isNote) {
    std::vector<Part>& parts = parts_[tab.file];
    parts.emplace(parts.begin(), Directive({tab.code.file, tab.code.firstLine}, words, isNote));
  }

  /// Most shaders put Buffer A on iChannel0, Buffer B on iChannel1, and so on. But an Image pass with one
  /// channel shows the last buffer, if no other pass reads that.
  void wire(const Tab& tab) {
    const std::string code = withoutComments(tab.code.text);
    std::vector<int> used;
    for (int i = 0; i < kChannelCount; ++i) {
      if (countWord(code, fmt::format("iChannel{}", i)) > 0) used.push_back(i);
    }
    for (const int channel : used) {
      if (hasDirective(tab, [&](const Directive& each) { return each.channel() == channel; })) continue;
      std::string source = sourceInComments(tab.code.text, channel);
      if (source.empty()) {
        source = fmt::format("{}{:c}", kBufferTitle, 'A' + channel);
        if (tab.title == "Image" && used.size() == 1 && !unreadBuffer_.empty()) source = unreadBuffer_;
        if (!hasTab(tabs_, source)) continue;
        assumptions_.push_back(fmt::format("iChannel{} of {} is {}", channel, tab.title, source));
      }
      if (source != tab.title) readBuffers_.push_back(source);
      prepend(tab, fmt::format("iChannel{}::WrapMode \"Clamp\"", channel), true);
      prepend(tab, fmt::format("iChannel{} \"{}\"", channel, source), true);
    }
    if (tab.title.starts_with(kBufferTitle))
      unreadBuffer_ = std::ranges::count(readBuffers_, tab.title) == 0 ? tab.title : "";
  }

  const Tabs& tabs_;
  Tabs::const_iterator common_;
  PartsByFile parts_;
  std::vector<std::string> assumptions_;
  std::vector<std::string> readBuffers_;
  std::string unreadBuffer_;
};

/// Whether a directive of the Image tab shows that the folder has another convention.
bool namesItsPasses(const CodePiece& image) {
  return std::ranges::any_of(splitAtDirectives(image), [](const Part& part) {
    const auto* directive = std::get_if<Directive>(&part);
    return directive != nullptr && directive->name() != "include" &&
           (directive->name() == "format" || hasShaderExtension(directive->namedFile()));
  });
}

}  // namespace

Tabs tabsBeside(std::string_view text, const Origin& origin) {
  const std::string lowerName = lowercase(origin.name);
  if (origin.folder.empty() ||
      (lowerName.find("image.") == std::string::npos && !lowerName.starts_with("main.")))
    return {};
  static const Pattern tabName(fmt::format(R"((?i)\A(|.*[-_. ])({}|main|mainimage)(\.\w+)\z)", kTabWords));
  const std::optional<Match> own = tabName.find(origin.name);
  Tabs tabs = {{"Image", origin.name, {origin.name, std::string(text)}}};
  if (!own || !hasItsEntryPoint(tabs.front())) return {};
  const bool readsChannels = text.find("iChannel") != std::string_view::npos;
  std::error_code error;
  for (fs::directory_iterator entry(origin.folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    const std::optional<Match> other = tabName.find(name);
    if (!other || (*other)[1] != (*own)[1] || (*other)[3] != (*own)[3]) continue;
    const std::string title = titleOfTab((*other)[2]);
    const std::optional<fs::path> file = confinedPath(origin.folder, name);
    const bool isDrawn = title != "Common" && title != "Sound";
    if (hasTab(tabs, title) || (isDrawn && !readsChannels) || !file || !fs::is_regular_file(*file, error))
      continue;
    Tab tab{title, name, {name, readShaderCode(*file, name)}};
    if (hasItsEntryPoint(tab)) tabs.push_back(std::move(tab));
  }
  if (tabs.size() == 1 || namesItsPasses(tabs.front().code)) return {};
  std::ranges::sort(tabs, {}, &Tab::title);
  return tabs;
}

Tabs tabsUnderHeadings(std::string_view text, const Origin& origin) {
  static const Pattern heading(fmt::format(
      R"((?i)[^\w;{{}}]*(?:tab:? )?({})(?:\.glsl| tab| pass| shader| code)?(?:\s*[(:-][^;{{}}]*|[^\w;{{}}]*)\z)",
      kTabWords));
  Tabs tabs;
  CodePiece above{origin.name};
  int number = 0;
  bool isInComment = false;
  for (const std::string_view line : splitLines(text)) {
    ++number;
    std::string& code = (tabs.empty() ? above : tabs.back().code).text;
    const bool wasInComment = isInComment;
    const std::size_t opening = line.substr(0, line.find("//")).rfind("/*");
    isInComment = (isInComment || opening != std::string_view::npos) &&
                  line.find("*/", opening + 1) == std::string_view::npos;
    const std::optional<Match> match = heading.matchAt(line);
    const std::string title = match ? titleOfTab((*match)[1]) : "";
    if (!match || hasTab(tabs, title)) {
      code.append(trim(line).starts_with("```") ? "" : line).push_back('\n');
      continue;
    }
    // A heading may stand in a comment of several lines, which is then split in two.
    code += wasInComment ? "*/" : "";
    tabs.push_back(
        {title, title == "Image" ? origin.name : title, {origin.name, isInComment ? "/*\n" : "\n", number}});
  }
  // Code above the first heading is Common, or else the Image tab, which people often leave without one.
  if (!trim(withoutComments(above.text)).empty() && looksLikeShaderCode(above.text)) {
    const bool isImage = countWord(withoutComments(above.text), "mainImage") > 0;
    if (hasTab(tabs, isImage ? "Image" : "Common")) return {};
    tabs.push_back({isImage ? "Image" : "Common", isImage ? origin.name : "Common", above});
  }
  const bool hasOtherPass = tabs.size() > (hasTab(tabs, "Common") ? 2U : 1U);
  if (!hasTab(tabs, "Image") || !hasOtherPass || !std::ranges::all_of(tabs, hasItsEntryPoint)) return {};
  std::ranges::sort(tabs, {}, &Tab::title);
  return tabs;
}

PartsByFile connectTabs(const Tabs& tabs, Diagnostics& warnings) {
  return TabConnector(tabs).connect(warnings);
}

}  // namespace mainimage::folder
