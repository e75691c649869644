#pragma once

#include <string>
#include <vector>

#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/emit/stage_source.h"
#include "compat/os/disk_cache.h"
#include "runtime/gl/device.h"
#include "runtime/gl/object.h"
#include "runtime/gl/uniform_upload.h"

namespace mainimage::gl {

/// A program that computes every pixel of a texture, as a fragment shader or as a compute shader.
class FullscreenProgram {
 public:
  /// Only starts the build, so that the driver may work on several at once. Call finish() next.
  FullscreenProgram(const Device& device, DiskCache cache, const TranslatedPass& pass,
                    const StageOptions& options);

  /// Waits for the build, and returns the errors. The program can be used if there are none.
  [[nodiscard]] std::vector<CompilerMessage> finish();

  void use() const { glUseProgram(program_.id()); }

  /// Sets a uniform, if it is active. The program must be in use.
  void set(std::string_view name, std::initializer_list<double> value) const;

  [[nodiscard]] const std::vector<ActiveUniform>& uniforms() const { return uniforms_; }
  [[nodiscard]] Stage stage() const { return stage_; }

 private:
  [[nodiscard]] bool isLinked() const;
  [[nodiscard]] bool loadBinary() const;
  void storeBinary() const;
  void attach(GLenum type, const std::string& source);

  Stage stage_;
  DiskCache cache_;
  std::string cacheKey_;  // This is empty if there is no binary to store.
  int linesBeforeBody_ = 0;
  Object<Kind::Program> program_;
  std::vector<Object<Kind::Shader>> shaders_;  // These are kept only until the build has finished.
  std::vector<ActiveUniform> uniforms_;
};

/// Builds one of our own shaders. `body` defines `vec4 mi_shade(vec4 fragCoord)`. Throws SystemError.
[[nodiscard]] FullscreenProgram buildInternalProgram(const Device& device, const DiskCache& cache,
                                                     const std::string& body, const StageOptions& options,
                                                     const std::string& vertexBody = "");

}  // namespace mainimage::gl
