// Generated content for audio and video channels, which needs no file, no device and no decoder.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "runtime/media/live_input.h"

namespace mainimage {

using SignalId = std::uint32_t;

/// Returns a pattern that has no symmetry, and changes over time. Each `id` gives another one.
[[nodiscard]] LiveFrame testPattern(ChannelKind kind, double seconds, SignalId id = 0, double gain = 1);

/// Returns a pattern whose level swings between silence and clipping, and whose position loops as a file's
/// does.
[[nodiscard]] LiveFrame testSignal(ChannelKind kind, double seconds, SignalId id);

/// Copies of a file have the same id. A missing file is identified by its name, and a device by its kind.
[[nodiscard]] SignalId signalIdOf(const MediaLibrary& library, const Shader& shader,
                                  const LiveSource& source);

/// Makes OfflineMedia feed each live channel with its test signal. Call this before compiling. `aliases`
/// replaces ids.
void bindTestSignals(Shader& shader, const MediaLibrary& library,
                     const std::map<SignalId, SignalId>& aliases = {});
/// Returns the id of a source that bindTestSignals() has made.
[[nodiscard]] std::optional<SignalId> boundSignalOf(const LiveSource& source);

}  // namespace mainimage
