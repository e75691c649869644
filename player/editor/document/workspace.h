#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "player/editor/document/document.h"
#include "player/editor/document/drafts.h"
#include "player/session/background_task.h"
#include "player/session/shader_loader.h"
#include "player/ui/overlay.h"

namespace mainimage {

/// What the editor needs from the player.
struct EditorHost {
  /// Opens a file with the options that apply to `original`. It runs on the loader's thread.
  std::function<Collection(const ShaderAddress& original, const std::string& path)> openAs;
  /// Returns the text itself, or the JSON of the shader whose id or URL it is.
  std::function<std::string(const std::string& text)> contentsOfPasted;
  /// Whether the file is a sample or a fetched shader, which is saved as a copy.
  std::function<bool(const std::filesystem::path& file)> isSupplied;
  std::function<void(const std::string& text, std::vector<MessageButton> buttons)> announce;
  /// `number` is that of ShaderAddress.
  std::function<void(const std::filesystem::path& file, std::size_t number)> announceSaved;
  std::function<void(const Diagnostic& diagnostic)> report;
  std::function<void()> showEditor;
  std::filesystem::path saveFolder;
};

/// Keeps the document of the selected shader: it compiles the edits, writes them to a draft, and saves them.
/// Its functions throw Error.
class Workspace {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Restored { No, AndRunning, ButHeld };

  Workspace(ShaderLoader& loader, EditorHost host) : loader_(loader), host_(std::move(host)) {}

  /// Makes the document of the selected shader once that has loaded, and brings back its draft.
  void open();
  void startNew(const std::string& code);
  void restore(const std::filesystem::path& draft);
  /// Writes the draft for the last time. Returns false, once, if that fails.
  bool prepareToLeave();
  void close();

  void save();
  void saveCopy(const std::string& name);
  [[nodiscard]] std::string suggestedName() const;
  /// Binds `option`, as --channelN takes it, or keeps it for this run if the document cannot hold it.
  void bind(std::size_t pass, int index, const std::string& option);
  [[nodiscard]] bool storesChannel(std::size_t pass, int index) const;

  /// It clears the errors. Those of a failure go to setErrors().
  void receive(const ShaderLoader::Result& result);
  /// Call this after every event. Returns whether what the editor shows has changed.
  bool update();
  [[nodiscard]] std::optional<std::chrono::milliseconds> timeout() const;
  /// A live value makes compiling needless for as long as it is dragged.
  void holdCompiling(bool isHeld) { isHeld_ = isHeld; }

  /// Returns null until open() has succeeded.
  [[nodiscard]] Document* document() const { return document_.get(); }
  /// This changes when another document takes the place of the last.
  [[nodiscard]] int documentNumber() const { return documentNumber_; }
  /// Returns the build of the document's present text, or null if that has errors or is still being compiled.
  [[nodiscard]] std::shared_ptr<const CompiledShader> currentBuild() const;
  [[nodiscard]] CompileOptions rebuildOptions() const { return loader_.rebuildOptions(); }
  /// Imports the present text, on this thread.
  [[nodiscard]] Shader import() const { return document_->editedSource().import(openFile_); }
  [[nodiscard]] const EditorHost& host() const { return host_; }

  /// New errors appear once typing pauses.
  [[nodiscard]] const Diagnostics& problems() const { return problems_; }
  [[nodiscard]] const Diagnostics& errors() const { return errors_; }
  void setErrors(Diagnostics errors) { errors_ = std::move(errors); }
  void setWarnings(Diagnostics warnings) { warnings_ = std::move(warnings); }

  /// After a crash, restored code is held back until it is edited, because it may be the cause.
  [[nodiscard]] Restored restored() const { return restored_; }
  void acceptRestored() { restored_ = Restored::No; }
  /// Lists the drafts of other documents.
  [[nodiscard]] const std::vector<DraftInfo>& otherDrafts() const { return otherDrafts_; }

 private:
  bool openLoaded();
  void take(std::unique_ptr<Document> document, std::optional<Selection> selection);
  [[nodiscard]] Selection selectionOf(const Document& document, const OpenFile& open) const;
  [[nodiscard]] OpenFile openerFor(const Selection& selection) const;
  /// Tells of the selection's draft, and at the start also of one that a crash has left.
  void offerDraft(const Selection& selection, bool isFirst);
  [[nodiscard]] MessageButton buttonToRestore(const std::string& label, const std::filesystem::path& draft);
  void compile();
  void writeDraft();
  bool updateProblems(Clock::time_point now);
  [[nodiscard]] bool wantsCompile() const;

  ShaderLoader& loader_;
  EditorHost host_;
  std::optional<ShaderLoader::Result> loaded_;
  std::optional<LoadResult> failedPaste_;  // The last shader plays on, but the editor offers this one.
  std::unique_ptr<Document> document_;
  int documentNumber_ = 0;
  int serial_ = 0;
  OpenFile openFile_;
  std::optional<Selection> nextSelection_;  // The document's first compile selects this.
  std::shared_ptr<const CompiledShader> build_;

  // These are versions of the document.
  int seenVersion_ = 0;
  int requestedVersion_ = 0;
  int builtVersion_ = 0;
  int draftVersion_ = 0;
  Clock::time_point lastEdit_;
  bool isHeld_ = false;

  Draft draft_;
  bool hasLookedForDraft_ = false;
  bool hasDraftFailed_ = false;
  bool hasRefusedToLeave_ = false;
  Restored restored_ = Restored::No;
  std::vector<DraftInfo> otherDrafts_;

  Diagnostics errors_;
  Diagnostics warnings_;
  Diagnostics refusals_;  // This is code that Shadertoy would refuse.
  Diagnostics problems_;
  std::shared_ptr<const Shader> unchecked_;
  BackgroundTask<Diagnostics> check_;
  bool waitsForPause_ = false;
};

}  // namespace mainimage
