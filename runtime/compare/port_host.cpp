#include "runtime/compare/port_host.h"

#include <algorithm>

#include "compat/base/text.h"
#include "compat/glsl/find_hazards.h"
#include "compat/glsl/reference_compiler.h"
#include "runtime/render/pass_plan.h"

namespace mainimage::compare {
namespace {

/// In HTML, JavaScript or Markdown, quotes and tags around the code are file syntax, not copying damage.
bool isInPage(const Location& location) {
  const std::string extension = lowercase(std::filesystem::path(location.file).extension().string());
  return extension == ".js" || extension == ".html" || extension == ".htm" || extension == ".md";
}

struct Reliance {
  glsl::Guarantees without;
  Cause cause;
};

std::vector<Reliance> reliances() {
  return {{{.initial = glsl::InitialValue::Garbage},
           {"uninitialised-variable",
            "The port reads an uninitialised variable, or a function ends without a return. WebGL gives 0 "
            "there, but other hosts give an arbitrary value.",
            "Initialise the variable where it is declared. Initialise an out parameter in the function's "
            "first line."}},
          {{.clampsIndices = false},
           {"index-range",
            "The port uses an index that is out of range. WebGL clamps it, and other hosts do not.",
            "Clamp the index."}},
          {{.foldsUndefinedConstants = false},
           {"undefined-constant",
            "The port has a constant expression that GLSL leaves undefined, such as smoothstep() with "
            "reversed edges. "
            "WebGL gives 0 there.",
            "Write the value that is meant."}}};
}

void locateUninitializedRead(Cause& cause, const Shader& port) {
  const auto pass =
      std::ranges::find_if(port.passes, [&](const Pass& each) { return nameOf(each) == cause.pass; });
  const Diagnostics suspects = findRelianceOnZeros(port, *pass);
  if (suspects.empty()) return;
  const Diagnostic& likeliest = *std::ranges::max_element(suspects, {}, &Diagnostic::severity);
  cause.location = likeliest.location;
  cause.message += (suspects.size() == 1 ? " " : " The likeliest place: ") + likeliest.message;
}

bool isAffected(const Shader& port, const glsl::Guarantees& without) {
  return std::ranges::any_of(port.passes, [&](const Pass& pass) {
    return translate(port, pass, {without}).body != translate(port, pass).body;
  });
}

}  // namespace

glsl::Guarantees guaranteesOfHost(const Shader& shader) {
  return shader.traits.hasWebGlGuarantees ? glsl::Guarantees() : glsl::kNoGuarantees;
}

std::vector<Cause> findHostErrors(const Shader& port) {
  const auto repair = std::ranges::find_if(
      port.notes, [](const Diagnostic& note) { return note.id == "repair" && !isInPage(note.location); });
  if (repair != port.notes.end()) {
    return {{"damaged-text",
             "The port's text was damaged in copying, and its host will not repair it as mainimage did: " +
                 repair->message,
             "Copy the code again from its source. `mainimage check` lists every repair.", "",
             repair->location}};
  }
  for (const Pass& pass : port.passes) {
    const Diagnostics errors = compileAsWritten(port, pass);
    if (!errors.empty()) return {compileErrorCause(errors.front())};
  }
  return {};
}

bool inheritChannels(const Shader& original, Shader& port) {
  const auto isBound = [](const Channel& channel) { return channel.kind != ChannelKind::Unbound; };
  const bool declaresChannels = port.traits.listsChannels || !port.info.id.empty() || port.passes.size() > 1;
  if (declaresChannels || std::ranges::any_of(port.passes.front().channels, isBound)) return false;
  const Pass& source = imagePassOf(original);
  Pass& target = port.passes.front();
  for (int i = 0; i < kChannelCount; ++i) {
    if (isBound(source.channels[i]) && !targetOf(source.channels[i])) target.channels[i] = source.channels[i];
  }
  port.folder = original.folder;
  port.root = original.root;
  port.embedded = original.embedded;
  return std::ranges::any_of(target.channels, isBound);
}

Cause compileErrorCause(const Diagnostic& error) {
  return {"does-not-compile", "The port does not compile as written: " + error.message,
          "Fix that line. `mainimage check` lists any other errors.", error.pass, error.location};
}

std::vector<Cause> findWebglReliance(const Scenario& scenario, const Side& unguarded, const Side& guarded) {
  const CompiledShader& port = *guarded.compiled;
  std::vector<Reliance> possible = reliances();
  std::erase_if(possible,
                [&](const Reliance& reliance) { return !isAffected(port.shader, reliance.without); });
  if (possible.empty() ||
      !runSideBySide(scenario, guarded.compiled, unguarded.compiled).measured.firstDifference)
    return {};
  std::vector<Cause> causes;
  for (const Reliance& reliance : possible) {
    const Side bare = compileSide(port.device, port.shader, guarded.options, reliance.without);
    const Observation observed = runSideBySide(scenario, guarded.compiled, bare.compiled);
    if (!observed.measured.firstDifference) continue;
    causes.push_back(reliance.cause);
    causes.back().pass = observed.measured.firstDifference->pass;
    if (reliance.without.initial == glsl::InitialValue::Garbage)
      locateUninitializedRead(causes.back(), port.shader);
  }
  return causes;
}

}  // namespace mainimage::compare
