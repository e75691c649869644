// Fuzzes what is data rather than code: Shadertoy's JSON, zips, ids, uniform files, recordings, image tags,
// volumes, output names, and the kiosk's playlist, state and requests.
#include <random>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/common/collection.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "player/kiosk/control/osc.h"
#include "player/kiosk/playlist/playlist.h"
#include "player/kiosk/supervisor/state_file.h"
#include "runtime/export/output_format.h"
#include "runtime/input/recording.h"
#include "runtime/media/image/image_tags.h"
#include "tests/fuzz/harness.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

namespace mainimage::fuzz {
namespace {

void readShadertoyFile(std::string_view input) {
  const Origin origin{"shader.json"};
  const Shader shader =
      (isZip(input) ? readShadertoyZip(input, origin) : readShadertoyJson(input, origin)).pick();
  (void)MediaLibrary().withStandIns().listMissing(shader);
  attempt([&] { (void)writeShadertoyJson(shader, {}, {}); });
  (void)writeFolder(shader, {}, {});
}

void readUniformFile(std::string_view input) {
  Shader shader = importSnippet("uniform float u_count; uniform vec2 u_at; uniform vec3 u_colors[2];", {});
  shader.passes.front().code.front().text += "void mainImage(out vec4 o, vec2 p) {}";
  applyUniformFile(shader, input);
}

void replay(std::string_view input) {
  const Recording recording = parseRecording(input, "run.rec");
  (void)recording.typicalFrameRate();
  RecordingEncoder encoder;
  std::string again;
  for (const RecordedFrame& frame : recording.frames) again += encoder.encode(frame);
  require(parseRecording(again, "again.rec").frames.size() == recording.frames.size(),
          "a recording can be written and read again");
}

void readImageTags(std::string_view input) {
  Image picture{.size = {3, 2}, .texels = std::vector<std::uint8_t>(24, 128)};
  applyOrientation(exifOrientation(input), picture);
  (void)withoutMetadata(input);
  std::string heif(input);
  (void)takeHeifLayout(heif);
  applyPngGamma(input, picture);
  (void)decodeVolume(input, "volume.bin");
}

void readPlaylist(std::string_view input) {
  (void)kiosk::parsePlaylist(decodeText(input), "show.toml").settings.hours.isOpenAt({});
}

void readState(std::string_view input) {
  const std::string text = kiosk::encodeState(kiosk::decodeState(input));
  require(kiosk::encodeState(kiosk::decodeState(text)) == text, "a state can be written and read again");
}

void readRequests(std::string_view input) {
  for (const kiosk::Words& words : kiosk::parseOscPacket(input))
    (void)kiosk::parseRequest(words, RemoteAccess::Anyone);
}

void listValues(Json& json, std::vector<Json*>& values) {
  values.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& child : json) listValues(child, values);
}

/// Changed bytes seldom leave JSON whole, so this puts one value, or an odd one, in the place of another.
std::string withValueReplaced(Json json, std::minstd_rand& random) {
  static const Json odd =
      Json::parse(R"([null, true, "", "0", "\u001b[2J", "../x", "buffer", "cubemap", -1, 0,
      0.5, 3, 257, 1e30, -1e308, 4294967296, 18446744073709551615, [], [[]], [null], {}, [{}], {"": {}}])");
  std::vector<Json*> values;
  listValues(json, values);
  Json replacement = random() % 2 == 0 ? *values[random() % values.size()] : odd[random() % odd.size()];
  Json& place = *values[random() % values.size()];
  if (place.is_array() && random() % 2 == 0) {
    place.push_back(std::move(replacement));
  } else {
    place = std::move(replacement);
  }
  return json.dump();
}

}  // namespace

void feed(std::string_view input) {
  for (const auto read : {readShadertoyFile, replay, readImageTags, readPlaylist, readState, readRequests})
    attempt([&] { read(input); });
  if (input.find("u_") != std::string_view::npos) attempt([&] { readUniformFile(input); });
  attempt([&] { (void)shaderIdIn(withoutQuery(input)); });
  attempt([&] { (void)shaderIdIn(input); });
  attempt([&] { (void)OutputName(std::string(input)).pathOf(7); });
}

}  // namespace mainimage::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  // Only the last line, so that a recording keeps its header.
  const std::string_view input(reinterpret_cast<const char*>(bytes), size);
  const std::size_t start = input.rfind('\n') + 1;
  if (random() % 2 == 0) {
    try {
      const std::string text =
          mainimage::fuzz::withValueReplaced(mainimage::parseJson(input.substr(start)), random);
      if (start + text.size() <= room) return start + text.copy(reinterpret_cast<char*>(bytes) + start, room);
    } catch (const mainimage::InputError&) {
      return LLVMFuzzerMutate(bytes, size, room);
    }
  }
  return LLVMFuzzerMutate(bytes, size, room);
}
