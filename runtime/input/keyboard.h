#pragma once

#include <bitset>

namespace mainimage {

/// Keys go by JavaScript's keyCode.
constexpr int kKeyCount = 256;

/// The three rows of the keyboard texture.
struct KeyboardInput {
  std::bitset<kKeyCount> held;
  std::bitset<kKeyCount> pressed;  // Since the last frame.
  std::bitset<kKeyCount> toggled;

  bool operator==(const KeyboardInput&) const = default;
};

/// Turns key events into what each frame sees.
class Keyboard {
 public:
  /// A key that is held already is repeating, and that counts for nothing.
  void press(int keyCode) {
    if (state_.held.test(keyCode)) return;
    state_.held.set(keyCode);
    state_.pressed.set(keyCode);
    state_.toggled.flip(keyCode);
  }

  /// As on the site, a tap between two frames shows only as a toggle.
  void release(int keyCode) {
    state_.held.reset(keyCode);
    state_.pressed.reset(keyCode);
  }

  /// Call once a frame.
  KeyboardInput nextFrame() {
    const KeyboardInput input = state_;
    state_.pressed.reset();
    return input;
  }

 private:
  KeyboardInput state_;
};

}  // namespace mainimage
