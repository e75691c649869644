#include "compat/os/paths.h"

namespace mainimage {
namespace fs = std::filesystem;

fs::path absolutePath(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored);
}

fs::path realPath(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(absolutePath(path), ignored);
}

fs::path normalPath(const fs::path& path) {
  return path.lexically_normal();
}

bool hasHiddenAttribute(const fs::path& /*path*/) {
  return false;
}

bool isOrdinaryName(std::string_view name) {
  return name.find('\0') == std::string_view::npos;
}

std::optional<fs::path> resolveUntrustedPath(const fs::path& folder, const fs::path& path) {
  if (!isOrdinaryName(path.native())) return std::nullopt;
  // Only the second call resolves a link that follows a missing component, as in missing/../link.
  fs::path real = realPath(realPath(folder / path));
  return real.empty() ? std::nullopt : std::optional(std::move(real));
}

}  // namespace mainimage
