#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/shadertoy/edit_json.h"
#include "compat/os/files.h"
#include "player/editor/document/document.h"
#include "player/editor/document/text_encoding.h"

namespace mainimage {
namespace {

Json identityOf(const JsonParts& parts) {
  Json info = parseJson(parts.structure)["info"];
  return info.is_object() ? Json::array({info["id"], info["name"]}) : Json();
}

class JsonDocument : public Document {
 public:
  JsonDocument(DocumentSource source, std::list<DocumentPart> initial) : Document(std::move(source)) {
    parts() = std::move(initial);
  }

  /// Returns false, and keeps the earlier JSON, if `bytes` do not hold the shader.
  bool read(const std::string& bytes) {
    if (bytes == bytes_) return true;
    std::optional<JsonParts> split = splitShaderJson(decodeText(bytes), number());
    if (!split) return false;
    // A shader is found by its position, which holds another one once a collection has been reordered.
    if (source().number && !bytes_.empty() && identityOf(*split) != identityOf(split_)) return false;
    bytes_ = bytes;
    split_ = std::move(*split);
    return true;
  }

  [[nodiscard]] Texts storedTexts() const {
    Texts texts = {{"", split_.structure}};
    for (const auto& [name, code] : split_.code) texts[name] = decodeForEditing(code);
    return texts;
  }

  /// Code that was not edited keeps its exact bytes.
  [[nodiscard]] JsonParts editedParts() const {
    JsonParts edited;
    for (const DocumentPart& part : parts()) {
      const auto original = split_.code.find(part.name);
      (part.name.empty() ? edited.structure : edited.code[part.name]) =
          encodeLike(part.buffer.text(), original == split_.code.end() ? "" : original->second);
    }
    return edited;
  }

  [[nodiscard]] bool storesPasses() const override { return shader() != nullptr; }

 private:
  [[nodiscard]] std::size_t number() const { return source().number.value_or(1); }

  Texts readStored() override {
    try {
      isDamagedOnDisk_ = !read(peekFile(source().file));
    } catch (const Error&) {
      isDamagedOnDisk_ = exists(source().file);
      return {};
    }
    // Taking over a file that has lost an edited pass would drop those edits.
    isDamagedOnDisk_ |= std::ranges::any_of(parts(), [&](const DocumentPart& part) {
      return !part.name.empty() && part.stored && part.isEdited() && !split_.code.contains(part.name);
    });
    return isDamagedOnDisk_ ? Texts() : storedTexts();
  }

  std::vector<std::string> partsOf(const Shader& shader) override {
    std::vector<std::string> names = {""};
    for (const Pass& pass : shader.passes) names.push_back(nameOf(pass));
    for (const CodePiece& piece : shader.common) names.push_back(piece.file);
    return names;
  }

  void addEditsTo(EditedSource& edited) const override {
    // The file's other shaders are left out, since there may be thousands.
    edited.texts[source().file] = joinShaderJson(editedParts());
    edited.number.reset();
  }

  PortFiles filesToSave(bool isCopy) override {
    const std::string name = nameOfFile(source().file);
    if ((isDamagedOnDisk_ || bytes_.empty()) && !isCopy) {
      throw InputError(
          "changed-on-disk",
          fmt::format("Nothing was saved, because {} no longer holds this shader. Save a copy instead.",
                      name));
    }
    if (bytes_.empty()) return {{name, joinShaderJson(editedParts())}};
    return {{name, isEdited()
                       ? encodeLike(replaceShaderJson(decodeText(bytes_), number(), editedParts()), bytes_)
                       : bytes_}};
  }

  void setStructure(const std::string& json) { findPart("")->buffer.change({0, structure().size()}, json); }
  const std::string& structure() { return findPart("")->buffer.text(); }

  void storeChannel(const Pass& pass, int index, bool /*changesSource*/) override {
    setStructure(withJsonChannel(structure(), pass, index));
  }

  DocumentPart& storePass(const Pass& pass, const std::string& code) override {
    setStructure(withJsonPass(structure(), pass));
    return newPart(nameOf(pass), code);
  }

  DocumentPart& storeCommon(const std::string& code) override {
    setStructure(withJsonCommon(structure()));
    return newPart("Common", code);
  }

  void erasePass(const Pass& pass) override { setStructure(withoutJsonPass(structure(), pass)); }

  std::string bytes_;  // The whole file, as it was last read.
  JsonParts split_;
  bool isDamagedOnDisk_ = false;
};

}  // namespace

std::unique_ptr<Document> makeJsonDocument(DocumentSource source, const std::string& json) {
  auto document = std::make_unique<JsonDocument>(std::move(source), std::list<DocumentPart>());
  if (json.empty() || !document->read(json)) return nullptr;
  for (const auto& [name, text] : document->storedTexts())
    document->parts().push_back({name, TextBuffer(text), text});
  return document;
}

std::unique_ptr<Document> restoreJsonDocument(DocumentSource source, std::list<DocumentPart>& parts) {
  if (std::ranges::count(parts, "", &DocumentPart::name) == 0) return nullptr;
  if (!source.isOnDisk) source.number.reset();
  return std::make_unique<JsonDocument>(std::move(source), std::move(parts));
}

}  // namespace mainimage
