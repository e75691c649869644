// What the keys and the commands of EditorPanel do.
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "player/editor/panel/editor_panel.h"

namespace mainimage {
namespace {

std::optional<Motion> motionFor(SDL_Keycode key, bool withControl) {
  switch (key) {
    case SDLK_BACKSPACE:
    case SDLK_LEFT: return withControl ? Motion::WordLeft : Motion::Left;
    case SDLK_DELETE:
    case SDLK_RIGHT: return withControl ? Motion::WordRight : Motion::Right;
    case SDLK_HOME: return withControl ? Motion::TextStart : Motion::LineStart;
    case SDLK_END: return withControl ? Motion::TextEnd : Motion::LineEnd;
    default: return std::nullopt;
  }
}

bool isEnter(SDL_Keycode key) {
  return key == SDLK_RETURN || key == SDLK_KP_ENTER;
}

std::optional<int> findUnboundChannel(const Pass& pass) {
  for (int index = 0; index < kChannelCount; ++index) {
    if (pass.channels.at(index).kind == ChannelKind::Unbound) return index;
  }
  return std::nullopt;
}

}  // namespace

bool EditorPanel::handle(const SDL_Event& event, Gui* gui) {
  findTab();
  if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE) return dismiss();
  if (field_ != Field::None && gui != nullptr && handleKeyInField(event, *gui)) return true;
  if (event.type == SDL_KEYDOWN) {
    handleKeyInCode(event.key.keysym);
    return true;
  }
  closesPopups_ = hasPopup_;
  typeText(buffer(), event.text.text);
  views_[part_].revealCursor();
  updateAssist();
  return true;
}

void EditorPanel::updateAssist(bool isRequested) {
  assist_.update(placeAt(buffer().cursor()), isRequested);
  assistedVersion_ = document().version();
}

bool EditorPanel::handleKeyInField(const SDL_Event& event, Gui& gui) {
  const SDL_Keysym key = event.type == SDL_KEYDOWN ? event.key.keysym : SDL_Keysym();
  const std::optional<EditorCommand> command = editorCommandFor(key);
  if (command && (*command < EditorCommand::Undo || *command >= EditorCommand::Find)) return false;
  if (key.sym == SDLK_TAB) {
    if (field_ != Field::Prompt && showsReplacement_)
      focusField(field_ == Field::Find ? Field::Replacement : Field::Find);
  } else if (!isEnter(key.sym)) {
    gui.handleKeyboard(event);
  } else if (field_ == Field::Prompt) {
    field_ = Field::None;
    const Prompt prompt = *std::exchange(prompt_, std::nullopt);
    prompt.accept(prompt.text);
  } else if (field_ == Field::Find) {
    perform((key.mod & KMOD_SHIFT) != 0 ? EditorCommand::FindPrevious : EditorCommand::FindNext);
  } else {
    ((key.mod & KMOD_CTRL) != 0 ? replaceAllMatches : replaceMatch)(buffer(), search_, replacement_);
    views_[part_].revealCursor(true);
  }
  return true;
}

void EditorPanel::handleKeyInCode(const SDL_Keysym& key) {
  if (const std::optional<EditorCommand> command = editorCommandFor(key)) return perform(*command);
  const bool withShift = (key.mod & KMOD_SHIFT) != 0;
  if (assistedVersion_ != document().version()) assist_.close();
  TextBuffer& text = buffer();
  CodeView& view = views_[part_];
  const std::optional<Motion> motion = motionFor(key.sym, (key.mod & KMOD_CTRL) != 0);
  if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
    const bool wasAssisting = assist_.isShown();
    deleteText(text, *motion);
    if (wasAssisting) updateAssist();
    return view.revealCursor();
  }
  if (!withShift && assist_.handleKey(key.sym, text)) return view.revealCursor();
  if (motion) {
    moveCursor(text, *motion, withShift);
  } else if (key.sym == SDLK_UP || key.sym == SDLK_DOWN) {
    text.moveByLines(key.sym == SDLK_UP ? -1 : 1, withShift);
  } else if (key.sym == SDLK_PAGEUP || key.sym == SDLK_PAGEDOWN) {
    text.moveByLines(view.turnPage(key.sym == SDLK_PAGEUP ? -1 : 1), withShift);
  } else if (isEnter(key.sym)) {
    breakLine(text);
  } else if (key.sym == SDLK_TAB) {
    withShift ? unindentLines(text) : indentLines(text);
  } else {
    return;
  }
  assist_.close();
  view.revealCursor();
}

