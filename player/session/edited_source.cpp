#include "player/session/edited_source.h"

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/formats.h"
#include "compat/os/files.h"
#include "compat/paste/program_files.h"

namespace mainimage {

Shader EditedSource::import(const OpenFile& open) const {
  const ScopedUnsavedFiles unsaved(texts);
  Shader shader = open(file.string()).pick(number);
  if (isAllCode && isPartOfPage(shader)) {
    // A half-typed line looks like prose. Read as a whole, the file gives the error at that line.
    const Origin origin{file.filename().string(), file.parent_path()};
    ImportResult whole = importProgram({.fragment = {{origin.name, decodeText(peekFile(file))}}}, origin);
    if (!whole.errors.empty()) return std::move(whole.shader);
  }
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (const auto chosen = media.find(channel.media.path); chosen != media.end())
        channel.media = {chosen->second, true};
    }
  }
  return shader;
}

std::string serialize(const EditedSource& source) {
  Json texts = Json::object();
  for (const auto& [file, text] : source.texts) texts[file.string()] = text;
  return toCbor({{"file", source.file.string()},
                 {"number", source.number.value_or(0)},
                 {"texts", texts},
                 {"media", source.media}});
}

EditedSource editedSourceFrom(std::string_view bytes) {
  const Json json = Json::from_cbor(bytes);
  EditedSource source{.file = json.at("file").get<std::string>(), .media = json.at("media")};
  if (json.at("number") != 0) source.number = json.at("number").get<std::size_t>();
  for (const auto& [file, text] : json.at("texts").items()) source.texts[file] = text.get<std::string>();
  return source;
}

}  // namespace mainimage
