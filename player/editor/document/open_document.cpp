#include "player/editor/document/open_document.h"

#include <algorithm>

#include "compat/base/file_names.h"
#include "compat/base/text.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "compat/paste/program_files.h"
#include "player/editor/document/text_encoding.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

DocumentPart storedPart(const std::string& name, std::string_view bytes) {
  const std::string text = decodeForEditing(bytes);
  return {name, TextBuffer(text), text};
}

std::unique_ptr<Document> unsavedDocument(const Port& port, std::optional<std::size_t> number = {}) {
  DocumentSource source = unsavedSource(port.entry);
  source.number = number;
  if (auto json = makeJsonDocument(source, port.files.at(port.entry))) return json;
  std::list<DocumentPart> parts;
  for (const auto& [name, text] : port.files) parts.push_back(storedPart(name.string(), text));
  return makeFileDocument(unsavedSource(port.entry), std::move(parts));
}

/// Text from the clipboard or a pipe has the name of that as its title.
std::string unsavedStemOf(const Shader& shader) {
  const std::string& title = shader.info.title;
  return title == "clipboard" || title == "stdin" ? "pasted"
                                                  : safeFileName(titleForFileNames(title), "pasted");
}

/// This is for a source whose text is gone or is not text, such as standard input or a zip.
Port filesOfModel(const Shader& shader) {
  const Pass& image = imagePassOf(shader);
  const bool isSnippet = shader.passes.size() == 1 && shader.common.empty() && shader.info.author.empty() &&
                         (!image.host || image.host->vertex.empty()) &&
                         std::ranges::all_of(image.channels, [](const Channel& channel) {
                           return channel.kind == ChannelKind::Unbound || channel.media.chosenByUser;
                         });
  if (!isSnippet) return writeShadertoyJson(shader, {});
  const std::string name = unsavedStemOf(shader) + ".glsl";
  return {{{name, joinedText(image.code)}}, name};
}

std::unique_ptr<Document> documentOfFile(DocumentSource source, const Selection& selection,
                                         const Shader* shader) {
  const std::string bytes = peekFile(source.file);
  if (isZip(bytes)) return shader == nullptr ? nullptr : unsavedDocument(filesOfModel(*shader));
  if (auto json = makeJsonDocument(source, bytes)) return json;
  // An article with several programs is no place for edits, which could also change the programs' numbers.
  if (shader != nullptr && isPartOfPage(*shader) && source.number && selection.count() > 1)
    return unsavedDocument(filesOfProgram(decodeText(bytes), *shader, unsavedStemOf(*shader)));
  if (selection.count() < 2) source.number.reset();
  std::list<DocumentPart> parts = {
      storedPart(source.file.lexically_relative(source.folder).lexically_normal().generic_string(), bytes)};
  return makeFileDocument(std::move(source), std::move(parts));
}

}  // namespace

DocumentSource unsavedSource(const fs::path& name) {
  const fs::path folder = absolutePath(cacheFolder() / "unsaved");
  std::error_code ignored;
  if (!cacheFolder().empty()) create_directories(folder, ignored);
  return {.file = folder / name, .folder = folder, .isOnDisk = false, .savesAsCopy = true};
}

DocumentSource sourceOf(const Selection& selection, const Shader* shader) {
  if (selection.path.empty()) return {};
  DocumentSource source{.file = selection.path, .number = selection.number};
  std::error_code ignored;
  if (is_directory(selection.path, ignored)) {
    const std::vector<fs::path> files = selection.collection && !selection.collection->files.empty()
                                            ? selection.collection->files
                                            : listShaderFiles(selection.path);
    if (files.size() == 1) {
      source.file = files.front();
    } else {
      if (selection.number.value_or(1) > files.size()) return {};
      source = {.file = files[selection.number.value_or(1) - 1]};
    }
  }
  source.file = absolutePath(source.file);
  source.folder = shader != nullptr && !shader->folder.empty() ? shader->folder : source.file.parent_path();
  source.savesAsCopy =
      (status(source.file, ignored).permissions() & fs::perms::owner_write) == fs::perms::none;
  return source;
}

std::unique_ptr<Document> openDocument(const Selection& selection,
                                       const std::shared_ptr<const Shader>& shader, const std::string& pasted,
                                       const std::function<bool(const fs::path&)>& savesAsCopy) {
  std::unique_ptr<Document> document;
  if (DocumentSource source = sourceOf(selection, shader.get()); !source.file.empty()) {
    source.savesAsCopy |= savesAsCopy(source.file);
    document = documentOfFile(source, selection, shader.get());
  } else if (shader) {
    document = pasted.empty() || isZip(pasted)
                   ? unsavedDocument(filesOfModel(*shader))
                   : unsavedDocument(filesOfProgram(decodeText(pasted), *shader, unsavedStemOf(*shader)),
                                     selection.number);
  }
  if (!document)
    throw InputError("not-editable", "This source could not be read, so there is nothing to edit.");
  // The code of an unsaved document has other names and lines than `shader`, and must be imported anew.
  document->setShader(document->source().isOnDisk ? shader : nullptr);
  return document;
}

std::unique_ptr<Document> newDocument(const std::string& code) {
  std::unique_ptr<Document> document = unsavedDocument({{{"untitled.glsl", code}}, "untitled.glsl"});
  document->setShader(nullptr);
  return document;
}

}  // namespace mainimage
