#include "runtime/export/earlier_output.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kImageHeaderBytes = 4096;
constexpr const char* kOwnNameAdvice = "Give each shard its own output name.";

bool mayBeFromAnotherShard(const fs::path& path, Shard shard) {
  if (shard.count == 1 || !fs::is_regular_file(path) || fs::is_empty(path)) return false;
  return !absl::StrContains(peekFileEdge(path, kMaxVideoHeaderBytes), commentOf(shard));
}

/// Gives the file the name `path` unless that exists. Unlike a rename, a hard link never replaces a file that
/// another process has just created.
bool claimName(const PendingFile& file, const fs::path& path) {
  std::error_code error;
  fs::create_hard_link(file.path(), path, error);
  if (error && fs::exists(fs::symlink_status(path))) return false;
  if (error) fs::rename(file.path(), path);  // File systems such as FAT have no hard links.
  return true;
}

/// A render may have taken hours, so it is not thrown away because a video player has the earlier one open.
void commitOrKeep(PendingFile& file, const fs::path& path) try {
  file.commit();
} catch (const SystemError& error) {
  const Diagnostic& cause = error.diagnostics().front();
  if (cause.id != kFileInUse) throw;
  throw SystemError(kFileInUse, fmt::format("{} The result is in {}.", cause.message,
                                            commitBeside(file, path, "new").string()));
}

}  // namespace

void checkNoLaterFrames(const OutputName& name, const Job& job) {
  const std::set<std::int64_t> frames = name.existingFrames();
  const auto first = frames.lower_bound(job.frameCount);
  if (first == frames.end()) return;
  throw InputError(
      "stale-frames",
      fmt::format("This render ends at frame {}, so the old frames from {} to {} would pass for a part "
                  "of it. Delete them, or choose another output name.",
                  job.frameCount - 1, name.pathOf(*first).string(), name.pathOf(*frames.rbegin()).string()));
}

std::set<std::int64_t> finishedFrames(const OutputName& name, const std::string& comment) {
  const std::string trailer = name.format().trailer;
  std::set<std::int64_t> finished;
  for (const std::int64_t frame : name.existingFrames()) {
    const fs::path path = name.pathOf(frame);
    const std::string header = peekFileEdge(path, kImageHeaderBytes);
    // A power cut can leave a file empty, filled with zeros, or cut short.
    if (header.find_first_not_of('\0') == std::string::npos) continue;
    if (!absl::StrContains(header, comment)) {
      throw InputError("other-job",
                       fmt::format("Cannot resume, because {} was not rendered with the same shader, media "
                                   "and options. Use those, or leave out --resume to replace all frames.",
                                   path.string()));
    }
    if (trailer.empty() || peekFileEdge(path, -std::ssize(trailer)) == trailer) finished.insert(frame);
  }
  return finished;
}

std::string commentOf(Shard shard) {
  return shard.count == 1 ? "" : fmt::format("mainimage shard {} of {}.", shard.number, shard.count);
}

void checkNotFromAnotherShard(const fs::path& path, Shard shard) {
  if (!mayBeFromAnotherShard(path, shard)) return;
  throw InputError("other-shard",
                   fmt::format("{} exists and may hold another shard. {} To replace it, delete it first.",
                               path.string(), kOwnNameAdvice));
}

void commitShard(PendingFile& file, const fs::path& path, Shard shard) {
  if (shard.count > 1 && claimName(file, path)) return;
  if (!mayBeFromAnotherShard(path, shard)) return commitOrKeep(file, path);
  const fs::path kept = commitBeside(file, path, fmt::format("shard-{}", shard.number));
  throw InputError("other-shard", fmt::format("Another render has written {}, so this shard is in {}. {}",
                                              path.string(), kept.string(), kOwnNameAdvice));
}

fs::path commitBeside(PendingFile& file, const fs::path& path, const std::string& label) {
  if (file.path() == path) return path;  // A pipe or a device was written directly.
  fs::path kept = path;
  for (int copy = 1; !claimName(file, kept); ++copy) {
    const std::string number = copy == 1 ? "" : fmt::format("-{}", copy);
    (kept = path).replace_extension(fmt::format(".{}{}{}", label, number, path.extension().string()));
  }
  return kept;
}

}  // namespace mainimage