bool EditorPanel::dismiss() {
  if (hasPopup_) return closesPopups_ = true;
  if (assist_.close()) return true;
  field_ = Field::None;
  if (std::exchange(prompt_, std::nullopt)) return true;
  const bool hadSelection = !buffer().selection().empty();
  buffer().moveTo(buffer().cursor());
  return std::exchange(showsFind_, false) || hadSelection || previews_.hidePinned();
}

void EditorPanel::focusField(Field field) {
  field_ = field;
  framesToFocus_ = kFramesToFocus;
  // An active field keeps its own copy of the text, so a field with a new id takes its place.
  ++fieldGeneration_;
}

bool EditorPanel::isAvailable(EditorCommand command) const {
  using enum EditorCommand;
  switch (command) {
    case DiscardEdits: return document().isEdited();
    case AddBuffer: return document().freePass(PassKind::Buffer).has_value();
    case AddCubemap: return document().freePass(PassKind::Cubemap).has_value();
    case AddSound: return document().freePass(PassKind::Sound).has_value();
    case AddCommon: return document().storesPasses() && document().commonTab() == nullptr;
    case RemovePass: return document().storesPasses() && tab().pass && tab().title != "Image";
    case GoBack: return !jumps_.empty();
    default: return true;
  }
}

void EditorPanel::perform(EditorCommand command) {
  using enum EditorCommand;
  findTab();
  if (part_ == nullptr || !isAvailable(command)) return;
  assist_.close();
  const std::vector<DocumentTab>& tabs = document().tabs();
  const auto ask = [&](Prompt prompt) {
    prompt_ = std::move(prompt);
    focusField(Field::Prompt);
  };
  switch (command) {
    case Save: return workspace_.save();
    case SaveCopy:
      return ask({"Save a copy as", workspace_.suggestedName(),
                  [this](const std::string& name) { workspace_.saveCopy(name); }});
    case CopyForShadertoy: return copyForShadertoy();
    case DiscardEdits: return document().discardEdits();
    case Complete: return updateAssist(true);
    case Find:
    case Replace:
      if (const std::string_view selected = buffer().textOf(buffer().selection());
          !selected.empty() && selected.find('\n') == std::string_view::npos)
        search_.text = selected;
      showsFind_ = true;
      showsReplacement_ = command == Replace;
      return focusField(Field::Find);
    case FindNext:
    case FindPrevious:
      showsFind_ = true;
      selectMatch(buffer(), search_,
                  command == FindNext ? buffer().selection().end : buffer().selection().begin,
                  command == FindPrevious);
      return views_[part_].revealCursor(true);
    case GoToLine:
      return ask(
          {"Go to line", "", [this](const std::string& line) {
             jumpTo(
                 *part_,
                 buffer().rangeOfLine(static_cast<int>(std::clamp(leadingNumber(line), 0.0, 1e9)) - 1).begin);
           }});
    case GoToDefinition: return goToDefinition(buffer().cursor());
    case GoBack: {
      const auto [part, offset] = jumps_.back();
      jumpTo(*part, part->buffer.offsetAt(part->buffer.lineAt(offset), part->buffer.columnAt(offset)));
      return jumps_.resize(jumps_.size() - 2);
    }
    case NextProblem: return goToNextProblem();
    case NextTab:
    case PreviousTab:
      return showTab(
          *tabs[(&tab() - tabs.data() + (command == NextTab ? 1 : tabs.size() - 1)) % tabs.size()].part);
    case AddBuffer: return addPass(PassKind::Buffer);
    case AddCubemap: return addPass(PassKind::Cubemap);
    case AddSound: return addPass(PassKind::Sound);
    case AddCommon:
      document().addCommon();
      showTab(*document().commonTab()->part);
      return buffer().moveTo(buffer().text().size());
    case RemovePass: return document().removePass(*tab().pass);
    case PinPreview:
      previews_.select(
          *part_, buffer().selection().empty() ? wordAt(buffer(), buffer().cursor()) : buffer().selection());
      previews_.pinSelected();
      return buffer().moveTo(buffer().cursor());
    case ToggleOverImage: layout_.isEditorOverImage = !layout_.isEditorOverImage; return;
    case LargerText:
    case SmallerText:
      layout_.editorFontScale =
          std::clamp(layout_.editorFontScale * (command == LargerText ? 1.1 : 1 / 1.1), 0.6, 3.0);
      return;
    default: return performOnText(command);
  }
}

