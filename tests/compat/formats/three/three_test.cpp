// tools/verify/match_three.py compares many more pages with three.js itself.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/open_source.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kStage = R"(import * as THREE from "three";
const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
const [scene, camera] = [new THREE.Scene(), new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1)];
const add = (values) => scene.add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.ShaderMaterial(values)));
renderer.setAnimationLoop(() => { globalThis.update?.(); renderer.render(scene, camera); });
)";

std::string greenWhere(const std::string& condition, const std::string& declarations = "") {
  return fmt::format("{}\nvoid main() {{ gl_FragColor = {} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}",
                     declarations, condition);
}

class Three : public testing::Test {
 protected:
  /// Returns the top left pixel of the third frame.
  Rgba colorOf(const std::string& source, Words more = {}) {
    more.insert(more.begin(), {"render", source, "--size", "16x8", "--frames", "3", "-o", "-"});
    const ProcessResult run = runMainimage(more);
    messages = run.err;
    if (run.status != 0) return {};
    const auto at = [&](std::size_t part) -> int {
      return static_cast<unsigned char>(run.out.at(2 * 16 * 8 * 4 + part));
    };
    return {at(0), at(1), at(2), at(3)};
  }

  Rgba colorOfScene(const std::string& script) { return colorOf(folder.write("scene.js", kStage + script)); }

  TempFolder folder;
  std::string messages;
};

TEST_F(Three, TheLoopSetsUniformsOfEveryKind) {
  EXPECT_EQ(
      colorOfScene(fmt::format(
          R"(const uniforms = {{ count: {{ value: 0 }}, lights: {{ value: [{{ at: new THREE.Vector2(1, 2) }}] }},
                     turn: {{ value: new THREE.Matrix4().makeTranslation(3, 0, 0) }} }};
                   globalThis.update = () => uniforms.count.value++;
                   add({{ uniforms, defines: {{ TWO: "2." }}, fragmentShader: `{}` }});)",
          greenWhere(
              "count == 3 && lights[0].at.y == TWO && turn[3].x == 3.",
              "struct Light { vec2 at; }; uniform Light lights[1]; uniform int count; uniform mat4 turn;"))),
      kGreen)
      << messages;
  EXPECT_THAT(messages, Not(HasSubstr("warning")));
}

TEST_F(Three, AGeometryThatStaysIsToldFromOneThatChanges) {
  // The meshes change their order in each frame. In the last, the green one grows to cover the image.
  const std::string script = fmt::format(R"(add({{ fragmentShader: `{}` }}); add({{ fragmentShader: `{}` }});
      const [red, green] = scene.children, corners = green.geometry.attributes.position;
      green.position.z = .5;
      corners.array.forEach((value, i) => (corners.array[i] = value / 8));
      let frame = 0;
      globalThis.update = () => {{
        red.renderOrder = ++frame % 2 - .5;
        if (frame !== growsAt) return;
        corners.array.forEach((value, i) => (corners.array[i] = value * 8));
        corners.needsUpdate = true;
      }};)",
                                         greenWhere("false"), greenWhere("true"));
  EXPECT_EQ(colorOfScene("const growsAt = 3;" + script), kGreen) << messages;
  EXPECT_EQ(colorOfScene("const growsAt = 9;" + script), (Rgba{255, 0, 0, 255})) << messages;
}

TEST_F(Three, ColorsFollowTheRevision) {
  const auto pageOf = [&](const char* version) {
    return folder.write("index.html",
                        fmt::format(R"(<script src="https://example.com/three@{}/three.js"></script><script>
      const material = new THREE.ShaderMaterial({{ uniforms: {{ tint: {{ value: new THREE.Color(0x808080) }} }},
        fragmentShader: "uniform vec3 tint; void main() {{ gl_FragColor = vec4(tint, 1); }}" }});</script>)",
                                    version));
  };
  EXPECT_EQ(colorOf(pageOf("0.128.0"))[0], 128) << messages;
  EXPECT_EQ(colorOf(pageOf("0.160.0"))[0], 55) << messages;
}

