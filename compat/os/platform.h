// Declares the OS functions that this folder needs and libuv lacks. Each operating system implements them.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compat/os/file_descriptor.h"

struct uv_pipe_s;

namespace mainimage {

extern const char* const kCurlLibrary;
extern const char* const kTemporaryFolderVariable;

/// Describes one of libuv's error codes, as the system's own tools would.
[[nodiscard]] std::string errorText(int code);

// Files.

/// Returns a file that holds `bytes` and vanishes when it is closed, positioned at its start. It is in memory
/// if the system allows that. Throws SystemError.
[[nodiscard]] FileDescriptor memoryFile(std::string_view bytes);

/// Returns a path by which this process can open the file while the descriptor is open.
[[nodiscard]] std::string pathOf(int descriptor);

/// Locks a file that is open for writing until the descriptor is closed, without hindering reads or writes.
/// Returns 0, UV_EAGAIN if another descriptor holds the lock, or another error code.
[[nodiscard]] int tryLock(int descriptor);

/// Returns eight hexadecimal digits. Processes that get the same ones see each other's locks.
[[nodiscard]] const std::string& lockDomain();

/// Renames `file` to `target`, which may exist. Returns 0, UV_EBUSY if another program keeps `target` from
/// being changed, or another error code.
[[nodiscard]] int replaceFile(const std::filesystem::path& file, const std::filesystem::path& target);

[[nodiscard]] std::filesystem::path homeFolder();

enum class UserFolder { Cache, Data, State };

/// Returns where the system wants our files of this kind, or an empty path if the user has no home.
[[nodiscard]] std::filesystem::path standardFolder(UserFolder kind);

// Pipes, sockets and the terminal.

/// Makes a pipe with a large buffer, with the read end first. Returns 0, or an error code.
[[nodiscard]] int makePipe(std::array<int, 2>& ends);
[[nodiscard]] bool waitUntilReadable(int pipe, std::chrono::milliseconds timeout);

/// Binds `server` to a privateSocketPath(), for this user alone. Returns 0, or an error code.
[[nodiscard]] int bindPrivateSocket(uv_pipe_s& server, const std::string& path);
/// Returns whether new clients still find a server that was bound to `path`.
[[nodiscard]] bool isSocketStillBound(const std::filesystem::path& path);
/// Returns whether a connected `client` has reached a server of this user, and not an impostor.
[[nodiscard]] bool isOwnServer(const uv_pipe_s& client);

/// Writes UTF-8 that a terminal may show. Returns 0, or an error code.
[[nodiscard]] int writeText(int descriptor, std::string_view text);

// This process.

/// Returns the signals that ask this process to end.
[[nodiscard]] std::vector<int> stopSignalNumbers();

/// On a system that sends no signals between processes, ChildProcess::kill() and a logoff arrive as a call of
/// `onSignal` on any thread, for as long as the result lives.
[[nodiscard]] std::shared_ptr<void> listenForSentSignals(const std::function<void(int signal)>& onSignal);

/// Returns the shared library that holds this code, or an empty path if the executable does.
[[nodiscard]] std::filesystem::path ownSharedLibrary();

/// Limits this process to `bytes` of additional memory, and has the system kill it after `cpuTime`.
void limitOwnResources(std::chrono::seconds cpuTime, std::size_t bytes);

}  // namespace mainimage
