#!/usr/bin/python3
"""Plants mistakes in the text of corpus shaders, and counts those that `compare` catches and names.

Whether a mistake is visible is decided without `compare`: by rendering the shader with and without it.
"""
import copy
import json
import random
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harness.comparing import Program, Shader, passes
from harness.project import argument_parser, corpus_files, read_shader

Plant = Callable[[Shader, random.Random], None]

FLOATS = ("float", "vec2", "vec3", "vec4")
FMOD = "".join(f"{t} plantedMod({t} a, {u} b) {{ return a - b * trunc(a / b); }} "
               for t in FLOATS for u in sorted({t, "float"}))
ATAN = "".join(f"{t} plantedAtan({t} a, {t} b) {{ return atan(b, a); }} {t} plantedAtan({t} a) {{ return atan(a); }} "
               for t in FLOATS)
NATIVE_HEAD = """#version 300 es
precision highp float;
uniform vec3 iResolution; uniform vec4 iMouse, iDate; uniform float iTime, iTimeDelta, clock; uniform int iFrame;
out vec4 plantedColor;
"""
NATIVE_MAIN = "\nvoid main() {{ vec4 plantedRgba; mainImage(plantedRgba, gl_FragCoord.xy); plantedColor = {}; }}\n"
ZEROED = re.compile(r"^([ \t]+(?:float|vec[234]) \w+) *= *(?:0\.0?|vec[234]\( *0\.?0? *\)) *;", re.MULTILINE)


def replacing(pattern: str, text: Callable[[random.Random], str], head: str = "") -> Plant:
    def plant(shader: Shader, rng: random.Random) -> None:
        replacement = text(rng)
        code = passes(shader, "common", "buffer", "image")
        if not any(re.search(pattern, each["code"]) for each in code):
            return
        for each in code:
            each["code"] = re.sub(pattern, replacement, each["code"])
        for each in passes(shader, "common") or code:
            each["code"] = head + each["code"]
    return plant


def wrapping(*forms: tuple[str, str]) -> Plant:
    """Wraps mainImage. A form is the coordinate to pass in and the colour to return, in terms of P, C and R."""
    def plant(shader: Shader, rng: random.Random) -> None:
        place, color = (part.replace("P", "plantedAt").replace("C", "plantedOut").replace("R", "iResolution.xy")
                        for part in rng.choice(forms))
        image = passes(shader, "image")[0]
        inner = f"planted{len(image['code'])}"
        image["code"] = re.sub(r"\bmainImage\b", inner, image["code"]) + (
            f"\nvoid mainImage(out vec4 plantedOut, vec2 plantedAt) {{ plantedOut = vec4(0);"
            f" {inner}(plantedOut, {place}); plantedOut = {color}; }}\n")
    return plant


def sampling(key: str, choices: dict[str, str]) -> Plant:
    def plant(shader: Shader, rng: random.Random) -> None:
        samplers = [channel["sampler"] for each in passes(shader, "buffer", "image") for channel in each["inputs"]
                    if channel.get("type", channel.get("ctype")) == "texture"]
        if samplers:
            sampler = rng.choice(samplers)
            sampler[key] = choices[sampler[key]]
    return plant


def transposing(shader: Shader, _: random.Random) -> None:
    """Transposes matrix constructors, as copying their arguments to HLSL does."""
    for each in passes(shader, "common", "buffer", "image"):
        each["code"] = re.sub(r"\bmat[234]\s*(\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\))",
                              r"transpose(\g<0>)", each["code"])


def native(edit: Callable[[str, random.Random], tuple[str, str]], color: str = "vec4(plantedRgba.rgb, 1)") -> Plant:
    """Makes plain GLSL. `edit` returns the port's code, and code that shows how a native host might draw it."""
    def plant(shader: Shader, rng: random.Random) -> None:
        code = shader["renderpass"][0]["code"]
        if len(shader["renderpass"]) == 1 and "iChannel" not in code:
            shader["port"], shader["as_drawn"] = (NATIVE_HEAD + each + NATIVE_MAIN.format(color)
                                                  for each in edit(code, rng))
    return plant


def unzeroed(code: str, rng: random.Random) -> tuple[str, str]:
    matches = list(ZEROED.finditer(code))
    if not matches:
        return code, code
    match = rng.choice(matches)
    before, after = code[:match.start()] + match[1], ";" + code[match.end():]
    return before + after, f"{before} = {match[1].split()[0]}(3.3){after}"