TEST_F(Three, AProjectOpensFromItsFolderOrItsScript) {
  folder.write("index.html", R"(<script type="module" src="/main.js"></script>)");
  folder.write("public/a.png", pngOf({1, 2}, {{0, 255, 0, 0}, kRed}));
  folder.write("glsl/top.glsl", "vec3 top(sampler2D map) { return texture2D(map, vec2(.5, .75)).rgb; }\n");
  folder.write(
      "glsl/show.glsl",
      "#include ./top.glsl;\nuniform sampler2D map;\nvoid main() { gl_FragColor = vec4(top(map), 1); }\n");
  folder.write(
      "main.js",
      std::string("import fragmentShader from './glsl/show.glsl?raw';\nimport './style.css';\n") + kStage +
          "add({ fragmentShader, uniforms: { map: { value: new THREE.TextureLoader().load('/a.png') } } });");
  for (const std::string& source : {folder / "", folder / "main.js"})
    EXPECT_EQ(colorOf(source), kGreen) << messages;
}

TEST_F(Three, ManyPackagesWithManyNamesNeedLittleMemory) {
  std::string imports;
  for (int i = 0; i < 1000; ++i)
    imports += fmt::format("import {{ a{0}, b{0}, c{0}, d{0}, e{0} }} from 'three/addons/{0}.js';\n", i);
  EXPECT_EQ(colorOfScene(imports + fmt::format("add({{ fragmentShader: `{}` }});", greenWhere("true"))),
            kGreen)
      << messages;
}

TEST_F(Three, FilesWithPragmaOnceCanBeJoined) {
  for (const char* name : {"a", "b"}) {
    folder.write(fmt::format("{}.glsl", name), fmt::format("#include \"{}_once.glsl\"\n", name));
    folder.write(fmt::format("{}_once.glsl", name),
                 fmt::format("#pragma once\nconst float {} = 1.;\n", name));
  }
  EXPECT_EQ(colorOfScene(fmt::format("import a from './a.glsl'; import b from './b.glsl';\n"
                                     "add({{ fragmentShader: a + b + a + `{}` }});",
                                     greenWhere("a == b"))),
            kGreen)
      << messages;
}

TEST_F(Three, ASnippetGetsTheUsualUniforms) {
  const std::string code = greenWhere("uResolution.x == 16. && uTime > 0. && gain == 4. && aspect == 2.",
                                      "uniform vec2 uResolution; uniform float uTime, gain, aspect;");
  const std::string object = fmt::format(
      "{{ uniforms: {{ uTime: {{ value: 0 }}, uResolution: {{ value: null }}, gain: {{ value: 4 }},\n"
      "aspect: {{ value: innerWidth / innerHeight }} }}, fragmentShader: `{}` }}",
      code);
  for (const char* form : {"export const Glow = {};", "export default {};", "THREE.Glow = {};",
                           "export function glow() {{ return new THREE.ShaderMaterial({}); }}",
                           "scene.add(new THREE.Mesh(geometry, new THREE.ShaderMaterial({})));"})
    EXPECT_EQ(colorOf(folder.write("snippet.js", fmt::format(fmt::runtime(form), object))), kGreen)
        << form << messages;
}

TEST_F(Three, ShadersWithoutAScriptGetItsDeclarations) {
  folder.write("a.vert",
               "varying vec2 vUv;\nvoid main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix "
               "* vec4(position, 1.); }");
  EXPECT_EQ(colorOf(folder.write(
                "a.frag", greenWhere("vUv.y > .9 && PI > 3.", "#include <common>\nvarying vec2 vUv;"))),
            kGreen)
      << messages;
}

