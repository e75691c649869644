#include "compat/base/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>

namespace mainimage {

Pattern::Pattern(const std::string& expression)
    : compiled_(std::make_shared<const RE2>("(?m)" + expression)) {
  if (!compiled_->ok()) throw std::invalid_argument(compiled_->error());
}

bool Pattern::isIn(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<Match> Pattern::find(std::string_view text, std::size_t from) const {
  return search(text, from, false);
}

std::optional<Match> Pattern::matchAt(std::string_view text, std::size_t at) const {
  return search(text, at, true);
}

std::vector<Match> Pattern::findAll(std::string_view text) const {
  std::vector<Match> matches;
  for (std::size_t from = 0; std::optional<Match> match = find(text, from);) {
    from = std::max(match->end, match->start + 1);
    matches.push_back(std::move(*match));
  }
  return matches;
}

std::string Pattern::replace(std::string_view text,
                             const std::function<std::string(const Match&)>& replacement) const {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t from = 0; const std::optional<Match> match = find(text, from);) {
    result.append(text.substr(copied, match->start - copied)).append(replacement(*match));
    copied = match->end;
    from = std::max(match->end, match->start + 1);
  }
  return result.append(text.substr(copied));
}

std::optional<Match> Pattern::search(std::string_view text, std::size_t from, bool isAnchored) const {
  std::vector<re2::StringPiece> groups(compiled_->NumberOfCapturingGroups() + 1);
  if (from > text.size() ||
      !compiled_->Match({text.data(), text.size()}, from, text.size(),
                        isAnchored ? RE2::ANCHOR_START : RE2::UNANCHORED, groups.data(), std::ssize(groups)))
    return std::nullopt;
  Match match{.start = static_cast<std::size_t>(groups[0].data() - text.data())};
  match.end = match.start + groups[0].size();
  for (const re2::StringPiece group : groups) match.groups.emplace_back(group.data(), group.size());
  return match;
}

}  // namespace mainimage
