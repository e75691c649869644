#include "player/kiosk/supervisor/log.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>

#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kWarningWindow = std::chrono::minutes(10);
constexpr std::size_t kMaxWarningsPerWindow = 200;

}  // namespace

void Log::write(const Diagnostic& diagnostic, TimePoint now) {
  if (!shouldWrite(diagnostic, now)) return;
  const std::string text = describe(diagnostic);
  append(fmt::format("{:%F %T} {}\n", localTimeOf(std::time(nullptr)), text));
  // A pipe that nobody reads must not block the kiosk.
  if (diagnostic.severity != Severity::Note && canPrint())
    std::fputs(fmt::format("mainimage: {}\n", text).c_str(), stderr);
}

bool Log::shouldWrite(const Diagnostic& diagnostic, TimePoint now) {
  // Only warnings can flood the log, for example those of a driver.
  if (diagnostic.severity != Severity::Warning) return true;
  std::deque<Line>& recent = recentWarnings_[diagnostic.id];
  while (!recent.empty() && now - recent.front().at > kWarningWindow) recent.pop_front();
  std::string text = describe(diagnostic);
  if (recent.size() >= kMaxWarningsPerWindow || std::ranges::count(recent, text, &Line::text) > 0)
    return false;
  recent.push_back({now, std::move(text)});
  return true;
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
