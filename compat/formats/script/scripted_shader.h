#pragma once

#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/script/run/script_package.h"

namespace mainimage {

/// Returns the code of one of the package's programs, with the files and lines that it came from.
[[nodiscard]] ProgramSource sourceOfProgram(const ScriptPackage& package, const ScriptProgram& program);

/// Returns a warning for each thing that the package uses and we do not reproduce.
[[nodiscard]] Diagnostics notesOfUnsupported(const ScriptPackage& package);

/// Makes the shader that a tried package draws. `sources` has the code of each program, and at least one. The
/// program that the trial drew last becomes the Image pass.
[[nodiscard]] Shader scriptedShader(ScriptPackage package, const ScriptTrial& trial,
                                    std::vector<ProgramSource> sources, const Origin& origin,
                                    HostConventions conventions);

}  // namespace mainimage