TEST_F(Three, MeshesAreCulledSortedAndBlended) {
  const auto layer = [](const char* color, double z, const char* settings) {
    return fmt::format(
        "add({{ fragmentShader: 'void main() {{ gl_FragColor = vec4({}); }}', {} "
        "}}).children.at(-1).position.z = {};\n",
        color, settings, z);
  };
  EXPECT_EQ(
      colorOfScene(layer("0, 0, 1, .2", .5, "transparent: true") + layer("1", .8, "side: THREE.BackSide") +
                   layer("0, 1, 0, 1", 0, "") + layer("1, 0, 0, 1", -.5, "")),
      (Rgba{0, 204, 51, 255}))
      << messages;
}

TEST_F(Three, NamesWhatItDoesNotDrawAtItsLine) {
  const std::string green = fmt::format("add({{ fragmentShader: `{}` }});", greenWhere("true"));
  EXPECT_EQ(colorOfScene("scene.add(new THREE.PointLight());\n" + green), kGreen);
  EXPECT_THAT(messages, AllOf(HasSubstr("scene.js line 7"), HasSubstr("warning"), HasSubstr("PointLight")));
  EXPECT_EQ(colorOfScene("scene.add(new THREE.Mesh(new THREE.TorusGeometry(), new THREE.ShaderMaterial()));"),
            Rgba());
  EXPECT_THAT(messages, AllOf(HasSubstr("error"), HasSubstr("TorusGeometry")));
  EXPECT_EQ(colorOfScene("add({ fragmentShader: `\n#include <lights_pars_begin>\nvoid main() {}` });"),
            Rgba());
  EXPECT_THAT(messages,
              AllOf(HasSubstr("scene.js line 8"), HasSubstr("<lights_pars_begin> is not supported")));
}

TEST_F(Three, ErrorsInGlslAreAtTheScriptsLine) {
  EXPECT_EQ(colorOfScene("add({ defines: { A: 1 }, fragmentShader: `\n#include <common>\nvoid main() { "
                         "gl_FragColor = typo; }` });"),
            Rgba());
  EXPECT_THAT(messages, HasSubstr("scene.js line 9"));
}

TEST_F(Three, ReadsNothingButShaderCodeInItsFolder) {
  folder.write("outside.glsl", greenWhere("true"));
  folder.write("site/notes.txt", "secret");
  for (const char* name : {"../outside.glsl", "./notes.txt"}) {
    const std::string script =
        fmt::format("import text from '{}';\n{}add({{ fragmentShader: text }});", name, kStage);
    EXPECT_EQ(colorOf(folder.write("site/main.js", script)), Rgba()) << name;
    EXPECT_THAT(messages, Not(HasSubstr("secret")));
  }
}

TEST_F(Three, APortIsReadBackWithItsEdits) {
  const std::string source =
      folder.write("own.glsl", "#iUniform float gain = 1.0\n#define NUM_POINT_LIGHTS 2 // `${a}` \\ b\n" +
                                   greenIf("gain == 1. && NUM_POINT_LIGHTS == 2"));
  ASSERT_EQ(runMainimage({"port", source, "--to", "three", "-o", folder / "out", "--no-check"}).status, 0);
  std::string module = readFile(folder / "out/shader.js");
  EXPECT_THAT(module, Not(HasSubstr("NUM_POINT_LIGHTS"))) << "three.js would replace it by a number";
  EXPECT_EQ(colorOf(folder / "out"), kGreen) << messages;
  module.replace(module.find("gain: { value: 1 }"), 18, "gain: { value: 2 }");
  EXPECT_EQ(colorOf(folder.write("out/shader.js", module)), kRed) << messages;
}

TEST_F(Three, ADamagedPageGivesAShaderOrAnError) {
  const std::string page = readFile(projectFile("samples/dialects/drops.three.html"));
  std::mt19937 random(17);
  for (int round = 0; round < 20; ++round) {
    const std::string damaged = std::string(page).erase(random() % page.size(), 1 + random() % 40);
    try {
      EXPECT_FALSE(importBytes(damaged, {"page.html"}).pick().passes.empty());
    } catch (const Error& error) {
      EXPECT_FALSE(error.diagnostics().empty());
    }
  }
}

}  // namespace
}  // namespace mainimage::test
