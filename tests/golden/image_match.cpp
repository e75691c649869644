#include "tests/golden/image_match.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "tests/support/drawing.h"

namespace mainimage::test {

testing::AssertionResult imagesMatch(const std::string& actualFile, const std::string& expectedFile,
                                     Tolerance tolerance) {
  const Image actual = readImageFile(actualFile);
  const Image expected = readImageFile(expectedFile);
  if (actual.size != expected.size)
    return testing::AssertionFailure() << expectedFile << " has another size.";
  const auto isClose = [&](int a, int b) { return std::abs(a - b) <= tolerance.levels; };
  int outliers = 0;
  std::string first;
  for (int y = 0; y < actual.size.height; ++y) {
    for (int x = 0; x < actual.size.width; ++x) {
      const Rgba is = pixelOf(actual, x, y);
      const Rgba should = pixelOf(expected, x, y);
      if (!std::ranges::equal(is, should, isClose) && outliers++ == 0)
        first = fmt::format("({}, {}) from the top left, which is {} and should be {}", x, y, is, should);
    }
  }
  if (outliers <= tolerance.outlierShare * actual.size.width * actual.size.height)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << outliers << " pixels differ from " << expectedFile
                                     << ". The first is " << first << '.';
}

}  // namespace mainimage::test
