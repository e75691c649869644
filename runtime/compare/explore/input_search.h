#pragma once

#include <random>
#include <vector>

#include "runtime/compare/explore/trial.h"

namespace mainimage::compare {

/// Makes trials that vary several inputs at once. As a fuzzer does, it starts from the settings that have
/// reached new code, so it satisfies nested conditions one after another. Its sequence is always the same.
class InputSearch {
 public:
  /// `space` must outlive the search.
  explicit InputSearch(const InputSpace& space) : space_(space) {}

  /// Returns a few short trials in which every input differs from the job's.
  [[nodiscard]] std::vector<Trial> mixedTrials();
  [[nodiscard]] Trial next();

  /// Remembers that the trial's setting with this index has reached new code.
  void keep(const Trial& trial, std::size_t setting);

 private:
  enum class Input { Time, Date, Mouse, Keys, Uniform };

  [[nodiscard]] std::vector<Input> variedInputs() const;
  void change(Setting& setting, Input input);
  [[nodiscard]] double randomSeconds();
  [[nodiscard]] double fraction() { return static_cast<double>(random_() % 10'000) / 10'000; }
  [[nodiscard]] bool chance(double probability) { return fraction() < probability; }
  template <typename List>
  [[nodiscard]] const auto& oneOf(const List& list) {
    return list[random_() % list.size()];
  }

  const InputSpace& space_;
  std::mt19937 random_;
  std::vector<Trial> seeds_;
};

}  // namespace mainimage::compare
