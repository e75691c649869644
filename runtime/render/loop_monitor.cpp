#include "runtime/render/loop_monitor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "compat/glsl/emit/loop_check.h"

namespace mainimage {
namespace {

void clearBoundReport() {
  const LoopReport empty;
  glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof empty, &empty, GL_DYNAMIC_READ);
}

LoopReport readBoundReport() {
  LoopReport report;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  if (const void* mapped = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof report, GL_MAP_READ_BIT)) {
    std::memcpy(&report, mapped, sizeof report);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
  }
  return report;
}

Diagnostic describeOverrun(const CompiledShader& compiled, const LoopOverrun& overrun,
                           const LoopReport& report) {
  const Pass& pass = compiled.shader.passes[overrun.pass];
  const std::vector<glsl::SourceLine>& loops = compiled.passes[overrun.pass].translated.checkedLoops;
  const std::size_t loop = report.loop % (1U << kLoopIndexBits);
  Diagnostic diagnostic{.pass = nameOf(pass)};
  if (loop >= 1 && loop <= loops.size()) diagnostic.location = locate(compiled.shader, pass, loops[loop - 1]);
  if (report.stop == LoopReport::Stop::EndlessLoop) {
    diagnostic.id = "endless-loop";
    diagnostic.message =
        "A loop does not seem to end, so the pass was stopped after a million iterations in one pixel. Check "
        "the loop's condition and step. If it really is that long, use `mainimage render`, which sets no "
        "limit.";
    return diagnostic;
  }
  const std::string where = pass.kind == PassKind::Sound ? "the sound would be wrong"
                                                         : fmt::format("pixel ({}, {}) of frame {} is wrong",
                                                                       overrun.x, overrun.y, overrun.frame);
  diagnostic.severity = report.stop == LoopReport::Stop::None ? Severity::Warning : Severity::Error;
  diagnostic.id = "loop-limit";
  diagnostic.message = fmt::format(
      "This version of llvmpipe cuts all loops short after 65,535 iterations in one pixel, and this pass "
      "needs more, so {}. Use a GPU or a newer Mesa (26 has no such limit), or run fewer iterations. If a "
      "loop never ends, fix its condition.",
      where);
  return diagnostic;
}

}  // namespace

void LoopMonitor::watch(const CompiledShader& shader, std::size_t pass, std::int64_t pixels,
                        std::int64_t frame) {
  const CompiledPass& compiled = shader.passes[pass];
  if (!compiled.translated.checksLoops() || !shader.device.glsl.hasStorageBuffers) return;
  const auto [entry, isNew] = passes_.try_emplace(pass);
  WatchedPass& watched = entry->second;
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, watched.report.id());
  if (isNew) clearBoundReport();
  watched.pixels += static_cast<double>(pixels);
  watched.frame = frame;
  const double tolerated = mode == Mode::StopEarly ? kMaxCutPixelFraction * watched.pixels : UINT32_MAX;
  compiled.program.set(kMaxCutPixelsUniform, {std::min<double>(tolerated, UINT32_MAX)});
  compiled.program.set(kMarksCutsUniform, {mode == Mode::MarkCuts ? 1.0 : 0.0});
}

std::optional<LoopOverrun> LoopMonitor::take(const CompiledShader& shader) {
  std::optional<LoopOverrun> worst;
  for (auto& [pass, watched] : passes_) {
    if (watched.hasStopped || std::exchange(watched.pixels, 0) == 0) continue;
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, watched.report.id());
    const LoopReport report = readBoundReport();
    if (report.cutPixels == 0) continue;
    watched.hasStopped = report.stop != LoopReport::Stop::None;
    if (!watched.hasStopped) clearBoundReport();
    LoopOverrun overrun{pass, watched.frame, static_cast<int>(report.firstPixel & 0xFFFF),
                        static_cast<int>(report.firstPixel >> 16)};
    overrun.diagnostic = describeOverrun(shader, overrun, report);
    // At equal severity, an overrun in a buffer ranks higher, since other pixels may depend on the buffer.
    const auto rank = [&](const LoopOverrun& each) {
      return std::pair(each.diagnostic.severity, shader.shader.passes[each.pass].kind != PassKind::Image);
    };
    if (!worst || rank(overrun) > rank(*worst)) worst = std::move(overrun);
  }
  return worst;
}

}  // namespace mainimage
