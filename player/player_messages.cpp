// The part of Player that shows warnings and questions, with buttons that act on them.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "compat/base/pattern.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/player.h"

namespace mainimage {
namespace {

/// Shortens the warnings for the overlay, where they hide the image. The terminal gets them in full.
Diagnostics abridged(Diagnostics warnings) {
  const std::size_t standIns =
      std::erase_if(warnings, [](const Diagnostic& each) { return each.id == "stand-in"; });
  std::erase_if(warnings, [](const Diagnostic& each) {
    return each.severity == Severity::Note || each.id == "needs-permission";
  });
  if (standIns == 0) return warnings;
  const std::string what =
      standIns == 1 ? "A stand-in replaces one" : fmt::format("Stand-ins replace {}", standIns);
  warnings.insert(
      warnings.begin(),
      {Severity::Warning, "stand-in",
       what + " of Shadertoy's textures, so the image differs. Use --media to supply the originals."});
  return warnings;
}

void showMediaFolder() {
  std::error_code ignored;
  create_directories(dataFolder() / "media", ignored);
  openOnDesktop(dataFolder() / "media");
}

/// Removes the advice to pass an option or to run a command.
std::string withoutOptions(const std::string& message) {
  static const Pattern command(R"( \(`mainimage [^)]*\))");
  static const Pattern sentence(R"(\. [A-Z][^.]* --[a-z].*)");
  return sentence.replace(command.replace(message, ""), ".");
}

}  // namespace

void Player::showCodeErrors(const Diagnostics& errors, bool printsThem) {
  const bool areNew = errors != editor_.workspace().errors();
  editor_.workspace().setErrors(errors);
  if (!state_.layout.showsEditor) return showErrors(errors);
  overlay_.setErrors({});
  if (printsThem && areNew) std::ranges::for_each(errors, host_.report);
}

void Player::showLoopOverrun() {
  const std::optional<LoopOverrun> overrun = session_->renderer().takeLoopOverrun();
  if (!overrun) return;
  if (overrun->diagnostic.severity == Severity::Error) return showCodeErrors({overrun->diagnostic});
  if (std::ranges::count(warnings_, overrun->diagnostic.id, &Diagnostic::id) == 0)
    host_.report(warnings_.emplace_back(overrun->diagnostic));
}

void Player::showWarnings() {
  std::ranges::for_each(live_.takeNewProblems(), host_.report);
  Diagnostics shown = warnings_;
  shown.insert(shown.end(), live_.problems().begin(), live_.problems().end());
  if (editor_.showsDocument()) {
    // The editor shows those with a line there, including the repairs, which change what the code means.
    const auto inCode = std::stable_partition(shown.begin(), shown.end(),
                                              [](const Diagnostic& each) { return each.location.line == 0; });
    editor_.workspace().setWarnings({inCode, shown.end()});
    shown.erase(inCode, shown.end());
  }
  if (shown == std::exchange(shownWarnings_, shown)) return;
  shown = abridged(std::move(shown));
  std::vector<MessageButton> buttons = replaceAdviceIn(shown);
  overlay_.setWarnings(shown, std::move(buttons));
}

std::vector<MessageButton> Player::replaceAdviceIn(Diagnostics& diagnostics) {
  std::vector<MessageButton> buttons;
  for (Diagnostic& diagnostic : diagnostics) {
    const std::vector<MessageButton> offered = buttonsFor(diagnostic);
    if (!offered.empty())
      diagnostic = {diagnostic.severity, diagnostic.id, withoutOptions(diagnostic.message)};
    std::ranges::copy_if(offered, std::back_inserter(buttons), [&](const MessageButton& button) {
      return std::ranges::count(buttons, button.label, &MessageButton::label) == 0;
    });
  }
  return buttons;
}

std::vector<MessageButton> Player::buttonsFor(const Diagnostic& diagnostic) {
  const auto names = [&](const char* option) { return diagnostic.message.find(option) != std::string::npos; };
  const MessageButton reload = {"Reload", [this] { perform(PlayerCommand::Reload); }};
  const MessageButton chooseChannel = {"Choose an input", [this] {
                                         if (!state_.layout.showsEditor) perform(PlayerCommand::Edit);
                                       }};
  if (names("--media") && !dataFolder().empty())
    return {{"Open the folder for originals", showMediaFolder}, reload};
  if (names("--channel") || names("--webcam")) return {chooseChannel};
  if (names("--set")) {
    return {{"Show the sliders", [this] {
               state_.layout.showsUniforms = false;
               perform(PlayerCommand::Uniforms);
             }}};
  }
  if (names("--offline")) {
    return {{"Show the fetched shaders", [this] {
               gallery_.goTo({Place::Kind::Fetched});
               showGallery(true);
             }}};
  }
  if (names("--bookmarklet")) {
    return {{"Get the bookmarklet", [this] {
               const std::filesystem::path page = freePath(options_.saveFolder, "bookmarklet", ".html");
               writeFile(page, bookmarkletPage());
               announceSaved("Saved " + absolutePath(page).string(), page);
               openOnDesktop(page);
             }}};
  }
  if (!names("--audio") || !session_) return {};
  const auto listenTo = [this](const char* source) {
    for (const Pass& pass : session_->shader().shader.passes) {
      for (int i = 0; i < channelCountOf(pass); ++i) {
        if (pass.channels[i].kind == ChannelKind::MusicStream && pass.kind != PassKind::Sound)
          loader_.bind({*targetOf(pass), i}, source);
      }
    }
  };
  return {{"Use the microphone", std::bind_front(listenTo, "mic")},
          {"Use the computer's sound", std::bind_front(listenTo, kSystemAudio)},
          chooseChannel};
}

std::string Player::permissionPrompt() const {
  const std::set<ChannelKind> devices = live_.pendingPermissions();
  if (devices.empty() || hasDeclinedDevices_) return "";
  return fmt::format("This shader wants to use your {}.", devices.size() > 1 ? "microphone and camera"
                                                          : devices.contains(ChannelKind::Webcam)
                                                              ? "camera"
                                                              : "microphone");
}

}  // namespace mainimage
