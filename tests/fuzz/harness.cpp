#include "tests/fuzz/harness.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "compat/base/text.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/emit/stage_source.h"
#include "compat/worker.h"

namespace mainimage::fuzz {
namespace {

void show(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string text = describe(diagnostic);
    const std::vector<std::string_view> lines = splitLines(text);
    require(lines.size() <= 2, "a message has its own line and the author's, and no other");
    for (const std::string_view line : lines)
      require(printable(line) == line, "a message cannot steer a terminal");
  }
}

}  // namespace

void attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    show(error.diagnostics());
  }
}

void require(bool holds, const char* promise) {
  if (holds) return;
  fmt::print(stderr, "Broken promise: {}\n", promise);
  std::abort();
}

std::vector<NamedPart> splitIntoParts(std::string_view input) {
  constexpr std::string_view kMark = "\n@@ ";
  std::vector<NamedPart> parts;
  for (std::string name;;) {
    const std::size_t mark = input.find(kMark);
    parts.push_back({name, input.substr(0, mark)});
    if (mark == std::string_view::npos) return parts;
    input.remove_prefix(mark + kMark.size());
    name = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(name.size() + 1, input.size()));
  }
}

void translateAll(const Collection& collection) {
  constexpr std::size_t kMaxShaders = 3;
  require(collection.preferred < collection.entries.size(), "a collection has a preferred shader");
  for (std::size_t i = 0; i < std::min(collection.entries.size(), kMaxShaders); ++i)
    attempt([&] { translateAll(collection.pick(i + 1)); });
}

void translateAll(const Shader& shader) {
  show(shader.notes);
  for (const Pass& pass : shader.passes) {
    const TranslatedPass translated = translate(shader, pass, {.loopCheck = LoopCheck::Guard});
    (void)stageSource(translated, {}, {});
  }
}

}  // namespace mainimage::fuzz

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter): libFuzzer's signature.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc == 2 && (*argv)[1] == mainimage::kWorkerArgument)
    mainimage::serveIsolatedTask(mainimage::workerTasks());
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  mainimage::fuzz::attempt([&] { mainimage::fuzz::feed({reinterpret_cast<const char*>(bytes), size}); });
  return 0;
}
