#!/usr/bin/python3
"""Times what sources and media add to a run, in CPU milliseconds: libraries, stand-ins, embedded media and zips."""
import base64
import json
import os
import random
import statistics
import tempfile
import zipfile
from pathlib import Path

from harness.processes import cost_of
from harness.project import argument_parser

STAND_INS = {"RGBA Noise Medium": ("texture", 30), "Blue Noise": ("texture", 14854), "Font 1": ("texture", 49),
             "Abstract 1": ("texture", 8), "Forest Blurred": ("cubemap", 27)}


def milliseconds(command: list[str], runs: int = 5) -> float:
    return 1000 * statistics.median(cost_of(command).cpu_seconds for _ in range(runs))


def shader_with(inputs: list[dict[str, object]]) -> dict[str, object]:
    code = "void mainImage(out vec4 o, vec2 p) { o = vec4(textureSize(iChannel0, 0).x); }"
    return {"ver": "0.1", "renderpass": [{"type": "image", "code": code, "inputs": inputs}]}


def main() -> None:
    program = argument_parser(__doc__).parse_args().program
    plain, preloaded = (milliseconds(["env", f"LD_PRELOAD={library}", program, "--version"], 100)
                        for library in ("", "libcurl.so.4"))
    print(f"a start takes {plain:.1f}, and linking libcurl would add {preloaded - plain:.1f}")

    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CACHE_HOME"] = name
        source = Path(name) / "shader"
        # The stand-ins' warnings would bury the figures.
        render = ["sh", "-c", '"$@" 2>/dev/null', "sh", program, "render", str(source), "--stand-ins",
                  "--size", "16x16", "-o", "-"]
        source.write_text(json.dumps(shader_with([])))
        bare = milliseconds(render)
        print(f"a render without media takes {bare:.0f}")

        for title, (kind, number) in STAND_INS.items():
            source.write_text(json.dumps(shader_with([{"type": kind, "id": number, "channel": 0, "sampler": {}}])))
            print(f"the stand-in for {title} adds {milliseconds(render) - bare:.0f}")
        for megabytes in (1, 10, 100):
            media = {"song.mp3": base64.b64encode(random.Random(1).randbytes(megabytes * 10**6)).decode()}
            source.write_text(json.dumps(shader_with([]) | {"mainimage": {"version": 1, "media": media}}))
            print(f"{megabytes} MB of embedded media add {milliseconds(render, 3) - bare:.0f}")
        with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(5000):
                archive.writestr(f"{number}.json", json.dumps(shader_with([])))
        print(f"a zip of 5000 shaders adds {milliseconds(render) - bare:.0f}")


if __name__ == "__main__":
    main()
