#include "player/kiosk/supervisor/log.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kLogMemory = std::chrono::minutes(10);
constexpr std::size_t kMaxRecentWarnings = 200;

}  // namespace

void Log::write(const Diagnostic& diagnostic, TimePoint now) {
  if (!admits(diagnostic, now)) return;
  const std::string text = describe(diagnostic);
  append(fmt::format("{:%F %T} {}\n", localTimeOf(std::time(nullptr)), text));
  // A pipe that nobody reads must not stop the show.
  if (diagnostic.severity != Severity::Note && canPrint())
    std::fputs(fmt::format("mainimage: {}\n", text).c_str(), stderr);
}

void Log::write(const Diagnostics& diagnostics, TimePoint now) {
  for (const Diagnostic& diagnostic : diagnostics) write(diagnostic, now);
}

bool Log::admits(const Diagnostic& diagnostic, TimePoint now) {
  // Errors come seldom, and must get through a driver's chatter.
  if (diagnostic.severity != Severity::Warning) return true;
  std::deque<Line>& recent = recentWarnings_[diagnostic.id];
  while (!recent.empty() && now - recent.front().at > kLogMemory) recent.pop_front();
  std::string text = describe(diagnostic);
  if (recent.size() >= kMaxRecentWarnings || std::ranges::count(recent, text, &Line::text) > 0) return false;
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
