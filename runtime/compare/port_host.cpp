#include "runtime/compare/port_host.h"

#include <algorithm>

#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/glsl/reference_compiler.h"
#include "runtime/render/pass_plan.h"

namespace mainimage::compare {
namespace {

/// In a page or a script, quotes and tags around the code are the host's own syntax.
bool liesInPage(const Location& location) {
  const std::string ending = lowercase(std::filesystem::path(location.file).extension().string());
  return ending == ".js" || ending == ".html" || ending == ".htm" || ending == ".md";
}

}  // namespace

glsl::Guarantees guaranteesOfHost(const Shader& shader) {
  return shader.traits.hasWebGlGuarantees ? glsl::Guarantees() : glsl::kNoGuarantees;
}

std::vector<Cause> refusalsOfHost(const Shader& port) {
  const auto repair = std::ranges::find_if(
      port.notes, [](const Diagnostic& note) { return note.id == "repair" && !liesInPage(note.location); });
  if (repair != port.notes.end()) {
    return {{"damaged-text",
             "The port's text was damaged in copying, and no host mends it. To go on, mainimage " +
                 repair->message + ".",
             "Copy it again from its source. `mainimage check` lists every such place.", "",
             repair->location}};
  }
  for (const Pass& pass : port.passes) {
    const Diagnostics errors = compileAsWritten(port, pass);
    if (!errors.empty()) return {notCompiling(errors.front())};
  }
  return {};
}

bool lendChannels(const Shader& original, Shader& port) {
  const auto isBound = [](const Channel& channel) { return channel.kind != ChannelKind::Unbound; };
  const bool statesWiring = port.traits.listsChannels || !port.info.id.empty() || port.passes.size() > 1;
  if (statesWiring || std::ranges::any_of(port.passes.front().channels, isBound)) return false;
  const Pass& lender = imagePassOf(original);
  Pass& borrower = port.passes.front();
  for (int i = 0; i < kChannelCount; ++i) {
    if (isBound(lender.channels[i]) && !targetOf(lender.channels[i]))
      borrower.channels[i] = lender.channels[i];
  }
  port.folder = original.folder;
  port.embedded = original.embedded;
  return std::ranges::any_of(borrower.channels, isBound);
}

Cause notCompiling(const Diagnostic& error) {
  return {"does-not-compile", "The port does not compile as it is written: " + error.message,
          "Mend that line. `mainimage check` lists any others.", error.pass, error.location};
}

}  // namespace mainimage::compare
