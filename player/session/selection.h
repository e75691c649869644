#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compat/formats/common/collection.h"
#include "runtime/input/frame_input.h"
#include "runtime/media/live_input.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// One channel of the pass that draws into `target`.
struct ChannelSlot {
  int target = kImageTarget;
  int channel = 0;

  auto operator<=>(const ChannelSlot&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// "Image", "Buffer A" or "Cube A".
[[nodiscard]] std::string nameOfTarget(int target);

/// Which shader the user wants to see, and how to get it again.
struct Selection {
  std::function<Collection()> open;
  std::shared_ptr<const Collection> collection;  // Null until opened.
  std::optional<std::size_t> number;             // From 1; nothing for the source's own choice.
  std::filesystem::path path;                    // Empty unless the source is a file or a folder.
  std::string pasted;                            // Empty unless the source is the clipboard.
  std::map<ChannelSlot, std::string> dropped;    // Files that the user has bound.
  /// Hears of the shader's files before the driver, which may not survive it, has seen the code.
  std::function<void(const std::vector<std::filesystem::path>&)> onImported;

  [[nodiscard]] std::size_t count() const { return collection ? collection->entries.size() : 0; }
};

/// What came of loading a selection.
struct LoadResult {
  Selection selection;                           // With the collection and the number filled in.
  std::shared_ptr<const CompiledShader> shader;  // Null after a failure.
  std::exception_ptr failure;
  std::vector<std::filesystem::path> files;  // Of the code and the media; empty if it could not be imported.
  std::filesystem::file_time_type readAt;
};

/// For a frame that nobody sees: silence and black on the live channels.
[[nodiscard]] FrameInput warmUpInputOf(const CompiledShader& shader);

/// Opens, imports and compiles in the current context, leaving the result ready for another. Never throws.
[[nodiscard]] LoadResult loadSelection(Selection selection, const gl::Device& device,
                                       const CompileOptions& options, const LiveOverrides& live);

/// What an exception has to tell the user.
[[nodiscard]] Diagnostics diagnosticsOf(const std::exception_ptr& failure);

}  // namespace mainimage
