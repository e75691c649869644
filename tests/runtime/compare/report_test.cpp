#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/runtime/compare/ports.h"
#include "tests/support/browser.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kHostileComment = "// </script><img src=x onerror=\"document.title='pwned'\">\x1b[2J";

// This script uses the page as a reader would, and stores what it saw in an attribute.
constexpr const char* kReader = R"(<script>setTimeout(() => {
  const heat = () => byId("heat").getContext("2d").getImageData(0, 0, 200, 120).data.filter((v, i) => i % 4 == 0 && v).length;
  const worst = heat();
  byId("wipe").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
  document.body.style.width = "320px";
  labelTimes();
  const boxes = [...byId("times").children].map(label => label.getBoundingClientRect());
  const areApart = boxes.length > 2 && boxes.every((box, i) => !i || box.left >= boxes[i - 1].right);
  byId("chart").firstChild.click();
  setTimeout(() => document.body.dataset.seen = [worst > 1000, areApart, getComputedStyle(byId("port-side")).clipPath, byId("frame").textContent,
                                                 document.images.length, byId("original").naturalWidth].join("|"), 2000);
}, 2000)</script>)";

class CompareReport : public testing::Test {
 protected:
  TempFolder folder;
  std::string original = folder.write("original.glsl", spiralOriginal());
  std::string port =
      folder.write("port.frag", spiralPort({{"atan(q.y, q.x)", "atan(q.x, q.y)"},
                                            {"1.7 * t);", std::string("1.7 * t); ") + kHostileComment}}));
};

TEST_F(CompareReport, InTheTerminalGivesThePixelTheLineAndTheFix) {
  const ProcessResult outcome = runMainimage({"compare", original, port, "--patience=250"});
  EXPECT_THAT(outcome.out, testing::StartsWith("differs: "));
  EXPECT_THAT(outcome.out, HasSubstr("First difference in Image, frame 0 (iTime 0), pixel ("));
  EXPECT_THAT(outcome.out,
              HasSubstr("In the port, port.frag line 10 (in the original, original.glsl line 7):\n"
                        "    - glow += .5 + .4 * sin(3. * atan(q.x, q.y)"));
  EXPECT_THAT(outcome.out, HasSubstr("    + glow += .5 + .4 * sin(3. * atan(q.y, q.x)"));
  EXPECT_THAT(outcome.out, HasSubstr("Fix: Change the port"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
}

TEST_F(CompareReport, SaysThatTheSearchRanOutOfTime) {
  const ProcessResult outcome = runMainimage({"compare", original, port, kNoSearch});
  EXPECT_THAT(outcome.out, HasSubstr("ran out of time"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("No known")));
  EXPECT_EQ(compareFiles(original, port, {kNoSearch}).json["out_of_time"], true);
}

TEST_F(CompareReport, PageWorksInChromiumAndKeepsTextAsText) {
  SKIP_WITHOUT_PROGRAM("chromium");
  ASSERT_EQ(
      runMainimage({"compare", original, port, "--patience=250", "--report", folder / "made.html"}).status,
      1);
  const std::string page = folder.write("read.html", readFile(folder / "made.html") + kReader);
  const std::string seen =
      run(chromiumWith(folder / "profile",
                       {"--disable-gpu", "--virtual-time-budget=20000", "--dump-dom", "file://" + page}))
          .out;

  EXPECT_THAT(seen, HasSubstr("data-seen=\"true|true|inset(0px 0px 0px 45%)|Frame 0, at 0 s|2|200\""));
  EXPECT_THAT(seen, HasSubstr("<code class=\"\">atan-swapped</code>"));
  EXPECT_THAT(seen, HasSubstr("&lt;/script&gt;&lt;img"));
  EXPECT_THAT(seen, HasSubstr("<title>differs: "));
}

}  // namespace
}  // namespace mainimage::test