void EditorPanel::performOnText(EditorCommand command) {
  using enum EditorCommand;
  TextBuffer& text = buffer();
  switch (command) {
    case Undo: text.undo(); break;
    case Redo: text.redo(); break;
    case Cut:
    case Copy:
      // Text is cut only if the clipboard has taken it.
      if (SDL_SetClipboardText(std::string(text.textOf(rangeToCopy(text))).c_str()) == 0 && command == Cut)
        text.replace(rangeToCopy(text), "");
      break;
    case Paste:
      if (const std::string pasted = SdlString(SDL_GetClipboardText(), SDL_free).get(); !pasted.empty())
        text.replace(text.selection(), withLineFeeds(pasted));
      break;
    case SelectAll: return text.select(0, text.text().size());
    case ToggleComment: toggleComment(text); break;
    case DuplicateLines: duplicateLines(text); break;
    case MoveLinesUp: moveLines(text, -1); break;
    case MoveLinesDown: moveLines(text, 1); break;
    case IncreaseNumber: stepNumber(1); break;
    case DecreaseNumber: stepNumber(-1); break;
    case GoToBracket:
      if (const auto pair = findBracketPair(text, text.cursor()))
        text.moveTo(pair->second + (pair->second > pair->first ? 1 : 0));
      break;
    default: break;
  }
  views_[part_].revealCursor(command == Undo || command == Redo);
}

void EditorPanel::stepNumber(int steps) {
  const std::optional<AdjustableLiteral> number = findNumberAt(buffer(), buffer().cursor());
  if (!number) return;
  const double step = number->step() * (number->isInteger ? 1 : 10);
  std::array<double, 4> values = {number->values[0] + steps * step};
  buffer().replace(number->range, number->spell(values, step), EditKind::Adjusting);
}

void EditorPanel::jumpTo(DocumentPart& part, std::size_t offset) {
  jumps_.emplace_back(part_, buffer().cursor());
  showTab(part);
  field_ = Field::None;
  buffer().moveTo(offset);
  views_[part_].revealCursor(true);
  findTab();
}

void EditorPanel::goToDefinition(std::size_t offset) {
  const std::optional<CodeSymbol> symbol = findDefinition(placeAt(offset));
  if (!symbol) return;
  buffer().moveTo(offset);
  for (DocumentPart& part : document().parts()) {
    if (&part.buffer == symbol->buffer) return jumpTo(part, symbol->offset);
  }
  if (!symbol->signature.empty()) workspace_.host().announce("Built in: " + symbol->signature, {});
}

