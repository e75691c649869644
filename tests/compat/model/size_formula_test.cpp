#include "compat/model/size_formula.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

int sizeFrom(std::string_view formula) {
  return evaluateSize(
      formula, [](std::string_view name) { return name == "WIDTH" ? std::optional(100.0) : std::nullopt; });
}

TEST(SizeFormula, FollowsTheUsualPrecedenceAndRoundsDown) {
  EXPECT_EQ(sizeFrom(" 16 "), 16);
  EXPECT_EQ(sizeFrom("$WIDTH/3.0"), 33);
  EXPECT_EQ(sizeFrom("$WIDTH - 10 - 2 * -(1 + .5)"), 93);
  EXPECT_EQ(sizeFrom("max(ceil($WIDTH / 64 / 1e0), 1) + 7 % 4"), 5);
}

TEST(SizeFormula, IsAtLeastOnePixel) {
  for (const char* formula : {"0", "-5", "0 / 0", "1 / 0"}) EXPECT_EQ(sizeFrom(formula), 1) << formula;
}

TEST(SizeFormula, RejectsWhatItCannotCompute) {
  for (const char* formula : {"", "$other", "WIDTH", "2 3", "(2", "min(2)", "2 *"})
    EXPECT_THROW((void)sizeFrom(formula), InputError) << formula;
  EXPECT_THROW((void)sizeFrom(std::string(100'000, '(')), InputError);
}

TEST(SizeFormula, RandomTextGivesASizeOrAnInputError) {
  constexpr auto kParts =
      std::to_array({"$WIDTH", "$", "(", ")", ",", "min", "floor", "-", "*", "/", "0", "9e99", " ", "."});
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string formula;
    for (int i = 0; i < round % 7; ++i) formula += kParts[random() % kParts.size()];
    try {
      EXPECT_GE(sizeFrom(formula), 1) << formula;
    } catch (const InputError& error) {
      EXPECT_EQ(error.diagnostics().front().id, "bad-buffer-size");
    }
  }
}

}  // namespace
}  // namespace mainimage
