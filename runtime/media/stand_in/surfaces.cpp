#include <array>
#include <cmath>
#include <numeric>

#include "runtime/media/stand_in/generators.h"

namespace mainimage {
namespace {

/// A square grid of values that wraps around. Its side is a power of two.
struct Field {
  int side;
  std::vector<float> values = std::vector<float>(static_cast<std::size_t>(side) * side);

  float& at(int x, int y) { return values[(y & (side - 1)) * side + (x & (side - 1))]; }

  /// Rescales the values to a mean of 0 and a standard deviation of 1.
  void standardize() {
    const double mean = std::reduce(values.begin(), values.end(), 0.0) / std::ssize(values);
    const double square = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    const double gain = 1 / std::sqrt(square / std::ssize(values) - mean * mean);
    for (float& value : values) value = static_cast<float>((value - mean) * gain);
  }
};

float randomUnit(std::mt19937& random) {
  return static_cast<float>(random()) * 0x1p-32F;
}

/// Adds one octave of value noise on a grid of `cells`, interpolating along the rows and then between them.
void addOctave(Field& field, Size cells, float weight, std::mt19937& random) {
  const int side = field.side;
  const auto blend = [](float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); };
  const int across = side / cells.width;
  const int down = side / cells.height;
  const int shiftX = static_cast<int>(random() % side);
  const int shiftY = static_cast<int>(random() % side);
  Field rows{side};
  for (int row = 0; row < cells.height; ++row) {
    const float first = randomUnit(random);
    float left = first;
    for (int cell = 0; cell < cells.width; ++cell) {
      const float right = cell + 1 == cells.width ? first : randomUnit(random);
      for (int x = 0; x < across; ++x)
        rows.at(cell * across + x + shiftX, row) = blend(left, right, static_cast<float>(x) / across);
      left = right;
    }
  }
  for (int y = 0; y < side; ++y) {
    const float* above = &rows.at(0, y / down);
    const float* below = &rows.at(0, (y / down + 1) % cells.height);
    float* target = &field.at(0, y + shiftY);
    const float t = static_cast<float>(y % down) / down;
    for (int x = 0; x < side; ++x) target[x] += weight * blend(above[x], below[x], t);
  }
}

/// Sums octaves of value noise. Each has twice the frequency of the last, and `roughness` times its
/// amplitude.
Field fractalNoise(int side, Size cells, float roughness, std::mt19937& random) {
  Field field{side};
  for (float weight = 1; std::max(cells.width, cells.height) <= side && weight > 0.05F; weight *= roughness) {
    addOctave(field, cells, weight, random);
    cells = {2 * cells.width, 2 * cells.height};
  }
  field.standardize();
  return field;
}

/// Calls `stamp` with each value within `radius` of a random point, and with its normalised squared distance.
template <typename Stamp>
void scatter(Field& field, int radius, std::mt19937& random, Stamp stamp) {
  const int x = static_cast<int>(random() % field.side);
  const int y = static_cast<int>(random() % field.side);
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const float square = static_cast<float>(dx * dx + dy * dy) / (radius * radius);
      if (square < 1) stamp(field.at(x + dx, y + dy), square);
    }
  }
}

void addThreads(Field& field, std::mt19937& random) {
  const Field upright = fractalNoise(field.side, {128, 4}, 0.7F, random);
  std::ranges::transform(field.values, upright.values, field.values.begin(),
                         [](float a, float b) { return std::max(a, b); });
}

void addPebbles(Field& field, std::mt19937& random) {
  Field heights{field.side};
  for (int count = 0; count < 700; ++count) {
    const float size = 0.2F + 0.8F * std::pow(randomUnit(random), 6.F);
    const float base = 0.4F * randomUnit(random);
    scatter(heights, static_cast<int>(size * field.side / 11), random, [&](float& height, float square) {
      height = std::max(height, base + size * std::sqrt(1 - square));
    });
  }
  std::ranges::transform(field.values, heights.values, field.values.begin(),
                         [](float grain, float height) { return grain + 30 * height; });
}

void addStars(Field& field, std::mt19937& random) {
  for (int count = 0; count < 2500; ++count) {
    const int radius = 2 + static_cast<int>(28 * std::pow(randomUnit(random), 150.F));
    const float light = (3.F + radius / 4.F) * (0.3F + randomUnit(random));
    scatter(field, radius, random,
            [&](float& value, float square) { value += light * (1 - square) / (1 + 12 * square); });
  }
}

