#include "runtime/input/recording.h"

#include <gmock/gmock.h>

#include <random>

#include "compat/base/diagnostic.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kRecordingHeader = "{\"mainimage-recording\":1}\n";

auto tiedFields(const RecordedFrame& frame) {
  const FrameInput& input = frame.input;
  return std::tie(frame.size, frame.rewinds, input.frame, input.seconds, input.secondsSinceLastFrame,
                  input.frameRate, input.date, input.mouse, input.keyboard, input.uniforms);
}

std::vector<RecordedFrame> randomFrames(std::mt19937& random, int count) {
  const auto number = [&] { return std::uniform_real_distribution<double>(0, 2e9)(random); };
  std::vector<RecordedFrame> frames;
  for (RecordedFrame frame; std::ssize(frames) < count; frames.push_back(frame)) {
    FrameInput& input = frame.input;
    switch (random() % 8) {
      case 0: frame.size = {static_cast<int>(random() % 999) + 1, 7}; break;
      case 1: frame.rewinds = !frame.rewinds; break;
      case 2:
        input = {static_cast<int>(random() % 99), number(), 1 / number(), number(),
                 LocalDate(LocalDate::duration(number()))};
        break;
      case 3: input.mouse = {{number(), 2, -number(), 4}, {number(), -1}, true}; break;
      case 4: input.keyboard.held.flip(random() % kKeyCount); break;
      case 5: input.keyboard = {{}, input.keyboard.toggled, input.keyboard.held}; break;
      case 6: input.uniforms["light.color"] = {number(), 0.1}; break;
      default: break;
    }
  }
  return frames;
}

std::string encoded(const std::vector<RecordedFrame>& frames) {
  RecordingEncoder encoder;
  std::string text;
  for (const RecordedFrame& frame : frames) text += encoder.encode(frame);
  return text;
}

TEST(Recording, KeepsEveryBit) {
  std::mt19937 random(1);
  const std::vector<RecordedFrame> frames = randomFrames(random, 500);
  const Recording read = parseRecording(encoded(frames), "x");
  ASSERT_EQ(read.frames.size(), frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i)
    ASSERT_TRUE(tiedFields(read.frames[i]) == tiedFields(frames[i])) << i;
}

TEST(Recording, ReadsVersionOneAsAnEditorSavesIt) {
  const Recording read = parseRecording(
      "\xEF\xBB\xBF{\"mainimage-recording\": 1}\r\n"
      R"({"size":[64,36],"rewind":true,"frame":0,"time":0.5,"rate":29.7,"mouse":[1,2,3,4],"held":[65],"uniforms":{"k":[2]}})"
      "\r\n\r\n{\"frame\":1,\"later\":{}}\r\n",
      "x");
  ASSERT_EQ(read.frames.size(), 2);
  const RecordedFrame last = read.frames[1].scaled(2, 3);
  EXPECT_EQ(last.size, (Size{128, 108}));
  EXPECT_EQ(last.input.frame, 1);
  EXPECT_EQ(last.input.seconds, 0.5);
  EXPECT_THAT(last.input.mouse.iMouse, testing::ElementsAre(2, 6, 6, 12));
  EXPECT_TRUE(last.input.keyboard.held[65]);
  EXPECT_EQ(last.input.uniforms.at("k"), UniformValue{2});
  EXPECT_EQ(read.typicalFrameRate(), 30);
}

TEST(Recording, NamesWhatIsWrong) {
  const auto refuses = [](const std::string& text, const char* reason) {
    EXPECT_THAT([&] { return parseRecording(text, "x"); }, ThrowsMessage<InputError>(HasSubstr(reason)))
        << text;
  };
  refuses("", "not a recording");
  refuses("{\"mainimage-recording\":2}\n{}", "later release");
  refuses(kRecordingHeader, "no frame");
  for (const char* line :
       {"{\"time\":", "[]", "{\"size\":[0,1]}", "{\"held\":[256]}", "{\"date\":1e300}", "{\"mouse\":[1]}"})
    refuses(kRecordingHeader + std::string("{}\n") + line, "line 3");
  refuses(kRecordingHeader + std::string(kMaxRecordedFrames, '\n') + "{}", "over the limit");
}

TEST(Recording, DamageIsReadOrRefused) {
  std::mt19937 random(2);
  const std::string text = encoded(randomFrames(random, 12));
  int refusals = 0;
  for (int i = 0; i < 300; ++i) {
    std::string damaged = text;
    damaged[random() % text.size()] = "0-e9[]{}\",\n\xFF"[random() % 12];
    try {
      EXPECT_FALSE(parseRecording(damaged, "x").frames.empty());
    } catch (const InputError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace mainimage::test
