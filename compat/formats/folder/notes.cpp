#include "compat/formats/folder/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/base/text.h"

namespace mainimage::folder {
namespace {

struct TextNote {
  std::string_view name;
  std::string ShaderInfo::*field;
};

constexpr auto kTextNotes = std::to_array<TextNote>({{"title", &ShaderInfo::title},
                                                     {"author", &ShaderInfo::author},
                                                     {"id", &ShaderInfo::id},
                                                     {"description", &ShaderInfo::description}});

constexpr const char* kLicenceNote = "As the code says, or else the site's default, CC BY-NC-SA 3.0";

ListedPass readListedPass(Directive& note, const std::vector<ListedPass>& earlier) {
  const std::string name = note.takeString("the name of a pass");
  if (std::ranges::any_of(earlier, [&](const ListedPass& listed) { return nameOf(listed.pass) == name; }))
    note.fail(fmt::format("{} is listed twice", name));
  std::vector<Pass> passes = {{.kind = PassKind::Cubemap}, {.kind = PassKind::Sound}};
  for (int buffer = 0; buffer < kBufferCount; ++buffer) passes.push_back({PassKind::Buffer, buffer});
  for (const Pass& pass : passes) {
    if (nameOf(pass) == name) return {pass, note.takeString("the file of the pass"), note};
  }
  note.fail(R"(the passes that can be listed are "Buffer A" to "Buffer D", "Cube A" and "Sound")");
}

}  // namespace

Notes readNotes(std::vector<Directive> notes, ShaderInfo& info, Diagnostics& warnings) {
  Notes result;
  for (Directive& note : notes) {
    const std::string& name = note.name();
    if (const auto* text = std::ranges::find(kTextNotes, name, &TextNote::name); text != kTextNotes.end()) {
      info.*text->field = note.takeString("a text");
    } else if (name == "tags") {
      while (note.isAtString()) info.tags.push_back(note.takeString("a tag"));
    } else if (name == "pass") {
      result.passes.push_back(readListedPass(note, result.passes));
    } else if (name == "format") {
      if (note.takeNumber() != kFormatVersion)
        note.fail("this folder is of a later format, and needs a newer mainimage", "unknown-format");
      result.hasFormat = true;
    } else {
      if (name != "licence" && name != "verbatim")
        warnings.push_back(note.warning("unknown-note", fmt::format("the note \"{}\" means nothing", name)));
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
