#pragma once

namespace mainimage::glsl {

/// What a variable holds before it is written. Garbage is a fixed nonzero value, so results are repeatable.
enum class InitialValue { Zero, Garbage };

/// What WebGL guarantees and a native driver does not. Turning one off reveals the code that relies on it.
struct Guarantees {
  InitialValue initial = InitialValue::Zero;
  bool clampsIndices = true;  // If not, an index wraps around.
  bool foldsUndefinedConstants = true;

  bool operator==(const Guarantees&) const = default;
};

constexpr Guarantees kNoGuarantees = {InitialValue::Garbage, false, false};

}  // namespace mainimage::glsl
