#include "compat/formats/unity/hlsl_rules.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compat/base/pattern.h"

namespace mainimage::unity {
namespace {

using glsl::Token;
using glsl::Tokens;

/// A name with parentheses after it: a call, or the head of a function.
struct CallSyntax {
  std::size_t name = 0;
  std::vector<std::size_t> separators;  // These are the parentheses, and the commas between them.
  bool followsType = false;
};

std::vector<CallSyntax> findCalls(const Tokens& tokens) {
  std::vector<CallSyntax> calls;
  std::vector<CallSyntax> open;
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("(") || token.is("[") || token.is("{")) {
      const Token& before = tokens[at - 2];
      open.push_back(
          {at - 1, {at}, before.kind == TokenKind::Name && !before.is("return") && !before.is("else")});
    } else if (!open.empty() && (token.is(",") || token.is(")") || token.is("]") || token.is("}"))) {
      open.back().separators.push_back(at);
      if (token.is(",")) continue;
      if (token.is(")") && tokens[open.back().name].kind == TokenKind::Name) calls.push_back(open.back());
      open.pop_back();
    }
  }
  return calls;
}

bool isFloatLiteral(const Token& token) {
  return token.kind == TokenKind::Number && token.text.find('.') != std::string::npos;
}

void preventFolding(Tokens& tokens, const std::vector<CallSyntax>& calls) {
  for (const CallSyntax& call : calls) {
    const bool foldsWrongly = tokens[call.name].is("fmod") || tokens[call.name].is("round");
    if (foldsWrongly && !call.followsType) tokens[call.name + 1].text.append(" mi_one *");
  }
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is("%") && (isFloatLiteral(tokens[at - 1]) || isFloatLiteral(tokens[at + 1])))
      tokens[at].text = "* mi_one %";
  }
}

/// Returns the type of each parameter that is a scalar or a matrix, and "" for the others.
std::vector<std::string> truncatedTypesOf(const Tokens& tokens, const CallSyntax& head) {
  static const Pattern truncated(R"((float|half|int|uint)([2-4]x[2-4])?\z)");
  std::vector<std::string> types;
  for (std::size_t i = 0; i + 1 < head.separators.size(); ++i) {
    std::size_t at = head.separators[i] + 1;
    while (tokens[at].is("in") || tokens[at].is("const")) ++at;
    const bool fits =
        at + 1 < head.separators[i + 1] && truncated.matchAt(tokens[at].text) && !tokens[at + 2].is("[");
    types.push_back(fits ? tokens[at].text : "");
  }
  return types;
}

void truncateArguments(Tokens& tokens, const std::vector<CallSyntax>& calls) {
  const auto keyOf = [&](const CallSyntax& call) {
    return std::pair(tokens[call.name].text, call.separators.size());
  };
  // Overloads with the same number of parameters but other types leave an empty list.
  std::map<std::pair<std::string, std::size_t>, std::vector<std::string>> functions;
  for (const CallSyntax& head : calls) {
    if (!head.followsType) continue;
    const std::vector<std::string> types = truncatedTypesOf(tokens, head);
    const auto [known, isNew] = functions.emplace(keyOf(head), types);
    if (!isNew && known->second != types) known->second.clear();
  }
  for (const CallSyntax& call : calls) {
    const auto function = functions.find(keyOf(call));
    if (call.followsType || function == functions.end() || tokens[call.name - 1].is(".")) continue;
    for (std::size_t i = 0; i < function->second.size(); ++i) {
      if (function->second[i].empty() || call.separators[i] + 1 == call.separators[i + 1]) continue;
      tokens[call.separators[i]].text.append(" (" + function->second[i] + ")(");
      tokens[call.separators[i + 1]].text.insert(0, ") ");
    }
  }
}

}  // namespace

void adaptToGlslang(Tokens& tokens) {
  const std::vector<CallSyntax> calls = findCalls(tokens);
  truncateArguments(tokens, calls);
  preventFolding(tokens, calls);
}

}  // namespace mainimage::unity
