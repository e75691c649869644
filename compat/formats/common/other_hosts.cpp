#include "compat/formats/common/other_hosts.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "compat/base/code_text.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/emit/translate.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

// Where the signs of two hosts overlap, the earlier row wins.
constexpr auto kOtherHosts = std::to_array<OtherHost>({
    {"Godot",
     "shader_type&canvas_item|shader_type&spatial|shader_type&particles|shader_type&sky|shader_type&fog",
     "3D scenes, vertex() and light() functions, and the textures of nodes and of the screen"},
    {"Ghostty",
     "iCurrentCursor|iPreviousCursor|iTimeCursorChange|iCurrentCursorColor|iCursorColor|iCursorVisible|"
     "iTimeFocus|iBackgroundColor&iChannel0",
     "terminal image on iChannel0, and its cursor uniforms"},
    {"mpv", "//!HOOK|HOOKED_tex|HOOKED_pos", "video hooks"},
    {"RetroArch",
     "#pragma stage|#pragma parameter|COMPAT_VARYING|SourceSize&OutputSize|shader0&filter_linear0",
     "emulator image, presets and combined stages"},
    {"ReShade", "ReShade.fxh|ReShadeUI.fxh|BUFFER_WIDTH&technique|ReShade::", "FX language and game image"},
    {"OBS shaderfilter", "VertData&mainImage|textureSampler&image.Sample|ViewProj&technique",
     "effect language and source image"},
    {"Windows Terminal", "PixelShaderSettings", "HLSL pipeline and terminal image"},
    {"Bonzomatic's Direct3D build", "fGlobalTime&cbuffer|fGlobalTime&float4", "HLSL pipeline"},
    {"Unreal Engine", "/Engine/Public|/Engine/Private|FMaterialPixelParameters", "materials"},
    {"TouchDesigner", "TDOutputSwizzle|sTD2DInputs|uTDOutputInfo|uTD2DInfos|TDDeform",
     "operators, inputs and TD functions"},
    {"Synesthesia", "renderMain|syn_BassLevel|syn_Level|syn_Time|syn_BPM",
     "scene file, audio uniforms and helpers"},
    {"KodeLife", "VertexData&v_texcoord|spectrum&prevFrame|prevPass",
     "project file, which connects passes, textures and audio"},
    {"Shader Editor for Android",
     "pointerCount|startRandom|cameraBack|cameraFront|rotationMatrix&gravity|powerConnected|subsecond",
     "sensors, cameras and further touches"},
    {"Processing",
     "PROCESSING_COLOR_SHADER|PROCESSING_TEXTURE_SHADER|PROCESSING_LIGHT_SHADER|vertTexCoord|texOffset&"
     "vertColor",
     "Java sketch, which sets the uniforms and textures"},
    {"glslViewer", "GLSLVIEWER|u_sceneDepth|u_camera|u_lightMatrix|u_cubeMap", "3D scene, camera and lights"},
    {"VEDA", "PASSINDEX&renderBuffer|vertexCount&vertexId|osc_&backbuffer", "passes, MIDI and OSC"},
    {"vertexshaderart.com", "vertexId&v_color&gl_PointSize", "drawing of points and lines"},
    {"glslify", "#pragma glslify", "require(). Run glslify first, and open its output"},
    {"GL Transitions", "getFromColor|getToColor", "two source images and its progress"},
    {"GameMaker", "gm_BaseTexture|gm_Matrices", "sprites and surfaces"},
    {"LÖVE", "love_ScreenSize|extern&effect|Texel&effect", "shader language"},
    {"PixiJS", "vTextureCoord&uSampler|filterArea|uInputSize", "filter input"},
    {"Flutter", "FlutterFragCoord|flutter/runtime_effect.glsl", "Dart code, which sets the uniforms"},
    {"Skia or Android (SkSL, AGSL)", "half4 main|uniform shader", "shader language"},
    {"Minecraft (OptiFine, Iris)", "frameTimeCounter|colortex0|gbufferModelView|DiffuseSampler",
     "game image and buffers"},
    {"Wallpaper Engine", "g_Texture0&g_Time|texSample2D", "layers and headers"},
    {"MadMapper", "materialColorForPixel|fxColorForPixel", "materials and libraries"},
    {"Hydra", "osc(&.out(|shape(&.out(|noise(&.out(|voronoi(&.out(|src(&.out(|setFunction(&glsl",
     "JavaScript chains"},
    {"compute.toys", "@compute&textureStore&screen",
     "language, WGSL. Convert the code to GLSL with naga or Tint"},
    {"WebGPU", "@fragment|@compute|@vertex|@builtin|vec4<f32>",
     "language, WGSL. Convert the code to GLSL with naga or Tint"},
    {"Metal", "metal_stdlib|using namespace metal|[[stage_in]]|[[ stitchable ]]", "language"},
    {"Direct3D", "float4&SV_Target|float4&SV_TARGET", "pipeline. HLSL is played only inside a Unity shader"},
    {"an OpenGL or Vulkan compute pipeline", "gl_GlobalInvocationID|local_size_x", "images and buffers"},
    {"Shadertoy with several tabs", "Buffer A&iChannel0|Buffer A&iChannel1|BufferA&iChannel0",
     "other tabs. Save them as image.glsl, bufferA.glsl and so on, or put a line such as \"// Buffer A\" "
     "above each",
     false},
});

