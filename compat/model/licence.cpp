#include "compat/model/licence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr const char* kRightsReserved = "All rights reserved";
constexpr const char* kNonCommercial = "Non-commercial";
constexpr const char* kPublicDomain = "Public domain";

// These limits bound the search time in a text that mentions licences very many times.
constexpr std::size_t kMaxMentionsOfAWording = 256;
constexpr std::size_t kMaxContextLength = 400;

struct Mention {
  std::string name;
  std::size_t offset = 0;
};

bool isNonCommercialName(const std::string& name) {
  static const Pattern nonCommercial(R"((?i)-NC\b|non-?commercial|prosperity)");
  return name == kRightsReserved || nonCommercial.isIn(name);
}

std::string creativeCommonsName(const Match& match) {
  static const Pattern attribution(R"((?i)\bby\b|attribution)");
  static const Pattern version(R"([1-4]\.[05])");
  static const std::vector<std::pair<const char*, Pattern>> terms = {
      {"-NC", Pattern(R"((?i)\bnc\b|commercial)")},
      {"-SA", Pattern(R"((?i)\bsa\b|share)")},
      {"-ND", Pattern(R"((?i)\bnd\b|deriv)")}};
  std::string name;
  for (const auto& [suffix, term] : terms) name += term.isIn(match[0]) ? suffix : "";
  const std::optional<Match> number = version.find(match[0]);
  const bool namesCreativeCommons = std::tolower(match[0].front()) == 'c';
  if (name.empty() && !(attribution.isIn(match[0]) && (namesCreativeCommons || number))) return "";
  return "CC-BY" + name + (number ? fmt::format("-{}", (*number)[0]) : "");
}

std::string gnuName(const Match& match) {
  const std::string_view prefix = match[1].empty() ? match[2] : match[1];
  const char* family = prefix.empty() ? "" : std::tolower(prefix.front()) == 'a' ? "A" : "L";
  if (match[3].empty()) return fmt::format("{}GPL", family);
  return fmt::format("{}GPL-{}{}", family, match[3], match[3].size() == 1 ? ".0" : "");
}

struct Wording {
  Pattern pattern;
  std::function<std::string(const Match&)> name;  // It returns "" if the match is not a licence after all.
};

/// The more specific wordings come first. A space in a pattern matches any run of non-word characters.
std::vector<Wording> listWordings() {
  std::vector<Wording> wordings;
  const auto addNamed = [&](std::string_view words, std::function<std::string(const Match&)> name) {
    const std::string pattern = Pattern(" ").replace(words, [](const Match&) { return R"(\W*)"; });
    wordings.push_back({Pattern("(?i)" + pattern), std::move(name)});
  };
  const auto add = [&](std::string_view words, const char* name) {
    addNamed(words, [name](const Match&) { return name; });
  };
  addNamed(R"(\b(?:creative commons|cc|attribution)(?: (?:licen[cs]es?|org|cc|by|attribution|nc|sa|nd|)"
           R"(non? commercial|share alike|no deriv\w*|international|[1-4]\.[05])\b)+)",
           creativeCommonsName);
  addNamed(
      R"(\b(?:([al])?gpl|(affero|lesser|library)? general public licen[cs]e))"
      R"((?: (?:as published by the free software foundation)? (?:either)? (?:version|v)? ([23](?:\.\d)?))?\b)",
      gnuName);
  add(R"(\blicen[cs]ed? under (?:the)? default shadertoy|\bshadertoy s? default licen[cs]e)",
      kShadertoyDefaultLicence);
  add(R"(\bcc-?0\b|publicdomain/zero|\bcreative commons zero)", "CC0-1.0");
  add(R"(\bunlicense\b|free and unencumbered software)", "Unlicense");
  add(R"(\bmit licen[cs]|\blicen[cs]e[sd]? (?:under)? (?:the)? mit\b|\bunder (?:the)? (?-i:MIT)\b|)"
      R"(permission is hereby granted free of charge to any person obtaining a copy)",
      "MIT");
  add(R"(\bapache licen[cs]e|\bapache v?2\b|\blicen[cs]e apache\b)", "Apache-2.0");
  add(R"(\bmozilla public licen[cs]e|\bmpl v?2\b)", "MPL-2.0");
  add(R"(\bbsd (?:\d clause|style)? licen[cs]|\blicen[cs]e[sd]? (?:under)? (?:the)? bsd\b|\d clause bsd\b|)"
      R"(redistribution and use in source and binary forms)",
      "BSD");
  add(R"(\bisc licen[cs]|\blicen[cs]e isc\b)", "ISC");
  add(R"(\bzlib licen[cs]|\blicen[cs]e zlib\b)", "Zlib");
  add(R"(\bwtfnmfpl\b)", "WTFNMFPL");
  add(R"(\bwtfpl\b|do what the f\S+ you want to public)", "WTFPL");
  add(R"(\bbeer ware\b)", "Beerware");
  add(R"(\bprosperity (?:public)? licen[cs]e)", "Prosperity-3.0.0");
  add(R"(\bpublic\s+domain\b|\bno rights reserved)", kPublicDomain);
  add(R"(\b(?:non|no|not for(?: any)?) commercial (?:use|usage|purposes?|projects?|only)\b|)"
      R"(\bnot (?:be)? used? (?:(?:it|this)(?: \w+)?)? (?:commercially|(?:for|in) (?:any)? commercial)|)"
      R"(\bcommercial (?:use|usage) (?:is)? (?:prohibited|forbidden|not allowed|not permitted))",
      kNonCommercial);
  add(R"(\ball rights reserved|\bsole copyright owner of this work)", kRightsReserved);
  return wordings;
}

