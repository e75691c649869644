#include "compat/formats/isf/test_card.h"

#include <algorithm>
#include <cmath>

namespace mainimage::isf {
namespace {

constexpr int kCardWidth = 640;
constexpr int kCardHeight = 360;
constexpr int kDiscRadius = 72;

double cardLevel(int width, int x, int y, int component, int variant) {
  const double across = static_cast<double>(x) / width;
  if (y < kCardHeight / 6) return across;
  const int right = x - width / 2;
  const int up = y - kCardHeight / 2;
  if (right * right + up * up < kDiscRadius * kDiscRadius) return variant % 2 == 0 ? 1 : 0;
  const double turns = across + variant * 0.4 + component / 3.0;
  const double hue = turns - std::floor(turns);
  const double pure = std::clamp(std::abs(6 * hue - 3) - 1, 0.0, 1.0);
  const int square = 40 / (1 + variant % 2);
  const double brightness = (x / square + y / square) % 2 == 0 ? 1 : 0.7;
  return brightness * (0.15 + 0.85 * pure) * (0.4 + 0.6 * y / kCardHeight);
}

}  // namespace

std::string testCard(int variant, bool isSquare) {
  const int width = isSquare ? kCardHeight : kCardWidth;
  std::string file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  for (const int side : {width, kCardHeight})
    file += {static_cast<char>(side % 256), static_cast<char>(side / 256)};
  file += {24, 0};
  for (int y = 0; y < kCardHeight; ++y) {
    for (int x = 0; x < width; ++x) {
      for (const int component : {2, 1, 0})
        file += static_cast<char>(static_cast<int>(255 * cardLevel(width, x, y, component, variant)));
    }
  }
  return file;
}

}  // namespace mainimage::isf
