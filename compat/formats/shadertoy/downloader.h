#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compat/formats/common/collection.h"
#include "compat/formats/shadertoy/api_client.h"
#include "compat/media/media_library.h"

namespace mainimage {

/// Downloads shaders and media from Shadertoy, and stores them so that they need no network the next time. It
/// is thread-safe. Copies share their recent failures and their cancellation.
class ShadertoyDownloader {
 public:
  /// Creates a downloader that is offline and stores nothing.
  ShadertoyDownloader();
  /// Stores files in `folder`/shaders and `folder`/media, or nowhere if `folder` is empty.
  ShadertoyDownloader(ApiSettings settings, std::filesystem::path folder);

  /// Reads MAINIMAGE_SITE, MAINIMAGE_OFFLINE and SHADERTOY_API_KEY, and stores files in the user's data
  /// folder.
  [[nodiscard]] static ShadertoyDownloader forUser();

  void goOffline() { isOffline_ = true; }

  /// Returns the folder of the stored shaders, or an empty path if none are stored.
  [[nodiscard]] std::filesystem::path shaderFolder() const {
    return folder_.empty() ? folder_ : folder_ / "shaders";
  }

  /// Opens the stored shader, or else downloads it. Throws Error.
  [[nodiscard]] Collection open(const std::string& id) const;

  /// Downloads the shader's JSON and replaces the stored copy. Offline, it returns that copy. Throws Error.
  [[nodiscard]] std::string fetch(const std::string& id) const;

  /// Downloads the stock files that the shader names and `library` lacks. A failure becomes a warning in the
  /// shader's notes, and is not retried for some minutes, so that reloading stays quick.
  void fetchMedia(Shader& shader, const MediaLibrary& library) const;

  /// Cancels the downloads in progress on other threads, and all later ones.
  void cancel() const;

 private:
  struct Shared;

  [[nodiscard]] std::filesystem::path storedShaderPath(const std::string& id) const;
  /// Returns false if the file could not be stored.
  [[nodiscard]] bool store(const std::filesystem::path& file, std::string_view bytes) const;

  ApiSettings settings_;
  std::filesystem::path folder_;
  bool isOffline_ = false;
  std::shared_ptr<Shared> shared_;
};

}  // namespace mainimage
