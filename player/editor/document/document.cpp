#include "player/editor/document/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/file_names.h"
#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "compat/paste/program_files.h"
#include "player/editor/document/templates.h"
#include "player/session/saving.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr const char* kCommonTitle = "Common";

/// Returns the name of the text that the author wrote for the pass, or an empty one for generated code.
std::string ownCodeOf(const Pass& pass) {
  const auto piece = std::find_if(pass.code.rbegin(), pass.code.rend(),
                                  [](const CodePiece& each) { return !each.file.empty(); });
  return piece == pass.code.rend() || piece->text == kShowBuffer ? "" : piece->file;
}

bool readsPass(const Channel& channel, const Pass& pass) {
  return pass.kind == PassKind::Cubemap
             ? channel.kind == ChannelKind::CubeBuffer
             : pass.kind == PassKind::Buffer && channel.kind == ChannelKind::Buffer &&
                   channel.buffer == pass.buffer;
}

/// Returns whether the user has written code in a part that was never saved, and has not removed its pass.
bool holdsNewCode(const DocumentPart& part) {
  const auto isTemplate = [&](const char* code) { return part.buffer.text().ends_with(code); };
  return !part.stored && part.isUsed && !isTemplate(kCommonTemplate) &&
         !isTemplate(templateOf(PassKind::Buffer)) && !isTemplate(templateOf(PassKind::Cubemap)) &&
         !isTemplate(templateOf(PassKind::Sound));
}

void createFolderOf(const fs::path& file) {
  std::error_code ignored;  // Writing the file reports the failure.
  create_directories(file.parent_path(), ignored);
}

}  // namespace

std::string Document::title() const {
  return shader_ && !shader_->info.title.empty() ? shader_->info.title : source_.file.filename().string();
}

int Document::version() const {
  int version = 0;
  for (const DocumentPart& part : parts_) version += part.buffer.version();
  return version;
}

bool Document::isEdited() const {
  return std::ranges::any_of(parts_, &DocumentPart::isEdited);
}

EditedSource Document::editedSource() const {
  EditedSource edited{
      .file = source_.file, .number = source_.number, .media = media_, .isAllCode = wasAllCode_};
  addEditsTo(edited);
  return edited;
}

DocumentPart* Document::findPart(const std::string& name) {
  const auto found = std::ranges::find(parts_, name, &DocumentPart::name);
  return found == parts_.end() ? nullptr : &*found;
}

DocumentPart& Document::newPart(const std::string& name, const std::string& text) {
  DocumentPart* known = findPart(name);
  return known != nullptr ? *known : parts_.emplace_back(DocumentPart{name, TextBuffer(text)});
}

std::string Document::nameOfFile(const fs::path& file) const {
  const fs::path name = file.lexically_relative(source_.folder).lexically_normal();
  return (name.empty() || *name.begin() == ".." ? realPath(file).lexically_relative(realPath(source_.folder))
                                                : name)
      .generic_string();
}

void Document::setShader(std::shared_ptr<const Shader> shader) {
  const std::vector<std::string> used = shader ? partsOf(*shader) : std::vector<std::string>();
  // A fault hides the passes, which are then taken to be the same as before.
  if (shader && shader->faults.empty()) {
    wasAllCode_ |= !isPartOfPage(*shader);
    shader_ = std::move(shader);
    // New code keeps its tab and is saved, even if an edit has deleted the line that names its file.
    for (DocumentPart& part : parts_)
      part.isUsed = std::ranges::count(used, part.name) > 0 || holdsNewCode(part);
  }
  findTabs();
}

void Document::findTabs() {
  tabs_.clear();
  const std::string mainName = nameOfFile(source_.file);
  for (DocumentPart& part : parts_) {
    if (part.name.empty() || (!part.isUsed && !part.isEdited())) continue;
    DocumentTab& tab = tabs_.emplace_back(DocumentTab{&part, fs::path(part.name).filename().string()});
    if (lowercase(fs::path(part.name).stem().string()).ends_with("common")) tab.title = kCommonTitle;
    for (std::size_t index = 0; shader_ && index < shader_->passes.size(); ++index) {
      const Pass& pass = shader_->passes[index];
      for (const CodePiece& piece : pass.code) {
        if (fs::path(piece.file).lexically_normal() == part.name) part.codeName = piece.file;
      }
      if (tab.pass || ownCodeOf(pass) != part.codeName) continue;
      tab.pass = index;
      if (!pass.host) tab.title = part.name == mainName ? "Image" : nameOf(pass);
    }
  }
  // The order is that of Shadertoy's editor, with other files at the end.
  std::ranges::stable_sort(tabs_, {}, [&](const DocumentTab& tab) {
    const bool isPass = tab.pass && !shader_->passes[*tab.pass].host;
    return std::pair(tab.title == kCommonTitle ? 0 : tab.pass ? 1 : 2, isPass ? tab.title : "");
  });
}

