#include "compat/os/unsaved_files.h"

namespace mainimage {
namespace {

const UnsavedFiles*& unsavedFilesOfThread() {
  thread_local const UnsavedFiles* files = nullptr;
  return files;
}

std::filesystem::path withLinksResolved(const std::filesystem::path& file) {
  std::error_code ignored;
  return weakly_canonical(absolute(file, ignored), ignored);
}

}  // namespace

ScopedUnsavedFiles::ScopedUnsavedFiles(const UnsavedFiles& files) {
  for (const auto& [file, text] : files) files_.emplace(withLinksResolved(file), text);
  unsavedFilesOfThread() = &files_;
}

ScopedUnsavedFiles::~ScopedUnsavedFiles() {
  unsavedFilesOfThread() = nullptr;
}

const std::string* unsavedTextOf(const std::filesystem::path& file) {
  const UnsavedFiles* files = unsavedFilesOfThread();
  if (files == nullptr) return nullptr;
  const auto found = files->find(withLinksResolved(file));
  return found == files->end() ? nullptr : &found->second;
}

}  // namespace mainimage
