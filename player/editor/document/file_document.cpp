#include <fmt/format.h>

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/folder/channel_directives.h"
#include "compat/formats/folder/pass_file.h"
#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "compat/paste/program_files.h"
#include "player/editor/document/document.h"
#include "player/editor/document/text_encoding.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

/// Removes the lines that `pattern` matches, and inserts `added` in place of the first. If there is none, it
/// goes after the directives at the top, or after the comments there. It is one step of the undo history.
void replaceDirectives(TextBuffer& buffer, const std::string& pattern, std::string added) {
  static const Pattern directive(
      R"(\s*(#(iChannel|iKeyboard|iUniform|include|Strict|define iChannel)|// @mainimage [^v]))");
  const std::optional<Pattern> replaced = pattern.empty() ? std::nullopt : std::optional(Pattern(pattern));
  std::string text =
      replaced ? replaced->replace(buffer.text(), [&](const Match&) { return std::exchange(added, ""); })
               : buffer.text();
  std::size_t at = 0;
  for (const std::string_view line : splitLines(text)) {
    const bool isDirective = directive.matchAt(line).has_value();
    if (!isDirective && !trim(line).empty() && !line.starts_with("//")) break;
    if (isDirective) at = std::min<std::size_t>(line.data() + line.size() + 1 - text.data(), text.size());
  }
  if (!added.empty())
    text.insert(at, at == 0 && !text.starts_with('\n') ? added + '\n'
                    : at > 0 && text[at - 1] != '\n'   ? '\n' + added
                                                       : added);
  buffer.change({0, buffer.text().size()}, text);
}

class FileDocument : public Document {
 public:
  FileDocument(DocumentSource source, std::list<DocumentPart> initial) : Document(std::move(source)) {
    parts() = std::move(initial);
  }

  [[nodiscard]] bool storesPasses() const override {
    const auto isOwnCode = [&](const DocumentTab& tab) {
      return tab.pass && tab.part->name == nameOfFile(source().file);
    };
    return shader() != nullptr && !imagePassOf(*shader()).host && !isPartOfPage(*shader()) &&
           std::ranges::any_of(tabs(), isOwnCode);
  }

 private:
  [[nodiscard]] fs::path fileOf(const std::string& name) const { return source().folder / name; }

  [[nodiscard]] std::optional<std::string> bytesOf(const std::string& name) const {
    std::error_code ignored;
    if (!source().isOnDisk || !is_regular_file(fileOf(name), ignored)) return std::nullopt;
    return peekFile(fileOf(name));
  }