const DocumentTab* Document::tabOf(const Pass& pass) const {
  const auto found =
      std::ranges::find(tabs_, ownCodeOf(pass), [](const DocumentTab& tab) { return tab.part->codeName; });
  return found == tabs_.end() ? nullptr : &*found;
}

const DocumentTab* Document::commonTab() const {
  return !tabs_.empty() && tabs_.front().title == kCommonTitle ? &tabs_.front() : nullptr;
}

void Document::syncWithDisk() {
  if (!source_.isOnDisk) return;
  for (auto& [name, text] : readStored()) {
    DocumentPart& part = newPart(name, text);
    part.hasConflict = text != part.stored && text != part.buffer.text() && part.isEdited();
    if (part.hasConflict || text == part.stored) continue;
    part.buffer.change({0, part.buffer.text().size()}, text);
    part.stored = std::move(text);
  }
}

void Document::resolveConflict(DocumentPart& part, bool keepsEdits) {
  part.hasConflict = false;
  const Texts texts = readStored();
  const auto stored = texts.find(part.name);
  if (stored == texts.end()) return;
  part.stored = stored->second;
  if (!keepsEdits) part.buffer.change({0, part.buffer.text().size()}, stored->second);
}

void Document::discardEdits() {
  for (DocumentPart& part : parts_) {
    if (part.stored) part.buffer.change({0, part.buffer.text().size()}, *part.stored);
    part.isUsed = part.isUsed && part.stored;
  }
  syncWithDisk();
}

void Document::writeFiles(const fs::path& folder, const PortFiles& files, bool replaces) {
  // Every file is complete before the first one is replaced, so a full disk leaves the shader as it was.
  std::list<PendingFile> pending;
  const auto write = [&](const fs::path& name, const std::string& bytes) {
    createFolderOf(folder / name);
    pending.emplace_back(folder / name, WriteOptions{.mayReplaceInput = replaces, .flushesToDisk = true})
        .write(bytes);
  };
  for (const auto& [name, bytes] : files) write(name, bytes);
  for (const auto& [name, file] : media_) write(name, peekFile(file));
  for (PendingFile& file : pending) file.commit();
  media_.clear();
  for (DocumentPart& part : parts_) {
    if (part.isEdited()) part.stored = part.buffer.text();
    part.hasConflict = false;
  }
}

void Document::forgetUnusedMedia() {
  std::map<std::string, std::string> used;
  for (const auto& [name, file] : media_) {
    const auto namesIt = [&wanted = name](const DocumentPart& part) {
      return part.buffer.text().find(wanted) != std::string::npos;
    };
    if (std::ranges::none_of(parts_, namesIt)) continue;
    // Only the first face of a cubemap is named.
    for (int face = 0; media_.contains(cubemapFace(name, face).string()); ++face)
      used.insert(*media_.find(cubemapFace(name, face).string()));
  }
  media_ = std::move(used);
}

void Document::save() {
  forgetUnusedMedia();
  syncWithDisk();
  if (std::ranges::any_of(parts_, &DocumentPart::hasConflict)) {
    throw InputError(
        "changed-on-disk",
        fmt::format("Nothing was saved, because {} has changed on the disk. Choose in the editor "
                    "which version to keep.",
                    source_.file.filename().string()));
  }
  if (isEdited() || !exists(source_.file)) writeFiles(source_.folder, filesToSave(false), true);
}

