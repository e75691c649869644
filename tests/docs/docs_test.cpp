#include <gmock/gmock.h>

#include <cctype>

#include "compat/base/pattern.h"
#include "compat/os/files.h"
#include "tests/docs/shown_commands.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

TEST(Docs, CommandsAreReadAsAShellWould) {
  const std::vector<ShownCommand> commands = commandsInPage(
      "```sh\nmainimage  # a sample\nffmpeg x\nmainimage render a#1 \\\n  --size 9x9  # fails: status "
      "2\n```\n"
      "```\nmainimage render SOURCE\n```\n<!-- not run: a camera -->\n```sh\nmainimage x.json\n```\n");
  ASSERT_EQ(commands.size(), 3U);
  EXPECT_EQ(quickVersionOf(commands[0]), "mainimage play --size 64x36");
  EXPECT_EQ(quickVersionOf(commands[1]), "mainimage render --frames 8 a#1 --size 64x36");
  EXPECT_EQ(commands[1].status, 2);
  EXPECT_TRUE(commands[1].canRun);
  EXPECT_FALSE(commands[2].canRun);
}

/// The anchors that GitHub gives a page's headings.
Words anchorsOf(const fs::path& page) {
  const std::string text = readFile(page);
  Words anchors;
  for (const Match& heading : Pattern("^#+ (.*)$").findAll(text)) {
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char c : heading[1]) {
      if (std::isalnum(c) != 0 || c == '_') anchor += static_cast<char>(std::tolower(c));
      if (c == ' ' || c == '-') anchor += '-';
    }
  }
  return anchors;
}

TEST(Docs, LinksLeadToFilesAndHeadings) {
  for (const fs::path& page : manualPages()) {
    const std::string text = readFile(page);
    for (const Match& link : Pattern(R"(\]\(([-./\w]*)(?:#([-\w]+))?\))").findAll(text)) {
      SCOPED_TRACE(page.string() + " has " + std::string(link[0]));
      const fs::path target = link[1].empty() ? page : page.parent_path() / link[1];
      if (link[2].empty() || !fs::exists(target)) {
        EXPECT_TRUE(fs::exists(target));
      } else {
        EXPECT_THAT(anchorsOf(target), testing::Contains(link[2]));
      }
    }
  }
}

TEST(Docs, TheReadmeLinksToEveryPage) {
  const std::string readme = readFile(projectFile("README.md"));
  for (const fs::path& page : manualPages()) {
    if (page.filename() == "README.md") continue;
    const std::string link = "](" + fs::relative(page, projectFile("")).generic_string();
    EXPECT_NE(readme.find(link), std::string::npos) << page;
  }
}

}  // namespace
}  // namespace mainimage::test
