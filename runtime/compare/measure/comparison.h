// What a comparison finds. The terminal, --json and the report page print the same value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "runtime/media/image/image.h"

namespace mainimage::compare {

enum class Verdict { Match, Differs, Inconclusive };

[[nodiscard]] const char* nameOf(Verdict verdict);

/// A mistake that a test has confirmed, or the reason why nothing can be said.
struct Cause {
  std::string id;  // Stable, for programs: "y-flip".
  std::string message;
  std::string fix;
  std::string pass;  // Empty where all passes are meant.
  Location location;
};

struct FirstDifference {
  std::string pass;
  std::int64_t frame = 0;  // For the Sound pass, the sample.
  double seconds = 0;
  int x = 0;  // From the bottom left.
  int y = 0;
  int face = 0;                  // Of Cube A.
  std::vector<double> original;  // RGBA, or left and right.
  std::vector<double> port;
};

struct FrameError {
  std::int64_t frame = 0;
  double seconds = 0;
  std::string event;      // Such as "press".
  double wrongShare = 0;  // Of the pixels.
  double meanLevels = 0;  // Of 255.
};

/// Both sides of one frame, as RGBA with the bottom row first.
struct ShownFrame {
  std::int64_t frame = 0;
  Image original;
  Image port;
};

struct Comparison {
  Verdict verdict = Verdict::Match;
  std::vector<Cause> causes;  // Likeliest first.
  std::optional<FirstDifference> first;
  Size size;
  int toleratedLevels = 0;
  std::vector<std::string> passes;  // Those that were compared.
  std::vector<FrameError> errors;   // Of the picture, in every frame that was compared.
  std::vector<ShownFrame> shown;    // Some of those frames.
  Diagnostics notes;
};

}  // namespace mainimage::compare
