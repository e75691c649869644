#include "compat/formats/port/port_names.h"

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage::porting {
namespace {

using glsl::kNone;
using glsl::Role;

/// Checks every version of GLSL, so that the user can move the port to a later one.
bool isReserved(const std::string& name) {
  static const Pattern reserved(
      R"(\A(attribute|varying|buffer|shared|coherent|volatile|restrict|readonly|writeonly|atomic_uint|layout|)"
      R"(centroid|flat|smooth|noperspective|patch|sample|invariant|precise|case|default|subroutine|uint|double|)"
      R"(common|partition|active|asm|class|union|enum|typedef|template|this|resource|goto|inline|noinline|public|)"
      R"(static|extern|external|interface|long|short|half|fixed|unsigned|superp|input|output|filter|sizeof|cast|)"
      R"(namespace|using|packed|row_major|column_major|main|[dhfu]vec[234]|d?mat[234](x[234])?|)"
      R"([iu]?(sampler|image)([123]D|Cube|Buffer|External)\w*|(_?webgl|GL)_\w*|\w*__\w*)\z)");
  return reserved.isIn(name);
}

bool isBuiltInFunction(const std::string& name) {
  static const Pattern later(
      R"(\A(noise[1-4]|fma|ldexp|frexp|bitCount|bitfield(Extract|Insert|Reverse)|find[LM]SB|uaddCarry|usubBorrow|)"
      R"([iu]mulExtended|(un)?pack([SU]norm4x8|Double2x32)|ftransform|(texture|shadow)([123]D|Cube)\w*|)"
      R"(texture(Gather\w*|Query\w+|Samples)|(dFd[xy]|fwidth)(Fine|Coarse)|interpolateAt\w+|atomic[A-Z]\w+|)"
      R"(image(Load|Store|Size|Atomic\w+)|barrier|memoryBarrier\w*)\z)");
  return glsl::findBuiltin(name) != nullptr || later.isIn(name);
}

/// Removes the translator's prefix. An anonymous struct has only a number, so it becomes "Struct" plus that.
std::string withoutPrefix(std::string_view name) {
  return (name[2] >= '0' && name[2] <= '9' ? "Struct" : "") + std::string(name.substr(2));
}

}  // namespace

PortNames::PortNames(const glsl::Program& program, const NameSet& taken, NameSet words, std::string suffix)
    : program_(program), words_(std::move(words)), suffix_(std::move(suffix)) {
  words_.insert(taken.begin(), taken.end());
  const auto check = [&](Role role, const std::string& name, bool isInGlobalScope) {
    if (isReserved(name) || (isInGlobalScope && (taken.contains(name) || isBuiltInFunction(name))))
      rename(role, name);
  };
  NameSet needed = {"clamp"};  // The rewrites use these names in any scope.
  for (const glsl::Struct& structure : program.structs) {
    check(Role::Struct, structure.name, true);
    needed.insert(structure.name);
    for (const glsl::Field& field : structure.fields) check(Role::Member, field.name, false);
  }
  for (const glsl::Function& function : program.functions) check(Role::Function, function.name, true);
  for (const glsl::Variable& variable : program.variables) {
    if (!variable.isFromPrelude || !isGlobal(variable))
      check(roleOf(variable), variable.name, isGlobal(variable));
    if (needed.contains(variable.name)) rename(roleOf(variable), variable.name);
  }
  renameWhatHidesCalls();
  renameWhatIsDeclaredTwice();
}

void PortNames::renameLike(const glsl::Variable& variable, const std::string& preferred) {
  set(variable, claim(preferred));
}

void PortNames::set(const glsl::Variable& variable, const std::string& name) {
  renamed_[mangledName(variable)] = name;
}

std::string PortNames::of(const glsl::Variable& variable) const {
  return ofDriverName(mangledName(variable));
}

std::string PortNames::of(const glsl::Function& function) const {
  return ofDriverName(mangledName(function));
}

std::string PortNames::in(std::string_view text) const {
  static const Pattern prefixed(R"(\b_[gvpiftm]\w+)");
  if (text.find('_') == std::string_view::npos) return std::string(text);
  return prefixed.replace(text, [&](const Match& match) { return ofDriverName(match[0]); });
}

NameSet PortNames::globals() const {
  NameSet names;
  for (const glsl::Struct& structure : program_.structs)
    names.insert(ofDriverName(mangledName(Role::Struct, structure.name)));
  for (const glsl::Function& function : program_.functions) names.insert(of(function));
  for (const glsl::Variable& variable : program_.variables) {
    if (isGlobal(variable)) names.insert(of(variable));
  }
  return names;
}

std::string PortNames::ofDriverName(std::string_view name) const {
  const auto found = renamed_.find(name);
  return found == renamed_.end() ? withoutPrefix(name) : found->second;
}

void PortNames::rename(Role role, const std::string& name) {
  static const Pattern underscores("_+");
  static const Pattern reservedStart(R"(\A(_?webgl|GL|gl)_)");
  const std::string key = mangledName(role, name);
  if (renamed_.contains(key)) return;
  const std::string preferred = (reservedStart.isIn(name) ? "own_" : "") + name + suffix_;
  renamed_[key] = claim(underscores.replace(preferred, "_"));
}

std::string PortNames::claim(const std::string& preferred) {
  return *words_.insert(uniqueName(preferred, words_)).first;
}

/// Renames variables that shadow a called function, as `texture` does once texture2D() becomes texture().
void PortNames::renameWhatHidesCalls() {
  std::map<std::string_view, std::set<int>> calls;
  for (const glsl::Expression& call : program_.expressions) {
    if (call.builtin != nullptr) calls[call.builtin->name].insert(call.keyToken);
    if (call.kind == glsl::ExpressionKind::Call) calls[program_.keyText(call)].insert(call.keyToken);
  }
  std::set<int> functionEnds;
  for (const glsl::Function& function : program_.functions) {
    if (function.body != kNone) functionEnds.insert(program_.statements[function.body].tokens.last);
  }
  for (const glsl::Variable& variable : program_.variables) {
    const auto named = calls.find(variable.name);
    if (named == calls.end()) continue;
    const int start = variable.initializer == kNone ? variable.declarator.last
                                                    : program_.expressions[variable.initializer].tokens.last;
    const auto call = named->second.upper_bound(start);
    const auto end = functionEnds.upper_bound(start);
    if (isGlobal(variable) || (call != named->second.end() && end != functionEnds.end() && *call < *end))
      rename(roleOf(variable), variable.name);
  }
}

/// Renames a parameter or loop variable that the body redeclares, which WebGL 1 allowed.
void PortNames::renameWhatIsDeclaredTwice() {
  const auto check = [&](const std::vector<int>& outer, const glsl::Statement& body) {
    std::set<std::string_view> inner;
    for (const int child : body.children) {
      if (program_.statements[child].kind != glsl::StatementKind::Declaration) continue;
      for (const int index : program_.statements[child].variables)
        inner.insert(program_.variables[index].name);
    }
    for (const int index : outer) {
      const glsl::Variable& variable = program_.variables[index];
      if (inner.contains(variable.name)) rename(roleOf(variable), variable.name);
    }
  };
  for (const glsl::Function& function : program_.functions) {
    if (function.body != kNone) check(function.parameters, program_.statements[function.body]);
  }
  for (const glsl::Statement& loop : program_.statements) {
    if (loop.kind == glsl::StatementKind::Loop && loop.children.size() == 2)
      check(program_.statements[loop.children[0]].variables, program_.statements[loop.children[1]]);
  }
}

std::string uniqueName(std::string preferred, const NameSet& names) {
  while (names.contains(preferred)) preferred += preferred.ends_with('_') ? '2' : '_';
  return preferred;
}

bool isGlobal(const glsl::Variable& variable) {
  return variable.storage < glsl::Storage::Parameter;
}

}  // namespace mainimage::porting
