#include <stb_perlin.h>

#include <array>
#include <cmath>

#include "runtime/media/stand_in/generators.h"

namespace mainimage {
namespace {

/// A direction with y up. It need not be normalised.
struct Ray {
  float x;
  float y;
  float z;
};

/// A box around the camera, longest along x, with rows of windows. Its ceiling can represent the sky.
struct Courtyard {
  float halfLength;
  float height;
  Color ceiling;
  Color wall;
  Color window;
  Color endWindow;
  Color ground;
};

constexpr Courtyard kGallery = {
    7, 1.7F, {255, 255, 255}, {122, 116, 118}, {62, 58, 60}, {62, 58, 60}, {122, 116, 118}};
constexpr Courtyard kBasilica = {
    2, 2.2F, {130, 86, 74}, {108, 64, 54}, {50, 30, 28}, {255, 240, 225}, {168, 102, 80}};
constexpr Courtyard kStreet = {
    6, 1.5F, {244, 245, 239}, {186, 168, 146}, {48, 38, 34}, {48, 38, 34}, {134, 126, 114}};

float fractionalPart(float value) {
  return value - std::floor(value);
}

Color traceCourtyard(const Courtyard& courtyard, Ray ray) {
  constexpr float kEyeHeight = 0.4F;
  const float toEnd = courtyard.halfLength / std::abs(ray.x);
  const float toSide = 1 / std::abs(ray.z);
  const float toFloorOrCeiling = (ray.y > 0 ? courtyard.height : kEyeHeight) / std::abs(ray.y);
  const float distance = std::min({toEnd, toSide, toFloorOrCeiling});
  const Ray hit = {ray.x * distance, ray.y * distance, ray.z * distance};
  if (distance == toFloorOrCeiling) {
    if (ray.y > 0) return courtyard.ceiling;
    const bool isDarkTile = (fractionalPart(3 * hit.x) < 0.5F) != (fractionalPart(3 * hit.z) < 0.5F);
    return courtyard.ground * (isDarkTile ? 0.88F : 1.02F);
  }
  const float along = fractionalPart(2 * (distance == toEnd ? hit.z : hit.x));
  const float storey = fractionalPart(1.6F * (hit.y + kEyeHeight));
  if (std::abs(along - 0.5F) < 0.17F && std::abs(storey - 0.5F) < 0.25F)
    return distance == toEnd ? courtyard.endWindow : courtyard.window;
  return courtyard.wall * ((storey > 0.92F ? 0.7F : 0.9F) + 0.15F * hit.y);
}

Color traceForest(Ray ray) {
  const float level = std::hypot(ray.x, ray.z) + 1e-6F;
  const float length = std::hypot(level, ray.y);
  const float rise = ray.y / length;
  const float leaves = stb_perlin_noise3(14 * ray.x / length, 14 * rise, 14 * ray.z / length, 0, 0, 0);
  if (rise < 0) return Color{51, 44, 36} * (1 + 0.7F * leaves);
  const bool isTrunk = stb_perlin_noise3(11 * ray.x / level, 0.5F, 11 * ray.z / level, 0, 0, 0) > 0.5F * rise;
  if (isTrunk) return Color{66, 58, 48} * (1 + 0.4F * leaves);
  return leaves > 0.45F * rise - 0.1F ? Color{92, 104, 84} * (1 + leaves) : Color{250, 255, 255};
}

/// Returns the direction through (s, t) of a face in GL's cubemap order, where s and t range from -1 to 1.
Ray rayThrough(int face, float s, float t) {
  const std::array<Ray, 6> rays = {
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  return rays[face];
}

/// Averages nearby directions. The offsets are the same on every face, so the blur has no seams.
template <typename Trace>
Color blurredTrace(Trace trace, Ray ray) {
  constexpr int kSamples = 48;
  constexpr float kRadius = 0.3F;
  const float length = std::hypot(ray.x, ray.y, ray.z);
  Color sum;
  for (int i = 1; i <= kSamples; ++i) {
    // These steps give a low-discrepancy sequence in three dimensions.
    const auto offset = [&](float step) { return kRadius * length * (2 * fractionalPart(step * i) - 1); };
    sum = sum + trace({ray.x + offset(0.8191725F), ray.y + offset(0.6710436F), ray.z + offset(0.5497005F)});
  }
  return sum * (1.F / kSamples);
}

}  // namespace

std::vector<Image> cubemapStandIn(const StockAsset& asset) {
  const bool isForest = asset.name.starts_with("Forest");
  const bool isGallery = asset.name.starts_with("Uffizi");
  const bool isBlurred = asset.name.ends_with("Blurred");
  const auto trace = [&](Ray ray) {
    const Color color = isForest ? traceForest(ray) : traceCourtyard(isGallery ? kGallery : kBasilica, ray);
    if (!isBlurred) return color;
    // Shadertoy's blurred cubemaps were made from HDR light with another exposure, so highlights get their
    // own gain.
    if (color.red < 250) return color * (isGallery ? 0.38F : 1);
    return color * (isGallery ? 1.3F : isForest ? 1.7F : 5);
  };
  std::vector<Image> faces(6);
  for (int face = 0; face < 6; ++face) {
    faces[face] = paintImage({asset.width, asset.height}, [&](int x, int y) {
      const Ray ray = rayThrough(face, (2.F * x + 1) / asset.width - 1, (2.F * y + 1) / asset.height - 1);
      return isBlurred ? blurredTrace(trace, ray) : trace(ray);
    });
  }
  return faces;
}

Image streetView(Size size) {
  return paintImage(size, [&](int x, int y) {
    return traceCourtyard(
        kStreet, {1, 0.75F - 1.4F * (y + 0.5F) / size.height, 1.4F * (x + 0.5F) / size.width - 0.8F});
  });
}

}  // namespace mainimage