/// Keeps the comments and replaces all code by `_`, so offsets are unchanged and no match spans code.
std::string commentsOf(const std::string& text, const std::string& code) {
  std::string prose = text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (std::isspace(static_cast<unsigned char>(code[at])) == 0) prose[at] = '_';
  }
  return prose;
}

/// Shortens each stretch of code in the result of commentsOf() to one `_`. It loses no match.
std::string withCodeCollapsed(std::string_view prose) {
  std::string collapsed;
  for (std::size_t at = 0; at < prose.size(); ++at) {
    collapsed += prose[at];
    if (prose[at] == '_') at = prose.rfind('_', prose.find_first_not_of("_ \t\r\n", at));
  }
  return collapsed;
}

std::string_view lineAround(std::string_view text, std::size_t offset) {
  const std::size_t first = offset - std::min(offset, kMaxContextLength);
  const std::string_view near = text.substr(first, offset - first + kMaxContextLength);
  const std::size_t start = near.find_last_of("\r\n", offset - first) + 1;
  return near.substr(start, near.find_first_of("\r\n", start) - start);
}

std::vector<Mention> findMentions(std::string_view prose) {
  static const Pattern tag(R"(SPDX-License-Identifier:[ \t]*([A-Za-z0-9(][A-Za-z0-9.+() -]{0,100}))");
  static const Pattern allowsBoth(
      R"((?i)commercial\W+(?:or|and)\W+non|non\W*commercial\W+(?:or|and)\W+comm)");
  static const std::vector<Wording> wordings = listWordings();
  std::vector<Mention> mentions;
  const std::string collapsed = withCodeCollapsed(prose);
  const auto collect = [&](const Wording& wording, bool isTag) {
    if (!wording.pattern.isIn(collapsed)) return;  // Most text is code, and most wordings do not occur.
    std::optional<Match> match = wording.pattern.find(prose);
    for (std::size_t count = 0; match && count < kMaxMentionsOfAWording; ++count) {
      const std::string_view line = lineAround(prose, match->end - 1);
      std::string name = wording.name(*match);
      const bool isIgnored = name.empty() || (name == kNonCommercial && allowsBoth.isIn(line));
      if (!isIgnored && (isTag || !tag.isIn(line))) mentions.push_back({std::move(name), match->start});
      match = wording.pattern.find(prose, match->end);
    }
  };
  collect({tag, [](const Match& match) { return std::string(trim(match[1])); }}, true);
  for (const Wording& wording : wordings) collect(wording, false);
  return mentions;
}

/// Drops restrictions that a nearby licence overrides: "All rights reserved" above a BSD text, or the
/// stricter half of a dual licence.
void dropOverridden(std::vector<Mention>& mentions, std::string_view prose) {
  static const Pattern choice(R"(\bOR\b|(?i:take your pick|\bdual\W*licen[cs]|at your (?:choice|option)))");
  const std::vector<Mention> all = mentions;
  std::erase_if(mentions, [&](const Mention& mention) {
    if (!isNonCommercialName(mention.name)) return false;
    const std::string_view line = lineAround(prose, mention.offset);
    return std::ranges::any_of(all, [&](const Mention& grant) {
      const auto [first, last] = std::minmax(grant.offset, mention.offset);
      if (last - first > kMaxContextLength || grant.name == kRightsReserved) return false;
      if (mention.name == kRightsReserved) return prose.substr(first, last - first).find("__") == line.npos;
      return !isNonCommercialName(grant.name) && lineAround(prose, grant.offset).data() == line.data() &&
             choice.isIn(line);
    });
  });
}

/// An SPDX expression forbids commercial use only if each of its alternatives does.
bool isNonCommercialExpression(const std::string& name) {
  static const Pattern choice(R"((.+?)(?: OR |$))");
  if (name.find(" AND ") != std::string::npos) return isNonCommercialName(name);
  return std::ranges::all_of(choice.findAll(name),
                             [](const Match& match) { return isNonCommercialName(std::string(match[1])); });
}

