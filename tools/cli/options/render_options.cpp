#include "tools/cli/options/render_options.h"

#include <fmt/format.h>

#include "player/export/export_process.h"
#include "tools/cli/options/option_values.h"

namespace mainimage {
namespace {

constexpr int kMaxShards = 1'000'000;

Shard parseShard(const std::string& text) {
  const char* form = "--shard I/N with I from 1 to N";
  const auto [number, count] = parseCountPair(text, '/', kMaxShards, form);
  if (number > count) throw CLI::ValidationError(fmt::format("Expected {}.", form));
  return {number, count};
}

}  // namespace

void RenderOptions::addTo(CLI::App& command) {
  command.add_option("SOURCE", source, kSourceForms)->type_name("")->required();
  command
      .add_option("-o,--output", output,
                  "x.png, x.jpg or x.exr (the last frame), x_%04d.png and so on (every frame), x.mp4, x.mov, "
                  "x.webm, x.gif, "
                  "x.wav, or - (raw RGBA on standard output)")
      ->type_name("OUT")
      ->required();
  command.add_flag("--all", rendersAll,
                   "Render every shader of a folder or collection. OUT is a folder, or a name such as "
                   "clips/{title}.mp4");
  job.addTo(command);
  addNumber(command, "--jpeg-quality", "N", sink.jpegQuality, 1, 100, "A JPEG's quality, from 1 to 100")
      ->capture_default_str()
      ->group("Quality");
  addNumber(command, "--crf", "N", sink.crf, 0, 63,
            "A video's quality; lower is better (default: 18 for MP4, 28 for WebM)")
      ->group("Quality");
  command.add_option("--preset", sink.preset, "x264's trade of speed for size, from ultrafast to veryslow")
      ->type_name("NAME")
      ->capture_default_str()
      ->group("Quality");
  addNumber(command, "--colors,--colours", "N", sink.colors, 4, 256,
            "The size of a GIF's palette (default: 256)")
      ->group("Quality");
  addNumber(command, "--dpi", "N", sink.dpi, 1, 65535, "The print resolution to record in an image")
      ->group("Quality");
  command
      .add_option_function<std::string>(
          "--shard", [this](const std::string& text) { sink.shard = parseShard(text); },
          "Render only part I of N, from 1, to share a job among machines")
      ->type_name("I/N");
  command.add_flag("--resume", sink.resumes,
                   "Continue a sequence, skipping the frames that the same job has finished");
  addLiveChoices(command, live);
  command.add_flag("--mute", isMuted, "Leave the sound out of a video")->group("Sound and video");
  loading.addTo(command);
  command
      .add_flag("--stand-ins", usesStandIns,
                "Generate stand-ins for missing stock textures, and go without a microphone, a webcam or "
                "SoundCloud")
      ->group("Source");
  command
      .add_flag("--test-signals", usesTestSignals,
                "Feed audio and video channels with the patterns that compare uses")
      ->group("Sound and video");
  command
      .add_option(
          "--channels-from", channelSource,
          "Give code without channels those of another shader, as compare does; --pick is for that one")
      ->type_name("SOURCE")
      ->group("Source");
  driver.addTo(command);
  command.add_flag(kForPlayerOption, isForPlayer)->group("");
}

}  // namespace mainimage
