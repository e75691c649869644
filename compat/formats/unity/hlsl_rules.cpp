#include "compat/formats/unity/hlsl_rules.h"

#include <map>
#include <string>
#include <vector>

#include "compat/base/code_text.h"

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

void keepRemaindersUnfolded(Tokens& tokens, const std::vector<CallSyntax>& calls) {
  for (const CallSyntax& call : calls) {
    if (tokens[call.name].is("fmod") && !call.followsType) tokens[call.name + 1].text.append(" mi_one *");
  }
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is("%") && (isFloatLiteral(tokens[at - 1]) || isFloatLiteral(tokens[at + 1])))
      tokens[at].text = "* mi_one %";
  }
}

void truncateScalarArguments(Tokens& tokens, const std::vector<CallSyntax>& calls) {
  // Each function has the type of each scalar parameter, or "". An overloaded one has no entries.
  std::map<std::string, std::vector<std::string>> functions;
  for (const CallSyntax& head : calls) {
    if (!head.followsType) continue;
    std::vector<std::string> scalars;
    for (std::size_t i = 0; i + 1 < head.separators.size(); ++i) {
      std::size_t at = head.separators[i] + 1;
      while (tokens[at].is("in") || tokens[at].is("const")) ++at;
      const bool isScalar = at + 1 < head.separators[i + 1] && tokens[at].kind == TokenKind::Name &&
                            countWord("float half int uint", tokens[at].text) > 0 && !tokens[at + 2].is("[");
      scalars.push_back(isScalar ? tokens[at].text : "");
    }
    const auto [known, isNew] = functions.emplace(tokens[head.name].text, scalars);
    if (!isNew && known->second != scalars) known->second.clear();
  }
  for (const CallSyntax& call : calls) {
    const auto function = functions.find(tokens[call.name].text);
    if (call.followsType || function == functions.end() || tokens[call.name - 1].is(".")) continue;
    for (std::size_t i = 0; i < function->second.size() && i + 1 < call.separators.size(); ++i) {
      if (function->second[i].empty() || call.separators[i] + 1 == call.separators[i + 1]) continue;
      tokens[call.separators[i]].text.append(" (" + function->second[i] + ")(");
      tokens[call.separators[i + 1]].text.insert(0, ") ");
    }
  }
}

}  // namespace

void adaptToGlslang(Tokens& tokens) {
  const std::vector<CallSyntax> calls = findCalls(tokens);
  truncateScalarArguments(tokens, calls);
  keepRemaindersUnfolded(tokens, calls);
}

}  // namespace mainimage::unity
