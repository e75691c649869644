#include <fmt/format.h>

#include "compat/base/pattern.h"
#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::glsl {
namespace {

/// The keywords and reserved words of GLSL 3.30 to 4.60 and ES 3.00 to 3.20 that our parser takes as names.
bool isReservedWord(const std::string& name) {
  static const Pattern reserved(
      "(?:active|asm|atomic_uint|buffer|case|cast|centroid|class|coherent|common|default|double|enum|extern|"
      "external|filter|fixed|flat|goto|half|inline|input|interface|invariant|layout|long|namespace|noinline|"
      "noperspective|output|packed|partition|patch|precise|public|readonly|resource|restrict|row_major|"
      "sample|shared|short|sizeof|smooth|static|subroutine|superp|template|this|typedef|uint|union|unsigned|"
      "using|varying|volatile|writeonly|[dfhu]vec[234]|dmat[234]|d?mat[234]x[234]|"
      "[iu]?(?:sampler|image)(?:[123]D|Cube|Buffer)(?:Rect|MS)?(?:Array)?(?:Shadow)?|gl_.*)$");
  return reserved.matchAt(name).has_value();
}

/// Whether GLSL 4 or ES 3.1 adds this function. ES forbids a shader to overload a built-in.
bool isLaterBuiltin(const std::string& name) {
  static const Pattern later(
      "(?:fma|frexp|ldexp|bitCount|findLSB|findMSB|bitfield(?:Extract|Insert|Reverse)|uaddCarry|usubBorrow|"
      "[iu]mulExtended|(?:un)?pack[SU]norm4x8|textureGather(?:Offsets?)?|barrier|image(?:Load|Store|Size))$");
  return later.matchAt(name).has_value();
}

void addReservedNames(const Program& program, Hazards& hazards) {
  std::set<std::string_view> seen;
  for (int token = 0; token < std::ssize(program.tokens); ++token) {
    const std::string& name = program.tokens[token].text;
    const Role role = program.roles[token];
    if (role == Role::Struct && program.tokens[token].place.piece == 0)
      seen.insert(name);  // It stands for a built-in type.
    if (role == Role::None || role == Role::Provided || program.tokens[token].place.piece == 0) continue;
    if (!seen.insert(name).second) continue;
    if (isReservedWord(name)) {
      hazards.push_back(
          {"reserved-name",
           fmt::format("'{}' is a reserved word in desktop GLSL, where this does not compile. Rename it.",
                       name),
           token});
    } else if (name.find("__") != std::string::npos) {
      hazards.push_back(
          {"reserved-name",
           fmt::format("'{}' has two underscores in a row, which GLSL reserves. Rename it.", name), token});
    }
  }
}

void addRedefinedBuiltins(const Program& program, Hazards& hazards) {
  for (const Function& function : program.functions) {
    if (function.body == kNone) continue;
    const Builtin* builtin = findBuiltin(function.name);
    const bool isOfEs300 = builtin != nullptr && builtin->name == function.name;
    if (builtin == nullptr && !isLaterBuiltin(function.name)) continue;
    hazards.push_back(
        {"redefined-built-in",
         fmt::format("'{}' is a built-in function {}, which may refuse another definition. Rename it.",
                     function.name, isOfEs300 ? "of WebGL 2 and OpenGL ES" : "of other versions of GLSL"),
         nameTokenOf(program, function)});
  }
}

}  // namespace

Hazards findDeclarationHazards(const Program& program) {
  Hazards hazards;
  addReservedNames(program, hazards);
  addRedefinedBuiltins(program, hazards);
  for (const Variable& variable : program.variables) {
    if (variable.storage != Storage::Global || variable.initializer == kNone ||
        program.expressions[variable.initializer].isConstant)
      continue;
    hazards.push_back(
        {"global-initialiser",
         fmt::format("The global '{}' has an initializer that is not constant, which WebGL 2 and OpenGL ES "
                     "refuse. Assign it in a function, or make the values that it uses const.",
                     variable.name),
         variable.declarator.first});
  }
  for (int token = 0; token + 2 < std::ssize(program.tokens); ++token) {
    const bool isLow = program.tokens[token].is("mediump") || program.tokens[token].is("lowp");
    if (!isLow || program.tokens[token + 1].text.starts_with("sampler")) continue;
    hazards.push_back(
        {"low-precision",
         fmt::format(
             "The precision {} has 32 bits here, but 16 on phones and some OpenGL ES drivers. Use highp.",
             program.tokens[token].text),
         token, ReportPolicy::Note});
    break;
  }
  return hazards;
}

}  // namespace mainimage::glsl
