#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/common/format.h"
#include "player/editor/text/text_buffer.h"
#include "player/session/edited_source.h"

namespace mainimage {

/// One text of a shader: a file, or a pass in Shadertoy's JSON.
struct DocumentPart {
  std::string name;
  TextBuffer buffer;
  std::optional<std::string> stored;  // This is the text when it was last read or saved. A new part has none.
  std::string codeName = name;        // CodePiece::file and Location::file call it this.
  bool isUsed = true;        // A new part stays in memory after its pass is removed, but is not saved.
  bool hasConflict = false;  // It has changed both here and on the disk.

  [[nodiscard]] bool isEdited() const { return stored ? *stored != buffer.text() : isUsed; }
};

struct DocumentTab {
  DocumentPart* part = nullptr;
  std::string title;
  std::optional<std::size_t> pass;  // An index into Shader::passes. It is empty for Common and for includes.
};

struct DocumentSource {
  std::filesystem::path file;         // It is absolute.
  std::filesystem::path folder;       // The names of files count from here.
  std::optional<std::size_t> number;  // This picks one of the file's shaders, counting from 1.
  bool isOnDisk = true;               // Pasted text and a new shader have a file name, but no file yet.
  bool savesAsCopy = false;
};

/// A shader as the editor holds it. Its texts are compiled by the same readers as its files, and no file
/// changes before save(). Subclasses know how the texts are stored. It needs no window.
class Document {
 public:
  virtual ~Document() = default;
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const DocumentSource& source() const { return source_; }
  [[nodiscard]] std::list<DocumentPart>& parts() { return parts_; }
  [[nodiscard]] const std::list<DocumentPart>& parts() const { return parts_; }
  [[nodiscard]] const std::vector<DocumentTab>& tabs() const { return tabs_; }
  /// Returns the tab that holds the code of `pass`, or null for generated code.
  [[nodiscard]] const DocumentTab* tabOf(const Pass& pass) const;
  [[nodiscard]] const std::map<std::string, std::string>& media() const { return media_; }
  void setMedia(std::map<std::string, std::string> media) { media_ = std::move(media); }
  [[nodiscard]] std::string title() const;

  /// This changes with every edit.
  [[nodiscard]] int version() const;
  [[nodiscard]] bool isEdited() const;
  [[nodiscard]] EditedSource editedSource() const;

  /// Gives the document the result of importing it, from which it learns its files, passes and channels.
  void setShader(std::shared_ptr<const Shader> shader);
  /// Returns null until an import has succeeded.
  [[nodiscard]] const Shader* shader() const { return shader_.get(); }

  /// Takes over what has changed on the disk, as an edit that can be undone. A part with edits of its own
  /// gets a conflict instead.
  void syncWithDisk();
  /// Ends a conflict. The edits can be brought back with undo.
  void resolveConflict(DocumentPart& part, bool keepsEdits);
  void discardEdits();

  /// Writes the edited files. Throws Error, also if one of them has a conflict.
  void save();
  /// Writes all files under a free name in `folder`, in a folder of their own if there are several. The
  /// document continues as that copy. `others` are the shader's other files, such as its media. Throws Error.
  void saveCopy(const std::filesystem::path& folder, const std::string& name,
                const std::vector<std::filesystem::path>& others = {});

  /// Whether the files can hold passes and channels. In other dialects, the host program decides those.
  [[nodiscard]] virtual bool storesPasses() const = 0;
  /// Whether a channel comes from the command line or a dropped file, and not from the document.
  [[nodiscard]] bool isOverridden(const Channel& channel) const;
  /// A media file outside the shader's folder is copied there on saving.
  void setChannel(std::size_t pass, int index, Channel channel);
  /// Returns nothing if the shader has no room for another such pass.
  [[nodiscard]] std::optional<Pass> freePass(PassKind kind) const;
  /// Returns the new pass's index. A buffer reads itself on iChannel0.
  std::size_t addPass(PassKind kind);
  void removePass(std::size_t pass);
  [[nodiscard]] const DocumentTab* commonTab() const;
  void addCommon();

 protected:
  using Texts = std::map<std::string, std::string>;

  explicit Document(DocumentSource source) : source_(std::move(source)) {}

  [[nodiscard]] DocumentPart* findPart(const std::string& name);
  /// Returns the part with that name, after adding it as a new one if there is none.
  DocumentPart& newPart(const std::string& name, const std::string& text);
  /// Returns the name of a file, counted from the source's folder.
  [[nodiscard]] std::string nameOfFile(const std::filesystem::path& file) const;

  /// Returns the texts on the disk by their part's name, without those that cannot be read.
  virtual Texts readStored() = 0;
  /// Returns the names of the parts that make up the shader.
  virtual std::vector<std::string> partsOf(const Shader& shader) = 0;
  virtual void addEditsTo(EditedSource& source) const = 0;
  /// Returns the bytes of each file that saving has to write, by its name. Throws InputError.
  virtual PortFiles filesToSave(bool isCopy) = 0;
  virtual void renameMainFile(const std::string& /*from*/, const std::string& /*to*/) {}

  /// `pass` already has the new channel.
  virtual void storeChannel(const Pass& pass, int index, bool changesSource) = 0;
  /// These two return the part that they have added.
  virtual DocumentPart& storePass(const Pass& pass, const std::string& code) = 0;
  virtual DocumentPart& storeCommon(const std::string& code) = 0;
  virtual void erasePass(const Pass& pass) = 0;

 private:
  void findTabs();
  std::string adoptMedia(const Channel& channel);
  void forgetUnusedMedia();
  void writeFiles(const std::filesystem::path& folder, const PortFiles& files, bool replaces);

  DocumentSource source_;
  std::list<DocumentPart> parts_;
  std::vector<DocumentTab> tabs_;
  std::shared_ptr<const Shader> shader_;
  bool wasAllCode_ = false;
  std::map<std::string, std::string> media_;  // See EditedSource::media.
};

/// Each file is a part, whatever its format. Passes and channels are written as directives.
[[nodiscard]] std::unique_ptr<Document> makeFileDocument(DocumentSource source,
                                                         std::list<DocumentPart> parts);

/// Each pass of Shadertoy's JSON is a part, and so is the JSON around the code, which has no tab.
/// Returns null if `json` is something else.
[[nodiscard]] std::unique_ptr<Document> makeJsonDocument(DocumentSource source, const std::string& json);
/// This continues with the parts of an earlier document. Returns null if that was not made from JSON.
[[nodiscard]] std::unique_ptr<Document> restoreJsonDocument(DocumentSource source,
                                                            std::list<DocumentPart>& parts);

}  // namespace mainimage