void addJoints(Field& field, std::mt19937& random) {
  constexpr int kCourses = 4;
  constexpr int kJoint = 5;
  const int height = field.side / kCourses;
  for (int top = 0; top < field.side; top += height) {
    const int shift = static_cast<int>(random() % field.side);
    for (int left = 0, width = 0; left < field.side; left += width) {
      width = std::min(field.side - left, height / 2 * static_cast<int>(2 + random() % 2));
      const float shade = 2 * randomUnit(random);
      for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
          field.at(shift + left + x, top + y) += std::min(x, y) < kJoint ? -2 : shade;
      }
    }
  }
}

struct Surface {
  std::string_view name;
  Color mean;  // The mean and the deviation were measured on Shadertoy's files.
  Color deviation;
  Color tint;  // The tint varies in patches.
  Size cells;  // This is the grid of the coarsest octave.
  float roughness;
  void (*addFeatures)(Field&, std::mt19937&) = nullptr;
};

constexpr auto kSurfaces = std::to_array<Surface>({
    {"Abstract 1", {63, 70, 55}, {52, 57, 52}, {-11, 5, 6}, {8, 8}, 0.7F, addPebbles},
    {"Abstract 2", {123, 102, 78}, {54, 49, 42}, {4, 0, -4}, {4, 128}, 0.7F, addThreads},
    {"Abstract 3", {130, 119, 106}, {35, 35, 34}, {9, 0, -9}, {8, 4}, 0.65F},
    {"Clouds", {128, 128, 128}, {30, 30, 30}, {}, {4, 4}, 0.5F},
    {"Lichen", {80, 85, 80}, {51, 51, 52}, {-2, 2, -3}, {4, 16}, 0.85F},
    {"Organic 1", {142, 122, 90}, {51, 51, 48}, {5, 0, -3}, {8, 16}, 0.85F},
    {"Organic 2", {105, 69, 51}, {62, 51, 40}, {8, 0, -4}, {32, 32}, 0.7F},
    {"Organic 3", {116, 113, 110}, {28, 29, 29}, {7, 0, -8}, {8, 8}, 0.95F},
    {"Organic 4", {148, 117, 104}, {31, 32, 32}, {2, 0, -6}, {8, 8}, 0.85F},
    {"Pebbles", {94, 94, 94}, {40, 40, 40}, {}, {4, 4}, 0.4F, addPebbles},
    {"Rock Tiles", {153, 128, 115}, {26, 28, 26}, {3, 2, -5}, {8, 8}, 0.9F, addJoints},
    {"Rusty Metal", {121, 118, 123}, {16, 17, 19}, {6, -1, -7}, {4, 2}, 0.85F},
    {"Stars", {85, 65, 49}, {37, 35, 30}, {4, 0, -4}, {8, 8}, 0.8F, addStars},
    {"Wood", {147, 80, 41}, {23, 18, 15}, {3, 0, -2}, {4, 64}, 0.95F},
});

}  // namespace

Image surfaceStandIn(const StockAsset& asset, std::mt19937& random) {
  const Surface& surface =
      kSurfaces.at(std::ranges::find(kSurfaces, asset.name, &Surface::name) - kSurfaces.begin());
  Field shade = fractalNoise(asset.width, surface.cells, surface.roughness, random);
  if (surface.addFeatures != nullptr) {
    surface.addFeatures(shade, random);
    shade.standardize();
  }
  Field patches = fractalNoise(asset.width, {4, 4}, 0.45F, random);
  Image image = paintImage({asset.width, asset.height}, [&](int x, int y) {
    return surface.mean + surface.deviation * shade.at(x, y) + surface.tint * patches.at(x, y);
  });
  if (asset.channels == 1) image.keepOnlyRed();
  return image;
}

Image spriteStrip(Size size) {
  constexpr int kPitch = 40;
  constexpr auto kHeights = std::to_array<float>({17, 15, 14, 14, 15, 17});
  return paintImage(size, [&](int x, int y) -> Color {
    constexpr Color kClear = {255, 255, 255, 0};
    if (x / kPitch >= std::ssize(kHeights)) return kClear;
    const float dx = x % kPitch - 19.F;
    const float dy = y - kHeights[x / kPitch];
    const float radius = std::hypot(dx / 15, dy / 11);
    if (radius > 1) return kClear;
    const bool isEye = std::hypot(std::abs(dx - 6) - 3, dy + 2) < 1.5F;
    return radius > 0.9F || isEye ? Color{} : Color{255, 160, 230};
  });
}

}  // namespace mainimage
