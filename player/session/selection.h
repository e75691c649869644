#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/shader_summary.h"
#include "player/session/edited_source.h"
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

/// Returns a name such as "Image", "Buffer A" or "Cube A".
[[nodiscard]] std::string nameOfTarget(int target);

void bindDropped(Shader& shader, const std::map<ChannelSlot, std::string>& dropped);

/// Returns a name such as "Buffer A", "keyboard", "Wood" or that of a file.
[[nodiscard]] std::string nameOfChannel(const Channel& channel);

/// Chooses the channel for a dropped media file: the first sampled channel that has no input, or else one
/// bound to a file. Channels in `dropped` are tried last. Throws InputError if there is none.
[[nodiscard]] ChannelSlot slotForDrop(const CompiledShader& shader,
                                      const std::map<ChannelSlot, std::string>& dropped);

/// The shader that the user wants to see, and how to load it again.
struct Selection {
  std::function<Collection()> open;
  std::shared_ptr<const Collection> collection;  // Null until opened.
  std::optional<std::size_t> number;             // Counts from 1. Empty selects the default shader.
  std::filesystem::path path;                    // Empty unless the source is a file or a folder.
  std::string pasted;                            // The text of any other source, such as the clipboard.
  std::map<ChannelSlot, std::string> dropped;    // Media files that the user has dropped.
  OpenFile openFile;                             // This opens any file with the same options as `open`.
  std::shared_ptr<const EditedSource> edits;     // If set, this is loaded through `openFile` instead.
  /// This receives the shader's files before compiling starts, because the driver may crash on the code.
  std::function<void(const std::vector<std::filesystem::path>&)> onImported;

  [[nodiscard]] std::size_t count() const { return collection ? collection->entries.size() : 0; }
};

/// For a folder of shaders, this names the selected one's own file.
[[nodiscard]] ShaderAddress addressOf(const Selection& selection);

struct LoadResult {
  Selection selection;                           // Its collection and number are filled in.
  std::shared_ptr<const CompiledShader> shader;  // Null after a failure.
  std::shared_ptr<const Shader> imported;        // Null if the import failed.
  std::exception_ptr failure;
  std::vector<std::filesystem::path> files;  // The code and media files. Empty if the import failed.
  std::filesystem::file_time_type readAt;
};

/// Returns the input for a warm-up frame, with silence and black on the live channels.
[[nodiscard]] FrameInput warmUpInputOf(const CompiledShader& shader);

/// Opens, imports and compiles in the current context. A shared context can use the result. Never throws.
[[nodiscard]] LoadResult loadSelection(Selection selection, const gl::Device& device,
                                       const CompileOptions& options, const LiveOverrides& live);

/// Converts any exception into messages for the user.
[[nodiscard]] Diagnostics diagnosticsOf(const std::exception_ptr& failure);

}  // namespace mainimage
