#include "compat/formats/folder/pass_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "compat/base/code_text.h"
#include "compat/base/limits.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/formats/folder/directives.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/lexer.h"

namespace mainimage::folder {
namespace {

// These bound the work on repeated includes that are then dropped.
constexpr int kMaxVisitsPerDirective = 20;
constexpr std::size_t kMaxVisitedBytes = 8 * limits::kMaxCodeBytes;

bool isOnlyComments(const CodePiece& piece) {
  try {
    return glsl::Lexer(piece.text, 0).next().kind == glsl::TokenKind::End;
  } catch (const glsl::CodeError&) {
    return false;  // The translator reports it.
  }
}

glsl::PreprocessorOptions conditionOptionsFor(const std::vector<Part>& image) {
  glsl::PreprocessorOptions options = shadertoyPreprocessorOptions(PassKind::Image);
  options.allowsRedefinition = true;
  if (!hasFormatNote(image)) options.predefined["SHADER_TOY"] = "";
  return options;
}

bool hasPragmaOnce(const std::vector<Part>& parts) {
  static const Pattern once(R"(^[ \t]*#[ \t]*pragma[ \t]+once\b)");
  return std::ranges::any_of(parts, [](const Part& part) {
    const auto* piece = std::get_if<CodePiece>(&part);
    return piece != nullptr && countWord(piece->text, "once") > 0 && once.isIn(withoutComments(piece->text));
  });
}

/// Libraries such as LYGIA put their includes outside their guards, so a file is reached an exponential
/// number of times. A repeat that has no effect is dropped, and is not read again until a macro has changed.
struct IncludeHistory {
  explicit IncludeHistory(glsl::PreprocessorOptions options) : conditions(std::move(options)) {}

  glsl::ConditionTracker conditions;
  /// For each file so far, the count of macro changes at which it last had no effect.
  std::map<std::string, std::optional<std::size_t>> files;
};

BufferSettings readBufferNote(Directive& note) try {
  const Json json = parseJson(note.takeRest());
  return manifest::bufferFromJson({json, "The buffer", {"title", "width", "height", "format", "persistent"}});
} catch (const InputError& error) {
  note.fail(error.diagnostics().front().message);
}

class PassFileReader {
 public:
  PassFileReader(FolderFiles& files, const ForcedIncludes& forced)
      : files_(files), forced_(forced), options_(conditionOptionsFor(files.partsOfImage())) {
    histories_.emplace_back(options_);
  }

  void add(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      if (const auto* piece = std::get_if<CodePiece>(&part)) {
        addCode(*piece);
      } else {
        follow(std::get<Directive>(part));
      }
    }
  }

  PassFile pass;

 private:
  void follow(Directive directive) {
    directive.checkCount(std::max(++counts_.directives, ++visitedDirectives_ / kMaxVisitsPerDirective));
    const std::string& name = directive.name();
    if (const std::optional<int> channel = directive.channel()) {
      pass.channels[*channel].read(directive);
    } else if (directive.isNote() && name == "buffer") {
      pass.buffer = {readBufferNote(directive), directive};
    } else if (directive.isNote()) {
      pass.notes.push_back(directive);
    } else if (name == "include") {
      include(directive);
    } else if (name == "define") {
      bindKeyboard(directive);
    } else if (name == "iUniform") {
      pass.uniforms.emplace_back(readUniform(directive), directive);
    } else if (name == "iVertex") {
      directive.fail("#iVertex is not supported: a pass cannot have a vertex shader of its own.",
                     "unsupported-directive");
    } else {
      directive.expectEnd();
      if (name == "iKeyboard") pass.keyboard = directive;
      if (name == "iFirstPersonControls") {
        pass.warnings.push_back(
            directive.warning("unsupported-directive",
                              "#iFirstPersonControls is not supported, so iViewMatrix never changes."));
      }
    }
  }

  void bindKeyboard(Directive& macro) {
    const Directive alias(macro.location(), macro.takeWord("a channel"), false);
    pass.channels[*alias.channel()] = {.origin = macro, .source = "Keyboard"};
  }

  void addCode(const CodePiece& piece) {
    counts_.bytes += pass.code.emplace_back(piece).text.size();
    visitedBytes_ += piece.text.size();
  }