void EditorPanel::goToProblem(const Diagnostic& problem) {
  DocumentPart* part = partOf(problem);
  if (part == nullptr) return;
  const TextRange line = part->buffer.rangeOfLine(problem.location.line - 1);
  jumpTo(*part, line.begin + std::min(part->buffer.textOf(line).find_first_not_of(" \t"), line.size()));
}

void EditorPanel::goToNextProblem() {
  const Diagnostics& problems = workspace_.problems();
  const int line = buffer().lineAt(buffer().cursor()) + 1;
  auto next = std::find_if(problems.rbegin(), problems.rend(), [&](const Diagnostic& each) {
                return partOf(each) == part_ && each.location.line == line;
              }).base();
  if (next == problems.end()) next = problems.begin();
  if (next != problems.end()) goToProblem(Diagnostic(*next));
}

void EditorPanel::addPass(PassKind kind, std::optional<int> channel) {
  const auto image = std::ranges::find(document().tabs(), "Image", &DocumentTab::title);
  const std::size_t reader = *(channel ? tab().pass : image->pass);
  if (!channel) channel = findUnboundChannel(document().shader()->passes[reader]);
  const std::size_t index = document().addPass(kind);
  const Pass added = document().shader()->passes[index];
  if (channel && kind != PassKind::Sound && workspace_.storesChannel(reader, *channel)) {
    document().setChannel(reader, *channel,
                          {.kind = kind == PassKind::Buffer ? ChannelKind::Buffer : ChannelKind::CubeBuffer,
                           .buffer = added.buffer});
    workspace_.host().announce(fmt::format("{} is iChannel{} of {}.", nameOf(added), *channel,
                                           document().tabOf(document().shader()->passes[reader])->title),
                               {});
  }
  showTab(*document().tabOf(added)->part);
}

bool EditorPanel::bindDropped(const std::filesystem::path& file) {
  findTab();
  if (part_ == nullptr || !tab().pass) return false;
  const std::size_t pass = *tab().pass;
  const Pass& reader = document().shader()->passes[pass];
  const auto texture = std::ranges::find_if(reader.channels.begin(), reader.channels.begin() + kChannelCount,
                                            needsFile, &Channel::kind);
  const std::optional<int> index = channels_.chosen() ? channels_.chosen()
                                   : texture != reader.channels.begin() + kChannelCount
                                       ? std::optional<int>(texture - reader.channels.begin())
                                       : findUnboundChannel(reader);
  if (!index) return false;
  channels_.closePicker();
  workspace_.bind(pass, *index, file.string());
  workspace_.host().announce(
      fmt::format("Bound {} to iChannel{} of {}.", file.filename().string(), *index, tab().title), {});
  return true;
}

void EditorPanel::copyForShadertoy() {
  // The port to Shadertoy resolves includes and directives, and converts other dialects.
  const Shader edited = workspace_.import();
  if (!edited.faults.empty()) throw ShaderError(edited.faults);
  const Port port = writeShadertoyJson(edited, {});
  const Shader ported = readShadertoyJson(port.files.at(port.entry), {}).pick();
  const std::string name = tab().pass ? nameOf(document().shader()->passes[*tab().pass]) : "Image";
  const auto pass = std::ranges::find(ported.passes, name, [](const Pass& each) { return nameOf(each); });
  const bool isCommon = !tab().pass && !ported.common.empty();
  if (pass == ported.passes.end()) return;
  SDL_SetClipboardText(joinedText(isCommon ? ported.common : pass->code).c_str());
  std::string message = fmt::format("Copied the code for Shadertoy's {} tab.", isCommon ? "Common" : name);
  for (int index = 0; index < kChannelCount && !isCommon; ++index) {
    if (const Channel& channel = pass->channels.at(index); channel.kind != ChannelKind::Unbound)
      message += fmt::format(" iChannel{} is {}.", index, nameOfChannel(channel));
  }
  if (!isCommon && !ported.common.empty()) message += " It needs Common too.";
  workspace_.host().announce(message, {});
}

}  // namespace mainimage
