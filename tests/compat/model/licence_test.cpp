#include "compat/model/licence.h"
#include "tests/support/matchers.h"

#include <gmock/gmock.h>

#include <random>

namespace mainimage::test {
namespace {

constexpr const char* kLicensedBody = "\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(1); }\n";

Shader shadertoyShaderOf(const std::string& code, const std::string& description = "") {
  return {.info = {.id = "abcdef", .author = "ada", .description = description},
          .passes = {{.code = {{"Image", code}}}}};
}

TEST(Licence, ReadsTheUsualWordings) {
  struct Case {
    const char* comment;
    const char* name;
    bool isNonCommercial;
  };
  for (const auto& [comment, name, isNonCommercial] : std::vector<Case>{
           {"// SPDX-License-Identifier: BSD-3-Clause", "BSD-3-Clause", false},
           {"/* SPDX-License-Identifier: MIT OR CC-BY-NC-4.0 */", "MIT OR CC-BY-NC-4.0", false},
           {"// SPDX-License-Identifier: MIT AND CC-BY-NC-4.0", "MIT AND CC-BY-NC-4.0", true},
           {"// License: MIT OR CC-BY-NC-4.0", "MIT", false},
           {"// Creative Commons Attribution-\r\n// NonCommercial-ShareAlike 4.0", "CC-BY-NC-SA-4.0", true},
           {"// CC BY-SA, see https://creativecommons.org/licenses/by-sa/3.0/", "CC-BY-SA-3.0", false},
           {"// cc-nc-by-nd", "CC-BY-NC-ND", true},
           {"// Attribution 4.0 International", "CC-BY-4.0", false},
           {"// Public domain (CC0)", "CC0-1.0", false},
           {"#define N 3\n// The MIT License", "MIT", false},
           {"// (c) Ada. All rights reserved.\n// Distributed under the MIT license.", "MIT", false},
           {"// (c) Ada. All rights reserved.", "All rights reserved", true},
           {"// GNU General Public License as published by\n// the Free Software Foundation; either version "
            "3",
            "GPL-3.0", false},
           {"// LGPLv2.1", "LGPL-2.1", false},
           {"// GNU Affero General Public License", "AGPL", false},
           {"// MIT license, but not for commercial use", "Non-commercial", true},
           {"// Public domain, for commercial or non-commercial use", "Public domain", false}}) {
    const Licence licence = licenceOf(shadertoyShaderOf(comment + std::string(kLicensedBody)));
    EXPECT_EQ(licence.basis, Licence::Basis::Stated) << comment;
    EXPECT_EQ(licence.name, name) << comment;
    EXPECT_EQ(licence.isNonCommercial, isNonCommercial) << comment;
  }
}

TEST(Licence, ShadertoysDefaultAppliesOnlyToShadersFromShadertoy) {
  Shader shader = shadertoyShaderOf("// As taught at MIT. Attribution is welcome.\nint gpl, cc0, unlicense;");
  EXPECT_EQ(describe(licenceOf(shader)), "CC-BY-NC-SA-3.0 (Shadertoy's default)");
  EXPECT_TRUE(licenceOf(shader).isNonCommercial);
  shader.info.id.clear();
  EXPECT_EQ(describe(licenceOf(shader)), "no licence stated");
  EXPECT_FALSE(licenceOf(shader).isNonCommercial);
}

TEST(Licence, TheDescriptionOrTheFooterMayStateIt) {
  EXPECT_EQ(describe(licenceOf(shadertoyShaderOf(kLicensedBody + std::string("// Unlicense")))), "Unlicense");
  EXPECT_EQ(describe(licenceOf(shadertoyShaderOf(kLicensedBody, "Waves. CC0, so help yourself."))),
            "CC0-1.0");
}

TEST(Licence, ABorrowedFunctionDoesNotFreeTheWhole) {
  const char* expected = "CC-BY-NC-SA-3.0 (Shadertoy's default), with parts under MIT";
  EXPECT_EQ(describe(licenceOf(shadertoyShaderOf("float a;\n// MIT License\nfloat hash();"))), expected);
  EXPECT_EQ(describe(licenceOf(shadertoyShaderOf("// Noise by Bo, MIT License\nfloat hash();"))), expected);
  Shader shader = shadertoyShaderOf(kLicensedBody);
  shader.common = {{"Common", "// MIT License\n// (c) Bo\nfloat hash();"}};
  EXPECT_EQ(describe(licenceOf(shader)), expected);
  shader.common = {{"Common", "// MIT License\n// (c) Ada\nfloat hash();"}};
  EXPECT_EQ(describe(licenceOf(shader)), "MIT");
}

TEST(Licence, ANonCommercialPartFlagsTheWhole) {
  const Licence licence = licenceOf(shadertoyShaderOf("// CC0\nfloat a;\n// CC BY-NC 4.0\nfloat hash();"));
  EXPECT_EQ(describe(licence), "CC0-1.0, with parts under CC-BY-NC-4.0");
  EXPECT_TRUE(licence.isNonCommercial);
}

TEST(Licence, TheNameIsPlainWhateverTheText) {
  const std::vector<std::string> words = {"SPDX-License-Identifier:",
                                          "CC",
                                          "BY",
                                          "NC",
                                          "MIT",
                                          "License",
                                          "GPL",
                                          "v3",
                                          "OR",
                                          "\n",
                                          "//",
                                          "/*",
                                          "*/",
                                          "<b>",
                                          "\x1B",
                                          "\xFF",
                                          "\"",
                                          "All rights reserved"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text = "//";
    for (int i = 0; i < 20; ++i) text += words[random() % words.size()] + (random() % 4 == 0 ? "" : " ");
    EXPECT_THAT(licenceOf(shadertoyShaderOf(text, text)).name, containsPattern(R"(\A[-A-Za-z0-9 +.()]+\z)"))
        << text;
  }
}

}  // namespace
}  // namespace mainimage::test
