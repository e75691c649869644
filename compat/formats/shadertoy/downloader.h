#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compat/formats/common/collection.h"
#include "compat/formats/shadertoy/api_client.h"
#include "compat/media/media_library.h"

namespace mainimage {

/// Shaders and media from the site. What is downloaded is kept, and then needs no network.
/// Threads may share one, and copies share what they have learnt and a cancellation.
class ShadertoyDownloader {
 public:
  /// One that is offline and keeps nothing.
  ShadertoyDownloader();
  /// Keeps files in `folder`/shaders and `folder`/media, or nowhere if `folder` is empty.
  ShadertoyDownloader(ApiSettings access, std::filesystem::path folder);

  /// Follows MAINIMAGE_SITE, MAINIMAGE_OFFLINE and SHADERTOY_API_KEY, and keeps files in the XDG data folder.
  [[nodiscard]] static ShadertoyDownloader forUser();

  void goOffline() { isOffline_ = true; }

  /// The kept shader, or else a download. Throws Error.
  [[nodiscard]] Collection open(const std::string& id) const;

  /// The JSON that the API gives now, which replaces the kept copy. Offline it is that copy. Throws Error.
  [[nodiscard]] std::string fetch(const std::string& id) const;

  /// Downloads the site's files that the shader names and `library` lacks. A failure becomes a warning among
  /// the shader's notes, and is not tried again for some minutes, so that reloading stays quick.
  void fetchMedia(Shader& shader, const MediaLibrary& library) const;

  /// Ends downloads that are under way on other threads, and all later ones.
  void cancel() const;

 private:
  class Shared;

  [[nodiscard]] std::filesystem::path keptShader(const std::string& id) const;
  /// Says whether it could.
  [[nodiscard]] bool keep(const std::filesystem::path& file, std::string_view bytes) const;

  ApiSettings access_;
  std::filesystem::path folder_;
  bool isOffline_ = false;
  std::shared_ptr<Shared> shared_;
};

}  // namespace mainimage
