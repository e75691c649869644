#!/usr/bin/python3
"""Ports the corpus and counts the ports that are right. A whole run takes many minutes.

glsl   every shader; compare must say "match", and glslangValidator must take every file
unity  the shaders of one pass; the same comparison, with the ShaderLab file loaded back
webgl  a few shaders of each group, drawn in Chromium and compared with Shadertoy's images
p5     likewise, with p5.js from npm
three  likewise, with three.js from npm

The last three also simulate a drag and some keys. With --inputs they do only that, and need no corpus. With --sources
they take those shaders instead of the corpus, and compare with mainimage's own images.
"""
import argparse
import itertools
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image

from harness.browser import Page, Routes, draw_pages, port_routes
from harness.display import virtual_display
from harness.images import last_frame, share_of_wrong_pixels
from harness.project import ROOT, argument_parser, corpus_rows, read_shader

BROWSER_COUNTS = {"webgl": 36, "p5": 36, "three": 36}
INPUT_PROBE = ROOT / "tests/compat/formats/port/inputs"
INPUT_EVENTS = [[["move", 5, 5]], [["down", 40, 30], ["keydown", 65]], [["move", 60, 50]], [["up", 60, 50], ["keyup", 65]],
        [["move", 10, 20]], [["down", 10, 20], ["up", 10, 20], ["keydown", 65], ["keyup", 65]]]


def run_for_json(options: argparse.Namespace, *arguments: str | Path) -> dict[str, Any]:
    media = [] if options.inputs or options.sources else ["--media", str(options.corpus / "media")]
    run = subprocess.run([options.program, *arguments, "--json", *media], capture_output=True, check=False)
    result: dict[str, Any] = json.loads(run.stdout) if run.stdout else {"verdict": "crashed", "diagnostics": []}
    return result


def port(options: argparse.Namespace, source: Path, folder: Path) -> dict[str, Any]:
    return run_for_json(options, "port", source, "--to", options.target, "-o", folder, "--no-check",
                        *options.channels * (source in options.sources))


def is_single_pass(shader: Path) -> bool:
    return len([tab for tab in read_shader(shader)["renderpass"] if tab["type"] != "common"]) == 1


def check_natively(options: argparse.Namespace, scratch: Path) -> Counter[str]:
    shaders = [file for file in sorted((options.corpus / "json").glob("*.json"))
               if options.target == "glsl" or is_single_pass(file)]

    def verdict_of(shader: Path) -> str:
        result = port(options, shader, scratch / shader.stem)
        began = time.monotonic()
        if result.get("entry"):
            result = run_for_json(options, "compare", shader, result["entry"], "--patience", "0", *shlex.split(options.extra))
        seconds = time.monotonic() - began
        if is_single_pass(shader):
            single_pass_seconds.append(seconds)
        verdict: str = result["verdict"] or "refused"
        if shutil.which("glslangValidator") and any(
                subprocess.run(["glslangValidator", file], stdout=subprocess.DEVNULL, check=False).returncode
                for file in (scratch / shader.stem).glob("*.frag")):
            verdict = "invalid"
        messages = [each["message"] for each in result["diagnostics"] if each["id"] != "stock-media"]
        print(f"{shader.stem}: {verdict} in {seconds:.1f} s: {result.get('causes') or ''} {result.get('summary') or messages[-1:]}\n",
              end="", flush=True)
        return verdict

    single_pass_seconds: list[float] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        tally = Counter(pool.map(verdict_of, shaders[options.first::options.every]))
    if single_pass_seconds:
        print(f"one pass: median {statistics.median(single_pass_seconds):.1f} s, "
              f"{sum(seconds < 3 for seconds in single_pass_seconds)} of {len(single_pass_seconds)} under 3 s")
    if not shutil.which("glslangValidator"):
        print("glslangValidator is not installed, so the files were not validated.")
    return tally


def varied_shaders(corpus: Path, count: int, first: int) -> list[str]:
    """Returns the first shader of each group, then the second of each, and so on."""
    groups: dict[str, list[str]] = {}
    for entry in corpus_rows(corpus):
        if entry["reference"].endswith(".png"):
            groups.setdefault(entry["group"], []).append(entry["id"])
    return [name for row in itertools.zip_longest(*groups.values()) for name in row if name][first:first + count]


def check_in_chromium(options: argparse.Namespace, scratch: Path) -> Counter[str]:
    probe = {"target": options.target, "width": 256, "height": 144, "start": 0, "frames": len(INPUT_EVENTS), "events": INPUT_EVENTS}
    cases: list[tuple[Path, dict[str, object], Image.Image]] = [(INPUT_PROBE, probe, Image.new("RGB", (256, 144), "lime"))]
    if options.sources:
        cases += [(source, {**probe, "events": []}, last_frame(options.program, source, 256, 144, len(INPUT_EVENTS), *options.channels))
                  for source in options.sources]
    elif not options.inputs:
        settings = json.loads((options.corpus / "set.json").read_text())
        job = {**probe, "start": settings["start"], "frames": settings["frames"], "events": []}
        cases += [(options.corpus / f"json/{name}.json", job, Image.open(options.corpus / f"reference/{name}.png"))
                  for name in varied_shaders(options.corpus, options.count or BROWSER_COUNTS[options.target], options.first)]

    routes: Routes = {}
    remote = Path(__file__).with_name("port_remote.js").read_text()
    for index, (source, _, _) in enumerate(cases):
        result = port(options, source, scratch / str(index))
        if not result.get("entry"):
            sys.exit(f"{source.stem} was not ported: {result['diagnostics']}")
        routes |= port_routes(f"/{index}", scratch / str(index), remote, options.version)
    with virtual_display():
        drawings = draw_pages(routes, [Page(f"/{index}/index.html#t={job['start']}", 256, 144, job)
                                       for index, (_, job, _) in enumerate(cases)])

    tally: Counter[str] = Counter()
    for (source, _, wanted), drawing in zip(cases, drawings):
        off = share_of_wrong_pixels(drawing.png, wanted) if drawing.png else 1
        print(f"{source.stem}: {drawing.error or f'{off:.2%} off'}")
        tally["match" if off <= 0.01 else "differs"] += 1
    return tally


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("target", choices=["glsl", "unity", *BROWSER_COUNTS])
    parser.add_argument("--first", type=int, default=0, help="skip this many shaders")
    parser.add_argument("--every", type=int, default=1, help="for glsl and unity: take only every Nth")
    parser.add_argument("--jobs", type=int, default=1, help="for glsl and unity: how many shaders at once")
    parser.add_argument("--extra", default="", help="more options for compare, as in --extra='--size 64x40'")
    parser.add_argument("--count", type=int, help="in a browser: how many shaders")
    parser.add_argument("--inputs", action="store_true", help="in a browser: only simulate the drag and the keys")
    parser.add_argument("--version", default="", help="of p5.js or three.js, if not the one that the page names")
    parser.add_argument("--sources", nargs="+", type=Path, default=[], help="in a browser: shaders of any dialect")
    parser.add_argument("--channels", type=shlex.split, default=[], help="for the sources, as in --channels='--channel0 a.png'")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tally = (check_in_chromium if options.target in BROWSER_COUNTS else check_natively)(options, Path(scratch))
    share = tally["match"] / tally.total()
    print(f"{options.target}: {tally['match']} of {tally.total()} match ({share:.1%}); {dict(tally)}")
    return int(share < {"glsl": 0.98, "unity": 0.9}.get(options.target, 1))


if __name__ == "__main__":
    sys.exit(main())
