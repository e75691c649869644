// The man page and the completions, as man and the shells themselves take them.
#include <gmock/gmock.h>

#include <set>

#include "compat/base/pattern.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

// Each prints what its shell offers after the line that it is given.
constexpr const char* kTabInBash = R"(source completion
read -ra COMP_WORDS <<<"$1"
[[ $1 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
word=${COMP_WORDS[-1]}
compopt() { case $2 in default) compgen -f -- "$word" ;; dirnames) compgen -d -- "$word" ;; esac; }
_mainimage mainimage "$word" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}")";
constexpr const char* kTabInFish = R"(source completion; complete -C $argv[1] | cut -f1)";
constexpr const char* kTabInZsh = R"(zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'autoload compinit; compinit -D -u; _mainimage() { source ./completion }; compdef _mainimage mainimage'
zpty -w shell 'compadd() { local -a found; builtin compadd -O found "$@"; print -rl -- $found >>.offered; builtin compadd "$@" }'
zpty -w shell 'finish() { print END$((1 + 1)) }; comppostfuncs=(finish)'
zpty -wn shell "$1"$'\t'
zpty -r shell seen '*END2*'
cat .offered)";

class CompletionTest : public testing::TestWithParam<std::string> {
 protected:
  Words offersAfter(const std::string& line) const {
    const std::string& shell = GetParam();
    const TempFolder folder;
    folder.write("completion", runMainimage({"--manual", shell}).out);
    folder.write("ocean.json", "");
    folder.write("other/file", "");
    Words command = {"env", "-C", folder.path(), "HOME=" + folder / "other", "TERM=xterm", shell, "-c"};
    command.emplace_back(shell == "bash" ? kTabInBash : shell == "fish" ? kTabInFish : kTabInZsh);
    if (shell != "fish") command.push_back(shell);
    command.push_back(line);
    const ProcessResult outcome = run(command);
    EXPECT_EQ(outcome.err, "");
    std::set<std::string> offers;
    for (const Match& offer : Pattern(R"(^(.+?)/?$)").findAll(outcome.out)) offers.emplace(offer[1]);
    return {offers.begin(), offers.end()};
  }
};

INSTANTIATE_TEST_SUITE_P(, CompletionTest, testing::Values("bash", "fish", "zsh"),
                         [](const auto& tested) { return tested.param; });

TEST_P(CompletionTest, OffersCommandsOptionsWordsAndPaths) {
  EXPECT_THAT(offersAfter("mainimage "), IsSupersetOf({"render", "check", "ocean.json"}));
  EXPECT_THAT(offersAfter("mainimage render x --sh"), UnorderedElementsAre("--shard", "--shutter"));
  EXPECT_THAT(offersAfter("mainimage ocean.json --"),
              AllOf(Contains("--fullscreen"), Not(Contains("--shard"))));
  EXPECT_THAT(offersAfter("mainimage check --gl "), UnorderedElementsAre("auto", "core", "es"));
  EXPECT_THAT(offersAfter("mainimage check x oc"), UnorderedElementsAre("ocean.json"));
  EXPECT_THAT(offersAfter("mainimage render --media o"), UnorderedElementsAre("other"));
}

TEST(ManPage, HasEveryOptionOfEveryCommand) {
  const ProcessResult shown = run({"man", "--warnings", "--local-file", "-"},
                                  {runMainimage({"--manual", "man"}).out, {"MANWIDTH=500", "LC_ALL=C"}});
  EXPECT_EQ(shown.err, "");
  EXPECT_THAT(shown.out, HasSubstr("mainimage render SOURCE -o OUT [OPTION...]"));
  const std::string overview = runMainimage({"--help"}).out;
  const std::vector<Match> commands = Pattern(R"(^  ([a-z]+)  )").findAll(overview);
  ASSERT_GE(commands.size(), 6U);
  for (const Match& command : commands) {
    const std::string help = runMainimage({std::string(command[1]), "--help"}).out;
    for (const Match& piece : Pattern(R"(mainimage [^[\n]*$|--[a-z][-a-z0-9]*)").findAll(help))
      EXPECT_THAT(shown.out, HasSubstr(piece[0])) << command[1];
  }
}

TEST(Version, IsThatOfTheChangelogsLatestRelease) {
  const std::string changelog = run({"grep", "-m1", "^## [0-9]", projectFile("CHANGELOG.md")}).out;
  EXPECT_EQ(runMainimage({"--version"}).out, "mainimage " + changelog.substr(3));
}

}  // namespace
}  // namespace mainimage::test
