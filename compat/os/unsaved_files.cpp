#include "compat/os/unsaved_files.h"

#include "compat/os/paths.h"

namespace mainimage {
namespace {

const UnsavedFiles*& unsavedFilesOfThread() {
  thread_local const UnsavedFiles* files = nullptr;
  return files;
}

}  // namespace

ScopedUnsavedFiles::ScopedUnsavedFiles(const UnsavedFiles& files) {
  for (const auto& [file, text] : files) files_.emplace(realPath(file), text);
  unsavedFilesOfThread() = &files_;
}

ScopedUnsavedFiles::~ScopedUnsavedFiles() {
  unsavedFilesOfThread() = nullptr;
}

const std::string* unsavedTextOf(const std::filesystem::path& file) {
  const UnsavedFiles* files = unsavedFilesOfThread();
  if (files == nullptr) return nullptr;
  const auto found = files->find(realPath(file));
  return found == files->end() ? nullptr : &found->second;
}

}  // namespace mainimage
