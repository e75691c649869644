// Declares the OS functions that this folder needs and libuv lacks. Each operating system implements them.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compat/os/file_descriptor.h"

namespace mainimage {

constexpr const char* kCurlLibrary = "libcurl.so.4";

/// Returns a nameless file in memory that holds `bytes`, positioned at its start. Throws SystemError.
[[nodiscard]] FileDescriptor memoryFile(std::string_view bytes);

/// Returns a path by which this process and its children can open the file while the descriptor is open.
[[nodiscard]] std::string pathOf(int descriptor);

/// Locks a file that is open for writing until the descriptor is closed, without hindering reads or writes.
/// Returns 0, UV_EAGAIN if another descriptor holds the lock, or another error code.
[[nodiscard]] int tryLock(int descriptor);

/// Returns eight hexadecimal digits that differ between machines, and from one boot to the next.
[[nodiscard]] const std::string& bootId();

void enlargePipe(int pipe);
[[nodiscard]] bool waitUntilReadable(int pipe, std::chrono::milliseconds timeout);

/// Returns the signals that ask this process to end.
[[nodiscard]] std::vector<int> stopSignalNumbers();

/// Returns the shared library that holds this code, or an empty path if the executable does.
[[nodiscard]] std::filesystem::path ownSharedLibrary();

/// Limits this process to `bytes` of additional memory, and has the system kill it after `cpuTime`.
void limitOwnResources(std::chrono::seconds cpuTime, std::size_t bytes);

}  // namespace mainimage
