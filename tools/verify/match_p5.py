#!/usr/bin/python3
"""Draws p5.js sketches with p5.js itself in Chromium and with mainimage, and compares the pixels.

It fetches p5.js with npm unless --p5 names a copy. Nothing else leaves the machine.
"""
import io
import subprocess
import sys
from pathlib import Path

from PIL import Image

from harness.browser import SWIFTSHADER, Routes, collect_drawings, npm_package
from harness.project import ROOT, argument_parser

SAMPLES = [ROOT / "samples/dialects/orbits/sketch.js", ROOT / "samples/dialects/lantern.p5.js"]
P5_PACKAGE = "p5@1.11.13"
FRAMES = 20
MOUSE_X, MOUSE_Y = 70, 30  # From the top left, as p5.js counts.
TOLERANCE = 2  # Levels of 255.

# The clock and the mouse are fixed. The last frame is posted as a PNG, over black.
PAGE = """<!doctype html><meta charset="utf-8"><script>innerWidth = 320; innerHeight = 180;</script>
<script src="/p5.js"></script><script src="{sketch}"></script><script>
let fixedMillis = 0;
p5.prototype.millis = () => fixedMillis;
const ownDraw = window.draw || (() => {{}});
window.draw = () => {{
  fixedMillis = (frameCount - 1) * 1000 / 60;
  Object.entries({{mouseX: {x}, mouseY: {y}, deltaTime: 1000 / 60}}).forEach(([k, v]) => p5.instance._setProperty(k, v));
  ownDraw();
  if (frameCount < {frames}) return loop();
  noLoop();
  const copy = new OffscreenCanvas(width, height).getContext('2d');
  copy.fillRect(0, 0, width, height);
  copy.drawImage(p5.instance.canvas, 0, 0);
  copy.canvas.convertToBlob().then((body) => fetch('result', {{method: 'POST', body}}));
}};
</script>"""


def draw_in_p5(library: bytes, sketch: Path) -> Image.Image:
    routes: Routes = {f"/{file.relative_to(sketch.parent)}": file for file in sketch.parent.rglob("*")}
    routes["/p5.js"] = library
    routes["/"] = PAGE.format(sketch=sketch.name, x=MOUSE_X, y=MOUSE_Y, frames=FRAMES).encode()
    [drawing] = collect_drawings(routes, 1, SWIFTSHADER)
    return Image.open(io.BytesIO(drawing.png)).convert("RGBA")


def draw_in_mainimage(program: str, sketch: Path, width: int, height: int) -> bytes:
    frames = subprocess.check_output([program, "render", str(sketch), "--size", f"{width}x{height}", "--frames",
                                      str(FRAMES), "--mouse", f"{MOUSE_X},{height - MOUSE_Y}", "-o", "-"])
    return frames[-len(frames) // FRAMES:]


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("sketches", nargs="*", type=Path, default=SAMPLES, help="scripts; by default the samples")
    parser.add_argument("--p5", type=Path, help="a copy of p5.min.js")
    options = parser.parse_args()
    library = (options.p5 or npm_package(P5_PACKAGE) / "lib/p5.min.js").read_bytes()
    all_match = True
    for sketch in options.sketches:
        theirs = draw_in_p5(library, sketch)
        ours = draw_in_mainimage(options.program, sketch, theirs.width, theirs.height)
        differences = [abs(a - b) for a, b in zip(theirs.tobytes(), ours, strict=True)]
        all_match &= max(differences) <= TOLERANCE
        print(f"{sketch.parent.name}/{sketch.name} at {theirs.width}x{theirs.height}: largest difference "
              f"{max(differences)} of 255, {differences.count(0) / len(differences):.1%} of the values equal", flush=True)
    return 0 if all_match else 1


if __name__ == "__main__":
    sys.exit(main())
