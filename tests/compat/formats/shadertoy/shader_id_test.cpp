#include "compat/formats/shadertoy/shader_id.h"

#include <gmock/gmock.h>

#include "tests/compat/formats/shadertoy/fixtures.h"

namespace mainimage::test {
namespace {

TEST(ShaderId, IsFoundInEveryFormThatPeopleCopy) {
  for (const char* text :
       {"XsXG3n", " XsXG3n\r\n", "https://www.shadertoy.com/view/XsXG3n", "http://shadertoy.com/view/XsXG3n/",
        "www.shadertoy.com/view/XsXG3n#", "shadertoy.com/view/XsXG3n",
        "HTTPS://WWW.ShaderToy.com/view/XsXG3n", "https://www.shadertoy.com/embed/XsXG3n?gui=true&t=10",
        "<https://www.shadertoy.com/view/XsXG3n>", "\"https://www.shadertoy.com/view/XsXG3n\"",
        "https://www.shadertoy.com/view/XsXG3n).",
        "https://www.shadertoy.com/api/v1/shaders/XsXG3n?key=abc"}) {
    EXPECT_EQ(shaderIdIn(text), "XsXG3n") << text;
  }
}

TEST(ShaderId, IsNotSeenInFileNamesOrCode) {
  for (const char* text : {"", "XsXG3", "XsXG3nn", "a.json", "../abc", "dir/XsXG3n",
                           "https://www.shadertoy.com/view/XsXG3n\nvoid mainImage() {}"}) {
    EXPECT_EQ(shaderIdIn(text), std::nullopt) << text;
  }
}

TEST(ShaderId, OtherAddressesAreRefusedWithoutTheirQuery) {
  const std::map<std::string, std::string> cases = {
      {"https://example.invalid/view/XsXG3n?key=abc", "other-site"},
      {"https://www.shadertoy.com.example.invalid/view/XsXG3n", "other-site"},
      {"https://www.shadertoy.com/user/author", "no-shader-id"},
      {"https://www.shadertoy.com/view/XsXG3nn?key=abc", "no-shader-id"},
      {"https://www.shadertoy.com/view/../../x", "no-shader-id"}};
  for (const auto& entry : cases) {
    const Diagnostic failure = failureOf([&] { std::ignore = shaderIdIn(entry.first); });
    EXPECT_EQ(failure.id, entry.second) << entry.first;
    EXPECT_THAT(failure.message, testing::Not(testing::HasSubstr("abc")));
  }
}

TEST(ShaderId, OnlyAnAddressLosesItsQuery) {
  EXPECT_EQ(withoutQuery("shadertoy.com/api/v1/shaders/XsXG3n?key=abc"),
            "shadertoy.com/api/v1/shaders/XsXG3n");
  EXPECT_EQ(withoutQuery("<shadertoy.com/view/XsXG3n?key=abc>"), "shadertoy.com/view/XsXG3n");
  EXPECT_EQ(withoutQuery("why?.glsl"), "why?.glsl");
}

}  // namespace
}  // namespace mainimage::test
