// Our own implementation of the part of p5.js that shader sketches use. The scripts in this folder hold it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compat/formats/script/run/script_package.h"

namespace mainimage::p5 {

[[nodiscard]] ScriptPackage packageOf(Code scripts);

/// Returns the formulas of the uniforms that a manifest's sketch sets, apart from those that depend on
/// earlier frames. Throws ShaderError.
[[nodiscard]] UniformTable uniformsSetBy(const CodePiece& sketch, const ScriptCodeReader& readCode);

/// Evaluates an expression as setUniform() would. Returns nothing if it is wrong or has no formula.
[[nodiscard]] std::optional<UniformBinding> bindingOfExpression(const std::string& expression);

using ExpressionBindings = std::map<std::string, UniformBinding>;

/// Does the same for many expressions in the time of one. It may leave out any of them, right or wrong.
[[nodiscard]] ExpressionBindings bindingsOfPlainExpressions(std::vector<std::string> expressions);

}  // namespace mainimage::p5