  [[nodiscard]] std::optional<std::string> storedTextOf(const std::string& name) const try {
    const std::optional<std::string> bytes = bytesOf(name);
    return bytes ? std::optional(decodeForEditing(*bytes)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }

  Texts readStored() override {
    Texts texts;
    for (const DocumentPart& part : parts()) {
      if (std::optional<std::string> text = storedTextOf(part.name)) texts[part.name] = std::move(*text);
    }
    return texts;
  }

  std::vector<std::string> partsOf(const Shader& shader) override {
    std::vector<std::string> names = {nameOfFile(source().file)};
    for (const fs::path& file : shader.files) {
      const std::string& name = names.emplace_back(nameOfFile(file));
      if (findPart(name) != nullptr || detectMediaFormatOfFile(file) != MediaFormat::Unknown) continue;
      if (const std::optional<std::string> text = storedTextOf(name)) newPart(name, *text).stored = text;
    }
    return names;
  }

  void addEditsTo(EditedSource& edited) const override {
    for (const DocumentPart& part : parts()) edited.texts[fileOf(part.name)] = part.buffer.text();
  }

  PortFiles filesToSave(bool isCopy) override {
    PortFiles files;
    for (const DocumentPart& part : parts()) {
      const std::optional<std::string> bytes = bytesOf(part.name);
      if (!part.isEdited() && !(part.isUsed && (isCopy || !bytes))) continue;
      if (isCopy && part.name.starts_with("../")) {
        throw InputError(
            "outside-folder",
            fmt::format("The shader cannot be copied, because {} is outside its folder.", part.name));
      }
      files[part.name] = encodeLike(part.buffer.text(), bytes.value_or(""));
    }
    return files;
  }

  void renameMainFile(const std::string& from, const std::string& to) override {
    DocumentPart& part = *findPart(from);
    part.name = part.codeName = to;
  }

  void storeChannel(const Pass& pass, int index, bool changesSource) override {
    const Channel& channel = pass.channels.at(index);
    DocumentPart& part = *tabOf(pass)->part;
    std::string file =
        needsFile(channel.kind) && findStockByPath(channel.media.path) == nullptr ? channel.media.path : "";
    for (const Pass& writer : shader()->passes) {
      const DocumentTab* tab = tabOf(writer);
      if (channel.kind == ChannelKind::Buffer && writer.kind == PassKind::Buffer &&
          writer.buffer == channel.buffer && tab != nullptr)
        file = tab->part == &part ? "self" : tab->part->name;
    }
    std::string lines = folder::directivesFor(index, channel, file);
    const std::string start = fmt::format(R"(^[ \t]*(?:#[ \t]*|{})iChannel{})", folder::kNotePrefix, index);
    if (changesSource) {
      const std::string keyboard = fmt::format(R"(^(?:#iKeyboard\n)?#define iChannel{} iKeyboard\n)", index);
      return replaceDirectives(part.buffer, fmt::format(R"({}\b.*\n|{})", start, keyboard), lines);
    }
    // The line that names the source stays as the author wrote it.
    const std::string settings = start + R"(::(?:MinFilter|MagFilter|WrapMode|VFlip)\b.*\n)";
    std::string kept;
    for (const Match& line : Pattern(settings).findAll(lines)) kept += line[0];
    replaceDirectives(part.buffer, settings, kept);
  }

  /// Beside other shaders, a new file starts with the name of this one.
  std::string freeName(const std::string& name) {
    const std::string stem = source().file.stem().string();
    const std::string prefix =
        source().isOnDisk && !source().savesAsCopy && stem != "image" ? stem + '-' : "";
    std::string candidate = prefix + name;
    const auto isTaken = [&] {
      const DocumentPart* part = findPart(candidate);
      std::error_code ignored;
      return part != nullptr ? part->isUsed : exists(fileOf(candidate), ignored);
    };
    for (int number = 2; isTaken(); ++number) candidate = fmt::format("{}{}-{}", prefix, number, name);
    return candidate;
  }

  static std::string includeOf(const DocumentPart& part) {
    return fmt::format("#include \"{}\"\n", part.name);
  }

  DocumentPart& storePass(const Pass& pass, const std::string& code) override {
    const std::string header = commonTab() != nullptr ? includeOf(*commonTab()->part) + '\n' : "";
    DocumentPart& part = newPart(freeName(folder::fileNameOf(pass)), header + code);
    replaceDirectives(findPart(nameOfFile(source().file))->buffer, "",
                      fmt::format("{}pass {} {}\n", folder::kNotePrefix, folder::inQuotes(nameOf(pass)),
                                  folder::inQuotes(part.name)));
    return part;
  }

  DocumentPart& storeCommon(const std::string& code) override {
    DocumentPart& common = newPart(freeName("common.glsl"), code);
    for (const DocumentTab& tab : tabs()) {
      if (tab.pass) replaceDirectives(tab.part->buffer, "", includeOf(common));
    }
    return common;
  }

  void erasePass(const Pass& pass) override {
    replaceDirectives(findPart(nameOfFile(source().file))->buffer,
                      fmt::format(R"(^{}pass "{}".*\n)", folder::kNotePrefix, nameOf(pass)), "");
  }
};

}  // namespace

std::unique_ptr<Document> makeFileDocument(DocumentSource source, std::list<DocumentPart> parts) {
  return std::make_unique<FileDocument>(std::move(source), std::move(parts));
}

}  // namespace mainimage
