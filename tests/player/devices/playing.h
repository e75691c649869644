#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/open_source.h"
#include "player/devices/live_media.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {

constexpr int kToneBin = 100;

/// Drives a LiveMedia as the player does, but with a clock that the test sets.
class Playing : public testing::Test {
 protected:
  void play(const std::string& file, const LiveOptions& options = {}, bool isReload = false) {
    Shader shader = openSource(file).pick({});
    options.choices.applyTo(shader);
    if (!media) media.emplace(options);
    media->play(compileShader(context.device(), std::move(shader)), isReload);
  }

  std::string shaderReading(const std::string& type, const std::string& path = "") {
    return folder.write(type + ".json", shaderJson(kShowChannel, type, path));
  }

  bool playsUntil(const std::function<bool()>& holds) {
    return eventually([&] {
      input = {.seconds = seconds += 1e-6 * speed};
      media->update(input, speed);
      return holds();
    });
  }

  bool eventuallyReports(const std::string& problem) {
    return playsUntil([&] { return std::ranges::count(media->problems(), problem, &Diagnostic::id) > 0; });
  }

  [[nodiscard]] const Image* shown() const {
    return input.live.empty() ? nullptr : input.live.begin()->second.image.get();
  }

  bool eventuallyShowsTone() {
    return playsUntil([&] { return shown()->texels[kToneBin] == 255 && shown()->texels[3 * kToneBin] < 50; });
  }

  bool comesToShowFrame(int number) {
    return playsUntil([&] { return shown() != nullptr && numberOf(*shown()) == number; });
  }

  std::string writeTone(const std::string& name) {
    return generate(folder / name, soundOf(fmt::format("0.5*sin(2*PI*n*{}/2048)", kToneBin), 30));
  }

  TempFolder folder;
  gl::HeadlessContext context{gl::ApiChoice::Auto};
  std::optional<LiveMedia> media;
  FrameInput input;
  double seconds = 1;
  double speed = 1;
};

}  // namespace mainimage::test