void Document::saveCopy(const fs::path& folder, const std::string& name,
                        const std::vector<fs::path>& others) {
  forgetUnusedMedia();
  PortFiles files = filesToSave(true);
  for (const fs::path& other : others) {
    const fs::path relative = nameOfFile(other);
    std::error_code ignored;
    if (confinedPath(source_.folder, relative) && is_regular_file(other, ignored) &&
        !files.contains(relative))
      files[relative] = peekFile(other);
  }
  const std::string mainName = nameOfFile(source_.file);
  const bool isSingle = files.size() == 1 && media_.empty();
  const std::string extension = source_.file.extension().string();
  fs::path stem = folder / (name.empty() ? "shader" : name);
  if (stem.extension() == extension) stem.replace_extension();
  const fs::path place = normalPath(absolutePath(freePathNamed(stem, isSingle ? extension : "")));
  const fs::path file = isSingle ? place : place / mainName;
  if (isSingle) files = {{file.filename(), files.begin()->second}};
  const fs::path newFolder = isSingle ? place.parent_path() : place;
  writeFiles(newFolder, files, false);
  if (isSingle) renameMainFile(mainName, file.filename().string());
  source_ = {file, newFolder, source_.number};
}

bool Document::isOverridden(const Channel& channel) const {
  return channel.media.chosenByUser && std::ranges::none_of(media_, [&](const auto& adopted) {
           return adopted.second == channel.media.path;
         });
}

std::string Document::adoptMedia(const Channel& channel) {
  const fs::path file = absolutePath(channel.media.path);
  std::string name = nameOfFile(file);
  if (source_.isOnDisk && confinedPath(source_.folder, name)) return name;
  for (const auto& [known, original] : media_) {
    if (original == file) return known;
  }
  const std::string stem = "media/" + safeFileName(file.stem().string(), "file");
  const std::string extension = '.' + safeFileName(file.extension().string(), "bin");
  std::error_code ignored;
  name = stem + extension;
  for (int number = 2; media_.contains(name) || exists(source_.folder / name, ignored); ++number)
    name = fmt::format("{}-{}{}", stem, number, extension);
  for (int face = 0; face < fileCountOf(channel.kind); ++face)
    media_[cubemapFace(name, face).string()] = cubemapFace(file, face).string();
  return name;
}

void Document::setChannel(std::size_t pass, int index, Channel channel) {
  Shader shader = *shader_;
  Pass& reader = shader.passes.at(pass);
  const Channel old = std::exchange(reader.channels.at(index), channel);
  Pass stored = reader;
  if (channel.media.chosenByUser)
    stored.channels.at(index).media = {needsFile(channel.kind) ? adoptMedia(channel) : ""};
  if (!needsFile(channel.kind)) reader.channels.at(index).media.chosenByUser = false;
  channel.sampler = old.sampler;
  storeChannel(stored, index, channel != old);
  shader_ = std::make_shared<const Shader>(std::move(shader));
}

std::optional<Pass> Document::freePass(PassKind kind) const {
  for (int buffer = 0; storesPasses() && buffer < (kind == PassKind::Buffer ? kBufferCount : 1); ++buffer) {
    const auto isSame = [&](const Pass& pass) { return pass.kind == kind && pass.buffer == buffer; };
    if (std::ranges::none_of(shader_->passes, isSame)) return Pass{kind, buffer};
  }
  return std::nullopt;
}

std::size_t Document::addPass(PassKind kind) {
  Shader shader = *shader_;
  Pass& pass = shader.passes.emplace_back(freePass(kind).value());
  const Channel own = {.kind = ChannelKind::Buffer, .buffer = pass.buffer};
  DocumentPart& part = storePass(pass, templateOf(kind));
  part.isUsed = true;
  pass.code = {{part.codeName}};
  shader_ = std::make_shared<const Shader>(std::move(shader));
  findTabs();
  if (kind == PassKind::Buffer) setChannel(shader_->passes.size() - 1, 0, own);
  return shader_->passes.size() - 1;
}

void Document::removePass(std::size_t pass) {
  const Pass removed = shader_->passes.at(pass);
  for (std::size_t reader = 0; reader < shader_->passes.size(); ++reader) {
    for (int index = 0; index < kChannelCount; ++index) {
      if (reader != pass && readsPass(shader_->passes[reader].channels.at(index), removed))
        setChannel(reader, index, {});
    }
  }
  erasePass(removed);
  tabOf(removed)->part->isUsed = false;
  Shader shader = *shader_;
  shader.passes.erase(shader.passes.begin() + static_cast<std::ptrdiff_t>(pass));
  shader_ = std::make_shared<const Shader>(std::move(shader));
  findTabs();
}

void Document::addCommon() {
  storeCommon(kCommonTemplate).isUsed = true;
  findTabs();
}

}  // namespace mainimage
