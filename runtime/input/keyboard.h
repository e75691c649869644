#pragma once

#include <bitset>

namespace mainimage {

/// Keys are numbered by JavaScript's keyCode.
constexpr int kKeyCount = 256;

/// The three rows of the keyboard texture.
struct KeyboardInput {
  std::bitset<kKeyCount> held;
  std::bitset<kKeyCount> pressed;  // These went down since the last frame.
  std::bitset<kKeyCount> toggled;

  bool operator==(const KeyboardInput&) const = default;
};

/// Turns key events into the KeyboardInput of each frame.
class Keyboard {
 public:
  /// Auto-repeat is ignored, and so are keys that the texture has no column for.
  /// As on Shadertoy, a tap between two frames shows only as a toggle.
  void set(int keyCode, bool isDown) {
    if (keyCode < 0 || keyCode >= kKeyCount || state_.held[keyCode] == isDown) return;
    state_.held[keyCode] = isDown;
    state_.pressed[keyCode] = isDown;
    if (isDown) state_.toggled.flip(keyCode);
  }
  void press(int keyCode) { set(keyCode, true); }
  void release(int keyCode) { set(keyCode, false); }

  /// Call this once a frame.
  KeyboardInput nextFrame() {
    const KeyboardInput input = state_;
    state_.pressed.reset();
    return input;
  }

 private:
  KeyboardInput state_;
};

}  // namespace mainimage
