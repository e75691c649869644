#!/usr/bin/python3
"""Draws three.js pages with three.js itself in Chromium and with mainimage, and compares the pixels.

The pages are those in three_pages/, and one for each of the filter shaders that come with three.js. The library is
fetched with npm. Nothing else leaves the machine.
"""
import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from harness.browser import Page, Routes, draw_pages, folder_routes, npm_package, routes_of_page
from harness.display import virtual_display
from harness.images import last_frame, share_of_wrong_pixels
from harness.project import argument_parser

THREE = "three@0.188.0"
WIDTH, HEIGHT, FRAMES = 160, 90, 10
MOUSE_X, MOUSE_Y = 70, 30  # From the top left, as a browser counts.
FILTERS = ["BleachBypass", "BrightnessContrast", "ColorCorrection", "Colorify", "DotScreen", "FXAA", "Focus", "Halftone",
           "HorizontalBlur", "HorizontalTiltShift", "HueSaturation", "Kaleido", "Luminosity", "Mirror", "RGBShift", "Sepia",
           "Technicolor", "Vignette"]

MODULE_PAGE = """<!doctype html><script type="importmap">{"imports": {
  "three": "https://cdn.jsdelivr.net/npm/%(three)s/build/three.module.js",
  "three/addons/": "https://cdn.jsdelivr.net/npm/%(three)s/examples/jsm/"}}</script>
<script type="module" src="%(script)s"></script>"""

FILTER_SCRIPT = """import * as THREE from "three";
import { %(name)s } from "./shaders/%(name)s.js";
import { show } from "./stage.js";
%(name)s.uniforms.tDiffuse.value = new THREE.TextureLoader().load("picture.png");
show(%(name)s);"""


def write_pages(folder: Path) -> list[Path]:
    shutil.copytree(Path(__file__).with_name("three_pages"), folder)
    picture = Image.new("RGBA", (64, 32))
    picture.putdata([(4 * x, 8 * y, 255 * ((x // 8 + y // 8) % 2), 255 - 2 * x) for y in range(32) for x in range(64)])
    picture.save(folder / "picture.png")
    for name in FILTERS:
        shutil.copy(npm_package(THREE) / f"examples/jsm/shaders/{name}Shader.js", folder / "shaders")
        (folder / f"filter-{name}.js").write_text(FILTER_SCRIPT % {"name": f"{name}Shader"})
    for script in folder.glob("*.js"):
        if script.name != "stage.js":
            script.with_suffix(".html").write_text(MODULE_PAGE % {"three": THREE, "script": script.name})
    return sorted(folder.glob("*.html"))


def draw_in_mainimage(program: str, page: Path) -> Image.Image | str:
    try:
        return last_frame(program, page, WIDTH, HEIGHT, FRAMES, "--mouse", f"{MOUSE_X},{HEIGHT - MOUSE_Y}")
    except subprocess.CalledProcessError as error:
        return str(error.stderr.decode())


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the names of the pages")
    parser.add_argument("--images", type=Path, help="a folder for both images of each page")
    options = parser.parse_args()
    remote = Path(__file__).with_name("three_remote.js").read_text()
    matches = 0
    with tempfile.TemporaryDirectory() as scratch:
        pages = [page for page in write_pages(Path(scratch, "pages")) if re.search(options.only, page.name)]
        routes: Routes = folder_routes("", Path(scratch, "pages"))
        for page in pages:
            routes |= routes_of_page(f"/{page.name}", page.read_text(), remote)
        job: dict[str, object] = {"frames": FRAMES, "mouse": [MOUSE_X, MOUSE_Y]}
        with virtual_display():
            drawings = draw_pages(routes, [Page(f"/{page.name}", WIDTH, HEIGHT, job) for page in pages])
        for page, theirs in zip(pages, drawings):
            ours = theirs.error or draw_in_mainimage(options.program, page)
            if isinstance(ours, str):
                print(f"{page.stem}: {'three.js' if theirs.error else 'mainimage'} fails: {ours}")
                continue
            off = share_of_wrong_pixels(theirs.png, ours)
            print(f"{page.stem}: {off:.2%} off", flush=True)
            matches += off <= 0.01
            if options.images:
                Image.open(io.BytesIO(theirs.png)).save(options.images / f"{page.stem}-three.png")
                ours.save(options.images / f"{page.stem}-mainimage.png")
    print(f"{matches} of {len(pages)} match")
    return int(matches < len(pages))


if __name__ == "__main__":
    sys.exit(main())
