#include "player/editor/document/workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/glsl/reference_compiler.h"
#include "player/editor/document/open_document.h"
#include "player/session/saving.h"

namespace mainimage {
namespace {

// Keys that come together, as from a macro or an input method, are compiled together.
constexpr std::chrono::milliseconds kCompileDelay(15);
// Half-typed code is always wrong, so errors wait for a pause of this length.
constexpr std::chrono::milliseconds kTypingPause(400);
constexpr int kNoVersion = -1;
constexpr std::size_t kMaxTitleLength = 60;

Diagnostics findRefusedCode(const Shader& shader) {
  Diagnostics warnings;
  for (const Pass& pass : shader.passes) {
    if (pass.host) continue;  // Its own host decides what it may contain.
    if (const std::optional<TranslatedPass> translated = translateWithRecovery(shader, pass).rest)
      appendUnreported(warnings, findUnportableCode(shader, pass, *translated));
  }
  // The message has to fit beside the line.
  static const Pattern preamble(R"(\A[^:]*: (?:'[^'\w]*' : +)?)");
  static const Pattern qualifier(R"(\B (?:(?:temp|const|global|uniform|in|highp|mediump|lowp) )+)");
  for (Diagnostic& warning : warnings) {
    warning.message = qualifier.replace(preamble.replace(warning.message, "Shadertoy refuses this: "), "");
  }
  return warnings;
}

bool isOnSameLine(const Diagnostic& a, const Diagnostic& b) {
  return a.location.line > 0 && a.location.file == b.location.file && a.location.line == b.location.line;
}

}  // namespace

OpenFile Workspace::openerFor(const Selection& selection) const {
  return selection.openFile ? selection.openFile : std::bind_front(host_.openAs, addressOf(selection));
}

Selection Workspace::selectionOf(const Document& document, const OpenFile& open) const {
  const DocumentSource& source = document.source();
  if (!source.isOnDisk) return {.openFile = open};
  return {.open = std::bind_front(open, source.file.string()),
          .number = source.number,
          .path = source.file,
          .openFile = open};
}

void Workspace::take(std::unique_ptr<Document> document, std::optional<Selection> selection) {
  close();
  document_ = std::move(document);
  ++documentNumber_;
  serial_ = loader_.serial();
  openFile_ = openerFor(selection.value_or(loader_.selection()));
  nextSelection_ = std::move(selection);
  seenVersion_ = document_->version();
  draftVersion_ = kNoVersion;
  // The shader that has been loaded serves, unless the document is a different text.
  const bool isLoaded = !nextSelection_ && document_->source().isOnDisk && !document_->isEdited();
  requestedVersion_ = builtVersion_ = isLoaded ? seenVersion_ : kNoVersion;
  build_ = isLoaded ? loaded_->load.shader : nullptr;
  unchecked_ = isLoaded ? loaded_->load.imported : nullptr;
  if (!isLoaded) errors_.clear();
  otherDrafts_ = listDrafts();
}

bool Workspace::openLoaded() {
  const std::optional<LoadResult> paste = std::exchange(failedPaste_, std::nullopt);
  if (!paste && document_) return true;
  if (!paste && (!loaded_ || loaded_->serial != loader_.serial())) return false;
  const LoadResult& load = paste ? *paste : loaded_->load;
  const Selection& selection = load.selection;
  std::unique_ptr<Document> document =
      openDocument(selection, load.imported, host_.contentsOfPasted(selection.pasted), host_.isSupplied);
  take(std::move(document),
       paste ? std::optional(Selection{.openFile = openerFor(selection)}) : std::nullopt);
  return true;
}

void Workspace::open() {
  if (!openLoaded() || std::exchange(hasLookedForDraft_, true) || document_->isEdited() ||
      !document_->source().isOnDisk)
    return;
  const std::vector<DraftInfo> drafts = listDrafts(&document_->source());
  if (!drafts.empty()) restore(drafts.front().file);
}

void Workspace::startNew(const std::string& code) {
  take(newDocument(code), Selection{.openFile = std::bind_front(host_.openAs, ShaderAddress{.text = code})});
  compile();
}

void Workspace::restore(const std::filesystem::path& draft) {
  RestoredDraft restored = restoreDraft(draft);
  host_.announce("", {});  // The offer to restore it is withdrawn.
  const DocumentSource& source = restored.document->source();
  const bool isSelected = document_ && !nextSelection_ && source.isOnDisk &&
                          source.file == document_->source().file &&
                          source.number == document_->source().number;
  const Selection selection = selectionOf(
      *restored.document, std::bind_front(host_.openAs, ShaderAddress{.path = source.file.string()}));
  take(std::move(restored.document), isSelected ? std::nullopt : std::optional(selection));
  hasLookedForDraft_ = true;
  restored_ = !document_->isEdited() ? Restored::No
              : restored.wasClosed   ? Restored::AndRunning
                                     : Restored::ButHeld;
  draft_.update(*document_);
  std::error_code ignored;
  std::filesystem::remove(draft, ignored);
  std::erase_if(otherDrafts_, [&](const DraftInfo& each) { return each.file == draft; });
}

bool Workspace::prepareToLeave() {
  try {
    if (document_) draft_.update(*document_, restored_ != Restored::ButHeld);
    return true;
  } catch (const Error& error) {
    if (std::exchange(hasRefusedToLeave_, true)) return true;
    const std::string text = fmt::format(
        "Your edits could not be kept. {} Save or copy them, or repeat the command to go on without them.",
        error.what());
    host_.report({Severity::Warning, "edits-not-kept", text});
    host_.announce(text, {});
    return false;
  }
}

void Workspace::close() {
  if (!document_) return;
  hasRefusedToLeave_ = true;
  prepareToLeave();
  if (std::error_code ignored; exists(draft_.file(), ignored)) {
    const std::string text =
        fmt::format("Your edits to {} are kept, under \"Unsaved edits\" in the editor's menu.",
                    printable(document_->title(), kMaxTitleLength));
    host_.report({Severity::Note, "edits-kept", text});
    host_.announce(text, {buttonToRestore("Go back", draft_.file())});
  }
  document_.reset();
  ++documentNumber_;
  draft_ = {};
  nextSelection_.reset();
  build_.reset();
  refusals_.clear();
  problems_.clear();
  restored_ = Restored::No;
  hasLookedForDraft_ = hasDraftFailed_ = hasRefusedToLeave_ = false;
}

std::string Workspace::suggestedName() const {
  return freePath({}, document_->title(), ".none").stem().string();
}

void Workspace::save() {
  if (!openLoaded()) return;
  if (document_->source().savesAsCopy) return saveCopy(suggestedName());
  const bool wasEdited = document_->isEdited();
  document_->save();
  if (!wasEdited) return host_.announce("There are no edits to save.", {});
  restored_ = Restored::No;
  draft_.update(*document_);
  host_.announceSaved(document_->source().file,
                      loader_.selection().count() > 1 ? document_->source().number.value_or(0) : 0);
  requestedVersion_ = kNoVersion;
}

void Workspace::saveCopy(const std::string& name) {
  const bool isLoaded = document_->source().isOnDisk && loaded_ && !nextSelection_;
  document_->saveCopy(host_.saveFolder, name,
                      isLoaded ? loaded_->load.files : std::vector<std::filesystem::path>());
  restored_ = Restored::No;
  draft_.update(*document_);
  host_.announceSaved(document_->source().file,
                      document_->source().number > 1U ? *document_->source().number : 0);
  Selection saved = selectionOf(*document_, openFile_);
  std::exchange(nextSelection_, std::nullopt) ? loader_.select(std::move(saved))
                                              : loader_.reselect(std::move(saved));
  serial_ = loader_.serial();
  requestedVersion_ = document_->version();
}

bool Workspace::storesChannel(std::size_t pass, int index) const {
  return document_->storesPasses() &&
         !document_->isOverridden(document_->shader()->passes.at(pass).channels.at(index));
}

void Workspace::bind(std::size_t pass, int index, const std::string& option) {
  const Channel channel = channelFromOption(option);
  if (storesChannel(pass, index)) return document_->setChannel(pass, index, channel);
  loader_.bind({targetOf(document_->shader()->passes.at(pass)).value_or(kImageTarget), index}, option);
}

MessageButton Workspace::buttonToRestore(const std::string& label, const std::filesystem::path& draft) {
  return {label, [this, draft] {
            if (!prepareToLeave()) return;
            if (std::error_code ignored; exists(draft, ignored)) restore(draft);
            host_.showEditor();
          }};
}

void Workspace::offerDraft(const Selection& selection, bool isFirst) {
  if (!hasDrafts()) return;
  const DocumentSource source = sourceOf(selection, nullptr);
  if (!source.file.empty() && !listDrafts(&source).empty())
    return host_.announce("This shader has unsaved edits.", {{"Edit them", host_.showEditor}});
  const std::vector<DraftInfo> drafts = isFirst ? listDrafts() : std::vector<DraftInfo>();
  if (drafts.empty() || drafts.front().wasClosed) return;
  host_.announce(
      fmt::format("There are unsaved edits to {}.", printable(drafts.front().title, kMaxTitleLength)),
      {buttonToRestore("Restore them", drafts.front().file)});
}

void Workspace::receive(const ShaderLoader::Result& result) {
  const LoadResult& load = result.load;
  if (result.change == ShaderLoader::Change::Rebuilt) {
    if (build_ && load.shader) build_ = load.shader;
    return;
  }
  if (result.serial != loader_.serial()) {
    const bool isProgram = load.selection.path.empty() && load.imported && load.imported->faults.empty();
    if (isProgram) failedPaste_ = load;
    requestedVersion_ = builtVersion_;  // The failed load may have taken the place of a compile.
    return;
  }
  if (result.serial != serial_) close();
  if (nextSelection_) return;
  const bool isFirst = !loaded_;
  const bool isNewSource = isFirst || loaded_->serial != result.serial;
  loaded_ = result;
  failedPaste_.reset();
  errors_.clear();
  if (!document_) return isNewSource ? offerDraft(load.selection, isFirst) : void();
  // An older result may lack a pass that has just been added.
  if (requestedVersion_ == document_->version() || document_->shader() == nullptr)
    document_->setShader(load.imported);
  build_ = load.shader;
  builtVersion_ = requestedVersion_;
  unchecked_ = load.imported;
  document_->syncWithDisk();
}

std::shared_ptr<const CompiledShader> Workspace::currentBuild() const {
  return document_ && builtVersion_ == document_->version() && !loader_.isBusy() ? build_ : nullptr;
}

bool Workspace::wantsCompile() const {
  // The loader drops the result of a job that another has followed, so continuous edits would never show.
  return document_ && requestedVersion_ != document_->version() && !isHeld_ &&
         restored_ != Restored::ButHeld && !loader_.isBusy();
}

void Workspace::compile() {
  requestedVersion_ = document_->version();
  const bool isAsOnDisk = document_->source().isOnDisk && !document_->isEdited();
  auto edits = isAsOnDisk ? nullptr : std::make_shared<const EditedSource>(document_->editedSource());
  if (!nextSelection_) return loader_.edit(std::move(edits), openFile_);
  nextSelection_->edits = std::move(edits);
  loader_.select(*std::exchange(nextSelection_, std::nullopt));
  serial_ = loader_.serial();
}

void Workspace::writeDraft() {
  draftVersion_ = document_->version();
  try {
    draft_.update(*document_);
    hasDraftFailed_ = hasRefusedToLeave_ = false;
  } catch (const Error& error) {
    if (!std::exchange(hasDraftFailed_, true))
      host_.announce(fmt::format("A crash would lose your edits, so save them often. {}", error.what()), {});
  }
}

bool Workspace::update() {
  if (!document_) return false;
  const Clock::time_point now = Clock::now();
  if (std::exchange(seenVersion_, document_->version()) != document_->version()) {
    lastEdit_ = now;
    restored_ = Restored::No;
  }
  // The draft is on the disk before the driver sees the code.
  if (draftVersion_ != document_->version() && !isHeld_) writeDraft();
  if (wantsCompile() && now >= lastEdit_ + kCompileDelay) compile();
  return updateProblems(now);
}

bool Workspace::updateProblems(Clock::time_point now) {
  const bool isTyping = now < lastEdit_ + kTypingPause;
  if (std::optional<Diagnostics> found = check_.poll()) refusals_ = std::move(*found);
  if (unchecked_ && !isTyping && !check_.isBusy())
    check_.start([shader = std::exchange(unchecked_, nullptr)] { return findRefusedCode(*shader); });
  waitsForPause_ = isTyping;
  Diagnostics problems = errors_;
  for (const Diagnostics* more : {&refusals_, &warnings_}) {
    for (const Diagnostic& each : *more) {
      if (std::ranges::none_of(problems, std::bind_front(isOnSameLine, each))) problems.push_back(each);
    }
  }
  if (isTyping)
    std::erase_if(problems, [&](const Diagnostic& each) {
      return std::ranges::count(problems_, each.message, &Diagnostic::message) == 0;
    });
  return problems != std::exchange(problems_, problems);
}

std::optional<std::chrono::milliseconds> Workspace::timeout() const {
  if (!document_ || (!wantsCompile() && !waitsForPause_)) return std::nullopt;
  const Clock::duration rest = lastEdit_ + (wantsCompile() ? kCompileDelay : kTypingPause) - Clock::now();
  return std::chrono::ceil<std::chrono::milliseconds>(std::max(rest, Clock::duration()));
}

}  // namespace mainimage