  const glsl::ConditionTracker& conditions() {
    glsl::ConditionTracker& tracker = histories_.back().conditions;
    for (; trackedPieces_ < pass.code.size(); ++trackedPieces_) tracker.read(pass.code[trackedPieces_].text);
    return tracker;
  }

  void include(Directive& directive) {
    const std::string path = directive.takeIncludedFile();
    directive.expectEnd();
    const Location& place = directive.location();
    const bool isActive = conditions().isActive();
    if (!isActive && !forced_.contains({place.file, place.line})) return addErrorLine(place, kSkippedInclude);
    std::string& name = resolved_[{place.file, path}];
    try {
      if (name.empty()) name = files_.resolve(directive, path);
      files_.partsOf(name, directive);
    } catch (const InputError& error) {
      if (!directive.isConditional) throw;
      return addErrorLine(place, error.diagnostics().front().message);  // The dialect may skip this #include.
    }
    if (isActive) return includeUnlessSpent(name, directive);
    if (std::ranges::count(including_, name) > 0) return;
    // Under the macros that make this branch active, the earlier includes may have been inactive.
    histories_.emplace_back(options_);
    includeUnlessSpent(name, directive);
    histories_.pop_back();
  }

  void includeUnlessSpent(const std::string& name, const Directive& directive) {
    const glsl::ConditionTracker::Effects before = conditions().effects();
    const auto [entry, isFirst] = histories_.back().files.try_emplace(name);
    if (entry->second == before.macroChanges) return;
    const Counts countsBefore = counts_;
    const std::size_t piecesBefore = pass.code.size();
    addFile(name, directive);
    if (conditions().effects() != before || isFirst) return;
    entry->second = before.macroChanges;
    counts_ = countsBefore;
    pass.code.resize(trackedPieces_ = piecesBefore);
  }

  void addFile(const std::string& name, const Directive& directive) {
    const bool isTooDeep = std::ssize(including_) >= kMaxIncludeDepth;
    if (isTooDeep && std::ranges::count(including_, name) > 0)
      directive.fail(fmt::format("{} ends up including itself, and no guard stops it.", name),
                     "include-cycle");
    if (++counts_.includes > kMaxIncludes || isTooDeep) {
      directive.fail(
          fmt::format("A pass may include at most {} files, nested {} deep.", kMaxIncludes, kMaxIncludeDepth),
          "too-large");
    }
    const bool isCommon = counts_.includes == 1 &&
                          lowercase(std::filesystem::path(name).stem().string()) == "common" &&
                          std::ranges::all_of(pass.code, isOnlyComments);
    if (isCommon) pass.commonStart = pass.code.size();
    const std::vector<Part>& parts = files_.partsOf(name, directive);
    // A real guard also holds where the dialect's macros choose other branches than ours.
    const auto [guard, isNew] = guards_.try_emplace(name);
    // It is named after the file, since a script may join texts whose includes were read apart.
    if (isNew && hasPragmaOnce(parts))
      guard->second = fmt::format("PRAGMA_ONCE_{:X}", std::hash<std::string>()(name));
    if (!guard->second.empty()) addCode({name, fmt::format("#ifndef {0}\n#define {0}", guard->second)});
    including_.push_back(name);
    add(parts);
    including_.pop_back();
    if (!guard->second.empty()) addCode({name, "#endif"});
    if (isCommon) pass.commonEnd = pass.code.size();
    if (counts_.bytes > limits::kMaxCodeBytes || visitedBytes_ > kMaxVisitedBytes)
      directive.fail(fmt::format("The code is over the limit of {} MiB.", limits::kMaxCodeBytes >> 20),
                     "too-large");
  }

  void addErrorLine(const Location& place, std::string message) {
    std::erase(message, '*');  // A file name must not open a comment.
    pass.code.push_back({place.file, "#error " + message, place.line});
  }

  /// These leave out the repeats that were dropped.
  struct Counts {
    int directives = 0;
    int includes = 0;
    std::size_t bytes = 0;
  };