constexpr OtherHost kVsCodeSettings = {
    "VS Code", "shader-toy.textures|glsl-canvas.textures|glsl-canvas.uniforms",
    "settings, which bind textures in .vscode/settings.json. Use a line such as #iChannel0 \"file://a.png\"",
    false};

/// A sign that ends in a letter must end a word.
bool hasSign(std::string_view text, std::string_view sign) {
  const bool isWord = isWordCharacter(sign.front()) && isWordCharacter(sign.back()) && sign.back() != '_';
  return isWord ? countWord(text, sign) > 0 : text.find(sign) != std::string_view::npos;
}

bool showsSignsOf(const OtherHost& host, std::string_view text) {
  const auto split = [](std::string_view list, char separator) -> std::vector<std::string> {
    return absl::StrSplit(std::string(list), separator);
  };
  return std::ranges::any_of(split(host.signs, '|'), [&](const std::string& alternative) {
    return std::ranges::all_of(split(alternative, '&'),
                               [&](const std::string& sign) { return hasSign(text, sign); });
  });
}

/// Throws ShaderError.
std::set<std::string> unfedNamesOf(const Shader& shader) {
  std::set<std::string> names;
  for (const Pass& pass : shader.passes) {
    for (const DeclaredUniform& uniform : translate(shader, pass).uniforms) {
      if (isUnset(shader, uniform, {})) names.insert(uniform.name);
    }
    const std::string code = withoutComments(textOf(pass.code));
    for (const auto& [name, binding] : shader.uniforms) {
      if (binding.semantic == UniformSemantic::ChannelSampler &&
          pass.channels[binding.channel].kind == ChannelKind::Unbound && countWord(code, name) > 0)
        names.insert(name);
    }
  }
  return names;
}

}  // namespace

const OtherHost* findOtherHost(std::string_view text, const Origin& origin) {
  // The signs are near the top of any real shader, and searching all of a huge one would slow its loading.
  constexpr std::size_t kMaxSearchedBytes = 64 << 10;
  text = text.substr(0, kMaxSearchedBytes);
  const auto* found =
      std::ranges::find_if(kOtherHosts, [&](const OtherHost& host) { return showsSignsOf(host, text); });
  if (found != kOtherHosts.end()) return found;
  const std::filesystem::path settings = origin.folder / ".vscode/settings.json";
  std::error_code ignored;
  const bool hasSettings = !origin.folder.empty() && std::filesystem::is_regular_file(settings, ignored);
  return hasSettings && showsSignsOf(kVsCodeSettings, peekFileEdge(settings, kMaxSearchedBytes))
             ? &kVsCodeSettings
             : nullptr;
}

void nameOtherHost(Shader& shader, const OtherHost& host) {
  if (shader.traits.isCrossCompiled) return;                     // Unity's HLSL has the signs of Direct3D.
  if (!host.explainsErrors && shader.passes.size() > 1) return;  // Its own directives connect it.
  const std::string cause =
      fmt::format("This looks like a shader for {}, and mainimage lacks its {}.", host.name, host.missing);
  try {
    const std::set<std::string> unfed = unfedNamesOf(shader);
    if (unfed.empty()) return;
    shader.notes.push_back(
        {Severity::Warning, "other-host",
         fmt::format("{} Unless an option feeds them, these are 0: {}.", cause, fmt::join(unfed, ", "))});
  } catch (const ShaderError& error) {
    if (!host.explainsErrors) return;
    shader.faults = error.diagnostics();
    shader.faults.push_back({.id = "other-host", .message = cause});
    std::erase_if(shader.notes, [](const Diagnostic& note) { return note.id == "dialect"; });
  }
}

}  // namespace mainimage
