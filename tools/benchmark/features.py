#!/usr/bin/python3
"""Times each kind of input and output on a small and a large case that it generates, in CPU seconds.

An input is rendered for one frame and for sixty, played until its first frame shows, and loaded and drawn by the
library, if that is built beside the program. Every run is the second with its arguments, so the caches are warm.
"""
import base64
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness.display import Screen, virtual_display
from harness.processes import cost_of, cpu_seconds, running
from harness.project import ROOT, argument_parser
from library import build_host

SIZE = "320x180"
WAVES = "void mainImage(out vec4 o, vec2 p) { o = .6 + .4 * sin(iTime * 6.2831853 + p.xyxy / 20.); }\n"
FRAGMENT = "precision highp float; uniform float k; void main() { gl_FragColor = vec4(k, .5, .8, 1); }"
Files = dict[str, str]


def shader_json(title: str, **more: object) -> dict[str, object]:
    return {"info": {"name": title}, "renderpass": [{"type": "image", "code": WAVES}], **more}


def sketch(shapes: int) -> Files:
    return {"sketch.js": f"""let s;
function setup() {{ createCanvas(windowWidth, windowHeight, WEBGL); noStroke(); s = baseShader(); }}
function baseShader() {{ return createShader(`attribute vec3 aPosition; uniform mat4 uModelViewMatrix, uProjectionMatrix;
  void main() {{ gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1); }}`, `{FRAGMENT}`); }}
function draw() {{
  background(90); shader(s);
  for (let i = 0; i < {shapes}; i++) {{
    s.setUniform('k', noise(i, frameCount / 50)); push(); rotateZ(i + frameCount / 60); rect(i % 90, 0, 20, 20); pop();
  }}
}}"""}


def three_scene(meshes: int) -> Files:
    return {"scene.js": f"""import * as THREE from 'three';
const renderer = new THREE.WebGLRenderer(), scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(60, innerWidth / innerHeight, .1, 100), k = {{value: 0}};
renderer.setSize(innerWidth, innerHeight); document.body.appendChild(renderer.domElement); camera.position.z = 1.5;
const material = new THREE.ShaderMaterial({{uniforms: {{k}}, fragmentShader: `{FRAGMENT}`, vertexShader:
  'void main() {{ gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }}'}});
const sphere = new THREE.SphereGeometry(1, 32, 16);
for (let i = 0; i < {meshes}; i++) scene.add(new THREE.Mesh(sphere, material)).children[i].position.z = -i;
renderer.setAnimationLoop(time => {{ k.value = time / 1000; scene.rotation.z = k.value; renderer.render(scene, camera); }});"""}


def isf(count: int) -> Files:
    header = {"INPUTS": [{"NAME": f"u{i}", "TYPE": "float", "DEFAULT": .5} for i in range(4 * count)],
              "PASSES": [{"TARGET": f"t{i}", "WIDTH": "$WIDTH / 2", "HEIGHT": "$HEIGHT / 2"} for i in range(count)] + [{}]}
    total = " + ".join(f"u{i}" for i in range(4 * count))
    reads = "".join(f"if (PASSINDEX == {i + 1}) gl_FragColor += IMG_THIS_NORM_PIXEL(t{i});\n" for i in range(count))
    return {"passes.fs": f"/*{json.dumps(header)}*/\nvoid main() {{ gl_FragColor = vec4(({total}) / 9. + TIME);\n{reads}}}"}


def bonzomatic(functions: int) -> Files:
    helpers = "".join(f"float f{i}(float x) {{ return texture(texFFTSmoothed, x / {i + 1}.).r; }}\n" for i in range(functions))
    return {"live.glsl": "#version 410 core\nuniform float fGlobalTime; uniform vec2 v2Resolution;\n"
                         f"uniform sampler1D texFFTSmoothed; layout(location = 0) out vec4 out_color;\n{helpers}"
                         "void main() { out_color = vec4(.5 + f0(gl_FragCoord.x / v2Resolution.x) + fGlobalTime); }"}


def includes(count: int) -> Files:
    files = {f"lib/{i}.glsl": "#pragma once\n" + "".join(f'#include "{j}.glsl"\n' for j in range(max(i - 5, 0), i))
                              + f"float f{i}(float x) {{ return x + {i}.; }}\n" for i in range(count)}
    return {"image.glsl": "".join(f'#include "{name}"\n' for name in files) + WAVES, **files}


def manifest(formulas: int) -> Files:
    uniforms = {f"u{i}": f"mouseX / width + {i + 1} + millis() / 1000" for i in range(formulas)}
    return {"manifest.json": json.dumps({"format": "mainimage-passes", "version": 1, "uniforms": uniforms,
                                         "passes": [{"file": "show.frag"}]}),
            "show.frag": f"precision highp float; uniform float {', '.join(uniforms)};\n"
                         f"void main() {{ gl_FragColor = vec4({' + '.join(uniforms)}); }}"}


def embedded_media(megabytes: int) -> Files:
    media = {"/media/a/unused.png": base64.b64encode(random.Random(1).randbytes(megabytes << 20)).decode()}
    return {"embedded.json": json.dumps(shader_json("Embedded", mainimage={"version": 1, "media": media}))}


