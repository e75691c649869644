#include "compat/formats/folder/channel_directives.h"

#include <fmt/format.h>

#include <absl/strings/str_split.h>
#include <array>

namespace mainimage::folder {
namespace {

/// Keys with consecutive codes.
struct KeyRun {
  int firstCode;
  std::string_view names;
};

// The names are spelt as in the VS Code extension, including "CloseBraket".
constexpr auto kKeyRuns = std::to_array<KeyRun>({
    {8, "Backspace Tab"},
    {13, "Enter"},
    {16, "Shift Ctrl Alt Pause Caps"},
    {27, "Escape"},
    {33, "PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"},
    {45, "Insert Delete"},
    {48, "0 1 2 3 4 5 6 7 8 9"},
    {65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"},
    {96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9"},
    {106, "NumpadMultiply NumpadAdd"},
    {109, "NumpadSubtract NumpadPeriod NumpadDivide F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"},
    {144, "NumLock ScrollLock"},
    {186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"},
    {219, "OpenBracket BackSlash CloseBraket SingleQuote"},
});

constexpr const char* kRememberKeys =
    R"(// A pixel for each key, 16 to a row: x is whether it is held, y whether it has just been let go.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    ivec2 pixel = ivec2(fragCoord);
    float held = texelFetch(iChannel0, ivec2(pixel.x % 16 + pixel.y % 16 * 16, 0), 0).x;
    fragColor = vec4(held, texelFetch(iChannel1, pixel, 0).x > held, 0, 0);
}
)";

}  // namespace

std::vector<Definition> keyboardDefinitions(int channel) {
  std::vector<Definition> definitions = {{"iKeyboard", fmt::format("#define iKeyboard iChannel{}", channel)}};
  for (auto [code, names] : kKeyRuns) {
    for (const auto key : absl::StrSplit(std::string(names), ' ')) {
      const std::string name = "Key_" + std::string(key);
      definitions.push_back({name, fmt::format("const int {} = {};", name, code++)});
    }
  }
  int row = 0;
  for (const char* name : {"isKeyDown", "isKeyPressed", "isKeyToggled"}) {
    definitions.push_back(
        {name, fmt::format("bool {}(int key) {{ return texelFetch(iChannel{}, ivec2(key, {}), 0).x > 0.; }}",
                           name, channel, row++)});
  }
  return definitions;
}

Pass keyReleasePass(int buffer) {
  const Sampler sampler = {Filter::Nearest, Wrap::Clamp};
  return {.kind = PassKind::Buffer,
          .buffer = buffer,
          .code = {{"isKeyReleased", kRememberKeys}},
          .channels = {{{.kind = ChannelKind::Keyboard, .sampler = sampler},
                        {.kind = ChannelKind::Buffer, .buffer = buffer, .sampler = sampler}}}};
}

Definition keyReleaseDefinition(int channel) {
  return {"isKeyReleased",
          fmt::format("bool isKeyReleased(int key) {{ "
                      "return texelFetch(iChannel{}, ivec2(key % 16, key / 16), 0).y > 0.; }}",
                      channel)};
}

}  // namespace mainimage::folder