PLANTS: dict[str, Plant] = {
    "y-flip": wrapping(("vec2(P.x, R.y - P.y)", "C")),
    "pixel-centre": wrapping(("floor(P)", "C"), ("P + .5", "C")),
    "pixel-density": wrapping(("P * 2.", "C"), ("P / 2.", "C")),
    "aspect": wrapping(("vec2((P.x - .5 * R.x) * R.y / R.x + .5 * R.x, P.y)", "C"), ("vec2(P.x * R.x / R.y, P.y)", "C")),
    "gamma": wrapping(("P", "pow(C, vec4(.4545))"), ("P", "pow(C, vec4(2.2))")),
    "alpha": native(lambda code, _: (code, code), "vec4(plantedRgba.rgb, .5)"),
    "mouse-y": replacing(r"\biMouse\b", lambda _: "vec4(iMouse.x, iResolution.y - iMouse.y, iMouse.zw)"),
    "time-scale": replacing(r"\biTime\b", lambda rng: f"(iTime * {rng.choice((.05, .25, .7, 1.5, 4.))})"),
    "time-offset": replacing(r"\biTime\b", lambda rng: f"(iTime + {rng.choice((.5, 2.5, 7., 10.))})"),
    "fmod": replacing(r"\bmod\s*\(", lambda _: "plantedMod(", FMOD),
    "matrix-order": transposing,
    "atan-swapped": replacing(r"\batan\s*\(", lambda _: "plantedAtan(", ATAN),
    "uniform-unset": native(lambda code, _: (re.sub(r"\biTime\b", "clock", code),) * 2),
    "uninitialised-variable": native(unzeroed),
    "texture-flip": sampling("vflip", {"true": "false", "false": "true"}),
    "texture-wrap": sampling("wrap", {"repeat": "clamp", "clamp": "repeat"}),
    "texture-filter": sampling("filter", {"mipmap": "nearest", "linear": "nearest", "nearest": "linear"}),
}
PAIRED = ("y-flip", "gamma", "pixel-density", "aspect", "mouse-y", "time-scale", "fmod", "atan-swapped", "matrix-order")


@dataclass
class Result:
    planted: list[str]
    verdict: str
    causes: list[str]
    seconds: float

    def is_named(self) -> bool:
        return sorted(self.causes[:len(self.planted)]) == sorted(self.planted)


class Bench:
    def __init__(self, program: Program, folder: Path, is_cold: bool) -> None:
        self.program, self.folder, self.is_cold = program, folder, is_cold

    def save(self, shader: Shader, name: str, key: str = "port") -> Path:
        path = self.folder / (name + (".frag" if key in shader else ".json"))
        path.write_text(shader.get(key) or json.dumps(shader), encoding="utf-8")
        return path

    def last_frame(self, shader: Shader) -> Any:
        """Renders at a time, a size and a mouse that `compare` does not use. Returns None if that fails."""
        path = self.save(shader, "seen", "as_drawn")
        frames = self.program.render(path, ["--size=160x90", "--start=4.2", "--preroll=0", "--frames=3", "--mouse=50,70,50,70",
                                            "--date=2020-01-01T12:00:00", *["--alpha"] * (path.suffix == ".frag")])
        return None if frames is None else np.frombuffer(frames, np.uint8).reshape(3, -1, 4)[-1].astype(int)

    def planted(self, shader: Shader, names: list[str], rng: random.Random) -> Shader | None:
        """Returns the shader with those mistakes, if each changes over 0.1% of the pixels by over 8 levels."""
        stages = [shader]
        for name in names:
            stages.append(copy.deepcopy(stages[-1]))
            PLANTS[name](stages[-1], rng)
            if stages[-1] == stages[-2]:
                return None
        images = [self.last_frame(stage) for stage in stages]
        is_visible = all(a is not None and b is not None and (abs(a - b).max(axis=1) > 8).mean() > 0.001
                         for a, b in zip(images, images[1:]))
        return stages[-1] if is_visible else None

    def compare(self, original: Path, port: Shader, names: list[str]) -> Result:
        path = self.save(port, f"{original.stem}-{'+'.join(names)}")
        with tempfile.TemporaryDirectory() as empty_cache:
            compared = self.program.compare(original, path, {"XDG_CACHE_HOME": empty_cache} if self.is_cold else {})
        return Result(names, compared.answer["verdict"], compared.answer["causes"], compared.seconds)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=100, help="shaders with one mistake")
    parser.add_argument("--pairs", type=int, default=20, help="shaders with two")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder to leave the ports in")
    parser.add_argument("--time", action="store_true", help="only single-pass shaders, each with empty caches")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    files = corpus_files(arguments.corpus)
    rng.shuffle(files)
    wanted = [[list(PLANTS)[i % len(PLANTS)]] for i in range(arguments.count)]
    wanted += [rng.sample(PAIRED, 2) for _ in range(arguments.pairs)]
    shaders = {file: read_shader(file) for file in files}
    # Cube A takes minutes a frame for some of them.
    shaders = {file: shader for file, shader in shaders.items()
               if not passes(shader, "cubemap", *["buffer"] * arguments.time)}

    results = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Program(arguments.program, arguments.corpus / "media"), arguments.keep or Path(scratch), arguments.time)
        for names in wanted:
            for file, shader in list(shaders.items()):
                if port := bench.planted(shader, names, rng):
                    del shaders[file]
                    results.append(result := bench.compare(file, port, names))
                    print(f"{'ok  ' if result.is_named() else 'MISS'} {file.stem} {'+'.join(names)}: {result.verdict} "
                          f"{result.causes} {result.seconds:.1f} s", flush=True)
                    break
                shaders[file] = shaders.pop(file)  # An unsuitable shader moves to the back of the queue.

    for label, size in (("one mistake", 1), ("two mistakes", 2)):
        group = [result for result in results if len(result.planted) == size]
        print(f"{label}: {len(group)} shaders, {sum(result.verdict == 'differs' for result in group)} caught, "
              f"{sum(result.is_named() for result in group)} named first")
    seconds = [result.seconds for result in results if len(result.planted) == 1]
    if arguments.time:
        print(f"median {statistics.median(seconds):.2f} s, {sum(s < 3 for s in seconds)} of {len(seconds)} under 3 s")
    return int(any(result.verdict == "match" for result in results))


if __name__ == "__main__":
    sys.exit(main())
