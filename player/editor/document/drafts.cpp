#include "player/editor/document/drafts.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "compat/base/json.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/editor/document/open_document.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr int kDraftVersion = 1;
constexpr const char* kDraftExtension = ".cbor";

fs::path draftFolder() {
  return stateFolder() / "drafts";
}

/// The name of a draft starts with this, so that finding those of one shader reads no others.
std::string prefixOf(const DocumentSource& source) {
  const std::string name = fmt::format("{}#{}", realPath(source.file).string(), source.number.value_or(1));
  return fmt::format("{:016x}-", std::hash<std::string>()(name));
}

Json readDraft(const fs::path& file) {
  Json draft = Json::from_cbor(peekFile(file), true, false);
  if (!draft.is_object() || draft["version"] != kDraftVersion)
    throw InputError("bad-draft",
                     fmt::format("{} is damaged, or was written by a newer mainimage.", file.string()));
  return draft;
}

}  // namespace

void Draft::update(const Document& document, bool isClosed) {
  std::error_code ignored;
  if (!document.isEdited()) {
    if (!file_.empty()) fs::remove(std::exchange(file_, {}), ignored);
    return;
  }
  if (stateFolder().empty()) throw SystemError("no-home", "There is no home folder.");
  const DocumentSource& source = document.source();
  Json parts = Json::array();
  for (const DocumentPart& part : document.parts())
    parts.push_back({{"name", part.name},
                     {"text", part.buffer.text()},
                     {"stored", part.stored ? Json(*part.stored) : Json()},
                     {"cursor", part.buffer.cursor()}});
  const Json draft = {{"version", kDraftVersion},
                      {"title", document.title()},
                      {"file", source.file.string()},
                      {"folder", source.folder.string()},
                      {"number", source.number.value_or(0)},
                      {"on_disk", source.isOnDisk},
                      {"copy", source.savesAsCopy},
                      {"closed", isClosed},
                      {"parts", std::move(parts)},
                      {"media", document.media()}};
  if (file_.empty())
    file_ =
        draftFolder() / fmt::format("{}{:08x}{}", prefixOf(source), std::random_device()(), kDraftExtension);
  if (create_directories(draftFolder(), ignored)) permissions(draftFolder(), fs::perms::owner_all, ignored);
  writeFile(file_, toCbor(draft), {.mayReplaceInput = true, .flushesToDisk = isClosed});
}

bool hasDrafts() {
  std::error_code error;
  return !stateFolder().empty() && !is_empty(draftFolder(), error) && !error;
}

std::vector<DraftInfo> listDrafts(const DocumentSource* source) {
  std::vector<DraftInfo> drafts;
  if (stateFolder().empty()) return drafts;
  const std::string prefix = source != nullptr ? prefixOf(*source) : "";
  std::error_code ignored;
  for (fs::directory_iterator entry(draftFolder(), ignored), end; entry != end; entry.increment(ignored)) {
    const fs::path& file = entry->path();
    if (file.extension() != kDraftExtension || !file.filename().string().starts_with(prefix)) continue;
    try {
      const Json draft = readDraft(file);
      drafts.push_back({file, draft.at("title"), draft.at("on_disk") ? draft.at("file") : "",
                        entry->last_write_time(ignored), draft.at("closed")});
    } catch (const std::exception&) {
      continue;  // It stays on the disk, where a newer version or the user may still make use of it.
    }
  }
  std::ranges::sort(drafts, std::greater(), &DraftInfo::writtenAt);
  return drafts;
}

RestoredDraft restoreDraft(const fs::path& file) {
  const Json draft = readDraft(file);
  DocumentSource source{.file = draft.at("file").get<std::string>(),
                        .folder = draft.at("folder").get<std::string>(),
                        .savesAsCopy = draft.at("copy")};
  if (draft.at("number") != 0) source.number = draft.at("number").get<std::size_t>();
  std::error_code ignored;
  if (!draft.at("on_disk") || !is_regular_file(source.file, ignored))
    source = unsavedSource(source.file.lexically_relative(source.folder).lexically_normal());

  std::list<DocumentPart> parts;
  for (const Json& each : draft.at("parts")) {
    const std::string text = each.at("text");
    const std::optional<std::string> stored =
        each.at("stored").is_null() ? std::nullopt : std::optional(each.at("stored").get<std::string>());
    TextBuffer& buffer =
        parts.emplace_back(DocumentPart{each.at("name"), TextBuffer(stored.value_or(text)), stored}).buffer;
    buffer.change({0, buffer.text().size()}, text);  // Undo goes back to the saved text.
    buffer.moveTo(each.at("cursor"));
  }
  std::unique_ptr<Document> document = restoreJsonDocument(source, parts);
  if (!document) document = makeFileDocument(source, std::move(parts));
  document->setMedia(draft.at("media"));
  document->syncWithDisk();
  document->setShader(nullptr);
  return {std::move(document), draft.at("closed")};
}

}  // namespace mainimage
