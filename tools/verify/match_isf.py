#!/usr/bin/python3
"""Compares mainimage with ISF's web library, interactive-shader-format from npm, in Chromium.

read   draws ISF files with both. By default these are the test shaders, and the library's own examples
write  ports shaders to ISF, and draws each port with the library. By default these are some of each group of the corpus

A port with a warning that ISF or the library lacks something is counted apart. isf_page.html says how the library's
late passes are dealt with.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from harness.browser import Page, Routes, draw_pages, folder_routes, npm_package
from harness.display import virtual_display
from harness.images import share_of_wrong_pixels
from harness.project import ROOT, argument_parser
from match_ports import varied_shaders

LIBRARY = "interactive-shader-format@2.9.0"
WIDTH, HEIGHT, FRAMES, FPS = 128, 72, 5, 10
DATE = "2024-03-05T10:20:00"
# The other two differ. One hashes the last bits of a varying, and one relies on targets that are not PERSISTENT to persist.
EXAMPLES = ("edges", "feedback", "rgbglitchmod", "tapestryfract")
LAYER_IMAGES = ("inputImage", "startImage", "endImage")


@dataclass
class Case:
    name: str
    isf: Path
    inputs: dict[str, Path]
    wanted: Image.Image


def header_of(isf: Path) -> dict[str, object]:
    text = isf.read_text(errors="replace")
    header: dict[str, object] = json.loads(text[text.index("/*") + 2:text.index("*/")], strict=False)
    return header


def image_inputs(isf: Path, scratch: Path) -> dict[str, Path]:
    """Makes an image for each input, in the order of their channels. Its size is not the window's."""
    inputs = header_of(isf).get("INPUTS")
    names = [each["NAME"] for each in inputs if each["TYPE"] == "image"] if isinstance(inputs, list) else []
    files = {name: scratch / f"input{index}.png" for index, name in enumerate(sorted(names, key=lambda name: name not in LAYER_IMAGES))}
    for index, file in enumerate(files.values()):
        image = Image.new("RGB", (96, 64))
        image.putdata([(2 * x + 50 * index, 4 * y, 200 * ((x // 12 + y // 8 + index) % 2)) for y in range(64) for x in range(96)])
        image.save(file)
    return files


def render(options: argparse.Namespace, source: Path, *arguments: str | Path) -> Image.Image | str:
    """Returns the last frame, or the error."""
    run = subprocess.run([options.program, "render", source, "--size", f"{WIDTH}x{HEIGHT}", "--frames", str(FRAMES),
                          "--fps", str(FPS), "--date", DATE, "-o", "-", *arguments], capture_output=True, check=False)
    if run.returncode:
        return run.stderr.decode(errors="replace").strip()
    return Image.frombytes("RGBA", (WIDTH, HEIGHT), run.stdout[-4 * WIDTH * HEIGHT:])


def case_to_read(options: argparse.Namespace, source: Path, scratch: Path) -> Case | str:
    inputs = image_inputs(source, scratch)
    wanted = render(options, source, *[f"--channel{index}={file}" for index, file in enumerate(inputs.values())])
    return f"failed: {wanted}" if isinstance(wanted, str) else Case(source.stem, source, inputs, wanted)


def case_to_write(options: argparse.Namespace, source: Path, scratch: Path) -> Case | str:
    media = ["--media", options.corpus / "media"] if options.corpus.exists() else []
    run = subprocess.run([options.program, "port", source, "--to", "isf", "-o", scratch / source.stem, "--no-check", "--json", *media],
                         capture_output=True, check=False)
    result = json.loads(run.stdout)
    for diagnostic in result["diagnostics"]:
        if diagnostic["id"] in ("cannot-port", "needs-glsl-3", "not-in-isf"):
            return f"named: {diagnostic['message']}"
    if not result.get("entry"):
        return f"failed: {result['diagnostics']}"
    wanted = render(options, source, *media)
    return f"failed: {wanted}" if isinstance(wanted, str) else Case(source.stem, Path(result["entry"]), {}, wanted)


def page_for(case: Case, url: str, routes: Routes) -> Page:
    imported = header_of(case.isf).get("IMPORTED")
    images = case.inputs | ({name: case.isf.parent / image["PATH"] for name, image in imported.items()}
                            if isinstance(imported, dict) else {})
    routes.update({f"{url}/{name}": file for name, file in images.items()})
    vertex = case.isf.with_suffix(".vs")
    return Page("/page.html", WIDTH, HEIGHT, {
        "fragment": case.isf.read_text(errors="replace"), "vertex": vertex.read_text() if vertex.exists() else None,
        "images": {name: f"{url}/{name}" for name in images}, "width": WIDTH, "height": HEIGHT, "frames": FRAMES, "fps": FPS,
        "date": DATE})


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("direction", choices=["read", "write"])
    parser.add_argument("sources", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=60, help="for write: how many shaders of the corpus")
    parser.add_argument("--keep", type=Path, help="a folder for both images of each shader that differs")
    options = parser.parse_args()
    library = npm_package(LIBRARY)
    if options.direction == "read":
        sources = options.sources or sorted([*ROOT.glob("tests/compat/formats/isf/shaders/*.fs"), *[library / f"examples/{name}.fs" for name in EXAMPLES]])
    else:
        sources = options.sources or [options.corpus / f"json/{name}.json" for name in varied_shaders(options.corpus, options.count, 0)]

    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        cases = []
        for source in sources:
            case = (case_to_read if options.direction == "read" else case_to_write)(options, source, Path(scratch))
            if isinstance(case, str):
                print(f"{source.stem}: {case}", flush=True)
                tally[case.partition(":")[0]] += 1
            else:
                cases.append(case)
        routes = folder_routes("/library", library) | {"/page.html": Path(__file__).with_name("isf_page.html")}
        pages = [page_for(case, f"/{index}", routes) for index, case in enumerate(cases)]
        with virtual_display():
            drawings = draw_pages(routes, pages)
    for case, drawing in zip(cases, drawings):
        off = share_of_wrong_pixels(drawing.png, case.wanted) if drawing.png else 1
        print(f"{case.name}: {' '.join(drawing.error.split())[:200] or f'{off:.2%} off'}")
        tally["match" if off <= 0.01 else "differs"] += 1
        if options.keep and off > 0.01 and drawing.png:
            case.wanted.save(options.keep / f"{case.name}-mainimage.png")
            (options.keep / f"{case.name}-library.png").write_bytes(drawing.png)
    print(f"{options.direction}: {dict(tally)}")
    return int(tally["match"] + tally["named"] < tally.total())


if __name__ == "__main__":
    sys.exit(main())
