#include "player/kiosk/supervisor/log.h"

#include <fmt/chrono.h>

#include <cstdio>
#include <ctime>
#include <fstream>

#include "compat/os/file_descriptor.h"
#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kWarningWindow = std::chrono::minutes(10);
constexpr std::size_t kMaxWarningsPerWindow = 200;

}  // namespace

void Log::write(const Diagnostic& diagnostic, TimePoint now) {
  const std::string text = describe(diagnostic);
  if (diagnostic.severity == Severity::Warning) {  // Only warnings can flood the log.
    std::map<std::string, TimePoint>& recent = recentWarnings_[diagnostic.id];
    std::erase_if(recent, [&](const auto& warning) { return now - warning.second > kWarningWindow; });
    if (recent.size() >= kMaxWarningsPerWindow || !recent.emplace(text, now).second) return;
  }
  append(fmt::format("{:%F %T} {}\n", localTimeOf(std::time(nullptr)), text));
  // A pipe that nobody reads must not block the kiosk.
  if (diagnostic.severity != Severity::Note && canPrint()) printMessage(fmt::format("mainimage: {}\n", text));
}

void Log::append(const std::string& text) const {
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  const std::uintmax_t size = std::filesystem::file_size(path_, error);
  if (!error && size + text.size() > kMaxLogBytes)
    std::filesystem::rename(path_, path_.parent_path() / "log.old.txt", error);
  std::ofstream(path_, std::ios::app) << text;
}

}  // namespace mainimage::kiosk