/// Sorts the licences that are mentioned into the shader's own and those of borrowed parts.
class LicenceReader {
 public:
  explicit LicenceReader(const ShaderInfo& info) : author_(lowercase(info.author)) {
    read(info.description, info.description.size(), 0, true);
  }

  void readCode(const Code& pieces, bool isImage) {
    static const Pattern firstStatement(R"(^[ \t]*[^\s#])");
    const std::string text = textOf(pieces);
    const std::string code = withoutComments(text);
    const std::optional<Match> statement = firstStatement.find(code);
    read(commentsOf(text, code), statement ? statement->end : code.size(),
         code.find_last_not_of(" \t\r\n") + 1, isImage);
  }

  std::vector<std::string> own;
  std::vector<std::string> borrowed;

 private:
  void read(std::string_view prose, std::size_t headerEnd, std::size_t footerStart, bool appliesToAll) {
    static const Pattern credit(R"((?i)\b(?:found:|based (?:up)?on|taken|borrowed|stolen|footage|music|)"
                                R"(from\W+(?:@|https?:|www)|(?:noise|hash|functions?) (?:by|from)\b))");
    static const Pattern aboutTheWhole(R"((?i)\bthis (?:shader|work|file) is\b)");
    std::vector<Mention> mentions = findMentions(prose);
    dropOverridden(mentions, prose);
    for (Mention& mention : mentions) {
      const std::string_view line = lineAround(prose, mention.offset);
      const bool isInHeader = mention.offset < headerEnd;
      const bool isInFooter = mention.offset >= footerStart;
      const bool isOwn = ((isInHeader || isInFooter) && (appliesToAll || aboutTheWhole.isIn(line))) ||
                         namesTheAuthor(isInHeader ? prose.substr(0, headerEnd) : line);
      (isOwn && !credit.isIn(line) ? own : borrowed).push_back(std::move(mention.name));
    }
  }

  [[nodiscard]] bool namesTheAuthor(std::string_view text) const {
    return !author_.empty() &&
           countWord(lowercase(std::string(text.substr(0, kMaxContextLength))), author_) > 0;
  }

  std::string author_;
};

/// Whether `other` is the same as `name` or more specific, as "GPL-3.0" is for "GPL".
bool isImpliedBy(const std::string& name, const std::string& other) {
  static const Pattern version(R"(-\d)");
  if (name == kPublicDomain && (other == "CC0-1.0" || other == "Unlicense")) return true;
  if (name == kNonCommercial && isNonCommercialExpression(other)) return true;
  return name == other || (other.starts_with(name) && version.matchAt(other, name.size()));
}

void addOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::any_of(names, [&](const std::string& known) { return isImpliedBy(name, known); })) return;
  const auto lessSpecific =
      std::ranges::find_if(names, [&](const auto& known) { return isImpliedBy(known, name); });
  (lessSpecific == names.end() ? names.emplace_back() : *lessSpecific) = name;
}

}  // namespace

Licence licenceOf(const Shader& shader) {
  LicenceReader reader(shader.info);
  // A dialect may draw the author's code into a buffer, and add an Image pass of its own.
  for (const Pass& pass : shader.passes)
    reader.readCode(pass.code, pass.kind == PassKind::Image || pass.host);
  reader.readCode(shader.common, false);

  Licence licence;
  std::vector<std::string> names;
  std::stable_partition(reader.own.begin(), reader.own.end(), isNonCommercialExpression);
  if (!reader.own.empty()) {
    licence.basis = Licence::Basis::Stated;
  } else if (!shader.info.id.empty()) {
    licence.basis = Licence::Basis::ShadertoyDefault;
    names.emplace_back(kShadertoyDefaultLicence);
  }
  for (const std::string& name : reader.own) addOnce(names, name);
  for (const std::string& name : reader.borrowed) addOnce(names, name);

  licence.isNonCommercial = std::ranges::any_of(names, isNonCommercialExpression);
  const bool hasName = licence.basis != Licence::Basis::None;
  if (hasName) licence.name = names.front();
  licence.borrowed.assign(names.begin() + (hasName ? 1 : 0), names.end());
  return licence;
}

std::string describe(const Licence& licence) {
  std::string text = licence.basis == Licence::Basis::None ? "no licence stated" : licence.name;
  if (licence.basis == Licence::Basis::ShadertoyDefault) text += " (Shadertoy's default)";
  if (!licence.borrowed.empty())
    text += fmt::format(", with parts under {}", fmt::join(licence.borrowed, ", "));
  return text;
}

const char* nameOf(Licence::Basis basis) {
  switch (basis) {
    case Licence::Basis::Stated: return "stated";
    case Licence::Basis::ShadertoyDefault: return "site-default";
    default: return "none";
  }
}

}  // namespace mainimage
