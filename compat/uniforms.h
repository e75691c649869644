// What uniforms mean. A dialect is an importer and one of these tables; the runtime knows only meanings.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mainimage {

enum class Meaning {
  Constant,
  Resolution,  // (width, height, 1) of the pass's target.
  Seconds,
  SecondsSinceLastFrame,
  Frame,
  FrameRate,
  SiteMouse,  // iMouse.
  Date,       // iDate.
  ChannelSampler,
  ChannelSize,
  ChannelSeconds,
  ChannelLoaded,
  AllChannelSizes,
  AllChannelSeconds,
};

/// A uniform's components, those of array elements one after another. Missing ones are 0.
using UniformValue = std::vector<double>;

/// How the author wants a uniform to be adjusted by hand.
struct UniformHint {
  double lowest = 0;  // Equal ends mean that no range was given.
  double highest = 0;
  double step = 0;
  bool isColor = false;
};

struct UniformBinding {
  Meaning meaning = Meaning::Constant;
  int channel = 0;        // For the meanings of one channel.
  UniformValue constant;  // For Constant.
  UniformHint hint;
};

/// By the name that the author wrote. A uniform that is not here reads 0.
using UniformTable = std::map<std::string, UniformBinding, std::less<>>;
using UniformValues = std::map<std::string, UniformValue, std::less<>>;

constexpr int kSampleRate = 44100;

/// The site's uniforms, under their present and former names.
[[nodiscard]] UniformTable siteUniforms();

}  // namespace mainimage
