// The result of a comparison. The terminal, --json and the report page all print this value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "runtime/compare/measure/evidence.h"
#include "runtime/media/image/image.h"

namespace mainimage::compare {

enum class Verdict { Match, Differs, Inconclusive };

[[nodiscard]] const char* nameOf(Verdict verdict);

/// A note with this id says that the search for causes was not finished.
constexpr const char* kOutOfTimeId = "out-of-time";

/// A change to consecutive lines of the port.
struct Edit {
  std::string pass;
  Location port;      // The first removed line, or the line that the added ones go before.
  Location original;  // The corresponding line. It has none if Shadertoy supplies that code.
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

/// A confirmed mistake in the port, or the reason why the comparison is inconclusive.
struct Cause {
  std::string id;  // Scripts rely on this id, such as "y-flip".
  std::string message;
  std::string fix;
  std::string pass;   // A cause that applies to every pass names none.
  Location location;  // This is always in the port.
  Location originalLocation;
  std::vector<Edit> edits;  // The port matches the original after the edits of all causes.
};

struct FirstDifference {
  std::string pass;
  std::int64_t frame = 0;  // For the Sound pass, this is the sample index.
  double seconds = 0;
  int x = 0;  // The origin is at the bottom left.
  int y = 0;
  int face = 0;                  // Only Cube A has faces.
  std::vector<double> original;  // The values are RGBA, or the left and right samples.
  std::vector<double> port;
};

struct FrameError {
  std::int64_t frame = 0;
  double seconds = 0;
  std::string event;  // This names the frame's simulated input, such as "press".
  double wrongFraction = 0;
  double meanLevels = 0;  // Differences are measured in 8-bit levels.
};

/// One frame of both shaders, as RGBA with the bottom row first.
struct ReportFrame {
  std::int64_t frame = 0;
  Image original;
  Image port;
};

struct Comparison {
  Verdict verdict = Verdict::Match;
  std::vector<Cause> causes;  // The most likely cause comes first.
  std::optional<FirstDifference> firstDifference;
  Size size;
  int toleratedLevels = 0;
  std::vector<std::string> passes;        // These passes were compared.
  std::vector<FrameError> frameErrors;    // There is one entry for each compared frame of the Image pass.
  std::vector<ReportFrame> reportFrames;  // The report page shows these frames.
  Diagnostics notes;
  Evidence evidence;
  std::optional<RenderCommands> commands;
};

}  // namespace mainimage::compare