def folder(shaders: int) -> Files:
    return {f"{i}.json": json.dumps(shader_json(f"Shader {i}")) for i in range(shaders)}


# Each has a generator, whose first file is the source, and its argument for the small and the large case.
INPUTS: dict[str, tuple[Callable[[int], Files], int, int]] = {
    "sketch": (sketch, 1, 500), "three": (three_scene, 1, 100), "isf": (isf, 1, 15), "bonzomatic": (bonzomatic, 1, 2000),
    "includes": (includes, 2, 500), "manifest": (manifest, 1, 30), "embedded": (embedded_media, 1, 100),
}
# Each has the arguments, and what replaces {} in the small and the large case.
COMMANDS = {
    "loop": ("render waves.glsl -o x.mp4 --loop --size {}", "64x36", "640x360"),
    "mp4": ("render waves.glsl -o x.mp4 --frames 5 --size {}", "64x36", "1920x1080"),
    "prores": ("render waves.glsl -o x.mov --frames 5 --size {}", "64x36", "1920x1080"),
    "gif": ("render waves.glsl -o x.gif --frames 5 --size {}", "64x36", "1920x1080"),
    "exr": ("render waves.glsl -o x.exr --size {}", "64x36", "3840x2160"),
    "tiles": ("render waves.glsl -o x.png --size {}", "17000x16", "17000x2000"),
    "360": (f"render {ROOT}/samples/marbles -o x.jpg --projection equirect --size {{}}", "128x64", "4096x2048"),
    "all": ("render folder{0} --all -o all{0}/{{title}}.png --size 16x9", "3", "600"),
    "port-all": ("port folder{0} --all --to glsl -o ports{0} --force --no-check", "3", "600"),
    "port": ("port {} --to webgl -o port --force", "waves.glsl", f"{ROOT}/samples/ink"),
    "port-sketch": ("port {} --to glsl -o port --force --no-check", f"{ROOT}/samples/dialects/lantern.p5.js",
                    f"{ROOT}/samples/dialects/drops.three.html"),
    "compare": ("compare waves.glsl {}", "same.glsl", "wrong.glsl"),
}


def write_files(files: Files, name: str) -> str:
    for file, text in files.items():
        Path(name, file).parent.mkdir(parents=True, exist_ok=True)
        Path(name, file).write_text(text)
    return f"{name}/{next(iter(files))}"


def warm_cost(command: list[str]) -> str:
    quiet = ["sh", "-c", '"$@" 2>errors || [ $? = 1 ]', "-", *command]  # A comparison may find a difference.
    try:
        return f"{[cost_of(quiet) for _ in range(2)][1].cpu_seconds:.2f}"
    except subprocess.CalledProcessError:
        return Path("errors").read_text()


def cost_of_first_frame(program: str, source: str, screen: Screen) -> str:
    def wait_until_lit(is_lit: bool) -> None:
        deadline = time.monotonic() + 120
        while any(screen.pixel(160, 90)) != is_lit and time.monotonic() < deadline:
            time.sleep(0.005)

    wait_until_lit(False)
    with running([program, "play", source, "--size", SIZE, "--no-controls", "--paused"], quiet=True) as player:
        wait_until_lit(True)
        return f"{cpu_seconds(player.pid):.2f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=[*INPUTS, *COMMANDS], default=[*INPUTS, *COMMANDS])
    args = parser.parse_args()
    program = Path(args.program).resolve()
    with tempfile.TemporaryDirectory() as scratch, virtual_display(320, 180) as screen:
        os.chdir(scratch)
        os.environ.update(XDG_DATA_HOME=scratch, XDG_STATE_HOME=scratch, SDL_AUDIODRIVER="dummy")
        host = build_host(program, Path(scratch)) if (program.parent / "runtime/api/libmainimage.so").exists() else None
        for name, (generate, *sizes) in INPUTS.items():
            for size in sizes if name in args.only else []:
                source = write_files(generate(size), f"{name}{size}")
                render = [str(program), "render", source, "-o", "-", "--size", SIZE, "--frames"]
                costs = {"1 frame": warm_cost([*render, "1"]), "60 frames": warm_cost([*render, "60"]),
                         "window": cost_of_first_frame(str(program), source, screen),
                         "library": warm_cost([str(host), source, "320", "180", "1", scratch]) if host else "not built"}
                print(f"{name} {size}: " + ", ".join(f"{way} {cost}" for way, cost in costs.items()), flush=True)

        write_files({"waves.glsl": WAVES, "same.glsl": WAVES.replace(".6 + .4 *", "3. / 5. + .4 *"),
                     "wrong.glsl": WAVES.replace("20.", "21.")}, ".")
        for count in (3, 600):
            write_files(folder(count), f"folder{count}")
        for name, (line, *cases) in COMMANDS.items():
            for case in cases if name in args.only else []:
                print(f"{name} {Path(case).name}: {warm_cost([str(program), *line.format(case).split()])}", flush=True)


if __name__ == "__main__":
    main()