  FolderFiles& files_;
  const ForcedIncludes& forced_;
  glsl::PreprocessorOptions options_;
  std::deque<IncludeHistory> histories_;  // Each forced include that is being read adds one.
  std::size_t trackedPieces_ = 0;
  std::vector<std::string> including_;
  std::map<std::pair<std::string, std::string>, std::string>
      resolved_;                               // The key is a file and a path in it.
  std::map<std::string, std::string> guards_;  // It is empty for a file without #pragma once.
  Counts counts_;
  int visitedDirectives_ = 0;
  std::size_t visitedBytes_ = 0;
};

struct TextNote {
  std::string_view name;
  std::string ShaderInfo::*field;
};

constexpr auto kTextNotes = std::to_array<TextNote>({{"title", &ShaderInfo::title},
                                                     {"author", &ShaderInfo::author},
                                                     {"id", &ShaderInfo::id},
                                                     {"description", &ShaderInfo::description}});

constexpr const char* kLicenceNote = "As the code says, or else Shadertoy's default, CC BY-NC-SA 3.0";

ListedPass readListedPass(Directive& note, const std::vector<ListedPass>& earlier) {
  const std::string name = note.takeString("the name of a pass");
  if (std::ranges::any_of(earlier, [&](const ListedPass& listed) { return nameOf(listed.pass) == name; }))
    note.fail(fmt::format("{} is listed twice.", name));
  std::vector<Pass> passes = {{.kind = PassKind::Cubemap}, {.kind = PassKind::Sound}};
  for (int buffer = 0; buffer < kMaxBuffers; ++buffer) passes.push_back({PassKind::Buffer, buffer});
  for (const Pass& pass : passes) {
    if (nameOf(pass) == name) return {pass, note.takeString("the file of the pass"), note};
  }
  note.fail(R"(The passes that can be listed are "Buffer A" to "Buffer Z", "Cube A" and "Sound".)");
}

}  // namespace

PassFile readPassFile(const std::vector<Part>& parts, FolderFiles& files, const ForcedIncludes& forced) {
  PassFileReader reader(files, forced);
  reader.add(parts);
  return std::move(reader.pass);
}

bool mentions(const Code& code, std::string_view text) {
  return std::ranges::any_of(
      code, [&](const CodePiece& piece) { return piece.text.find(text) != std::string::npos; });
}

Notes readNotes(std::vector<Directive> notes, ShaderInfo& info, Diagnostics& warnings) {
  Notes result;
  for (Directive& note : notes) {
    const std::string& name = note.name();
    if (const auto* text = std::ranges::find(kTextNotes, name, &TextNote::name); text != kTextNotes.end()) {
      info.*text->field = note.takeString("text");
    } else if (name == "tags") {
      while (note.isAtString()) info.tags.push_back(note.takeString("a tag"));
    } else if (name == "pass") {
      result.passes.push_back(readListedPass(note, result.passes));
    } else if (name == "format") {
      if (note.takeNumber() != kFormatVersion)
        note.fail("This folder has a later format. Update mainimage to read it.", "unknown-format");
      result.hasFormat = true;
    } else {
      if (name != "licence" && name != "verbatim")
        warnings.push_back(note.warning("unknown-note", fmt::format("The note \"{}\" is unknown.", name)));
      continue;
    }
    note.expectEnd();
  }
  return result;
}

std::string notesFor(const Shader& shader) {
  std::string text;
  const auto add = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{}{} {}\n", kNotePrefix, name, value);
  };
  add("format", std::to_string(kFormatVersion));
  for (const TextNote& note : kTextNotes) {
    const std::string& value = shader.info.*note.field;
    if (!value.empty() || note.name == "title") add(note.name, inQuotes(value));
  }
  std::string tags;
  for (const std::string& tag : shader.info.tags) tags += (tags.empty() ? "" : " ") + inQuotes(tag);
  if (!tags.empty()) add("tags", tags);
  if (!shader.info.id.empty()) add("licence", inQuotes(kLicenceNote));
  for (const Pass& pass : shader.passes) {
    if (pass.kind != PassKind::Image) add("pass", inQuotes(nameOf(pass)) + ' ' + inQuotes(fileNameOf(pass)));
  }
  return text;
}

std::string fileNameOf(const Pass& pass) {
  std::string name = lowercase(nameOf(pass));
  std::ranges::replace(name, ' ', '-');
  return name + ".glsl";
}

}  // namespace mainimage::folder
