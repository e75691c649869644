// Keeps an export from being mixed with the files of other exports, or from replacing them by mistake.
// Each file names its job or shard in a metadata comment, so the checks also work across machines.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "compat/os/files.h"
#include "runtime/export/output_format.h"

namespace mainimage {

constexpr std::int64_t kMaxVideoHeaderBytes =
    32 << 20;  // An MP4 has its metadata after the index of its frames.

/// Throws InputError if the sequence has files after the job's last frame, which could be mistaken for this
/// job's output.
void checkNoLaterFrames(const OutputName& name, const Job& job);

/// Returns the frames of the sequence that are complete. Throws InputError if one lacks `comment`.
[[nodiscard]] std::set<std::int64_t> finishedFrames(const OutputName& name, const std::string& comment);

/// Returns the comment that a shard's file gets.
[[nodiscard]] std::string commentOf(Shard shard);

/// Throws InputError if a shard would replace a file that the same shard did not write.
void checkNotFromAnotherShard(const std::filesystem::path& path, Shard shard);

/// Commits the file of a shard or a whole job. If another shard has taken `path` in the
/// meantime, this keeps the file under another name and throws InputError.
void commitShard(PendingFile& file, const std::filesystem::path& path, Shard shard);

/// Commits the file without replacing an existing one. If `path` exists, "x.mp4" becomes "x.LABEL.mp4",
/// "x.LABEL-2.mp4" and so on. Returns the name that it got.
std::filesystem::path commitBeside(PendingFile& file, const std::filesystem::path& path,
                                   const std::string& label);

}  // namespace mainimage
