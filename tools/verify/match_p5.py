#!/usr/bin/python3
"""Draws sketches with p5.js 1 and 2 in Chromium and with mainimage, and compares the pixels of the last frame.

It fetches p5.js with npm. Nothing else leaves the machine. Antialiasing is off, as it is by default in Firefox.
"""
import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from harness.browser import Page, Routes, draw_pages, folder_routes, npm_package
from harness.display import virtual_display
from harness.project import ROOT, argument_parser

PACKAGES = {1: "p5@1.11.13", 2: "p5@2.4.0"}
SAMPLES = [ROOT / "samples/dialects/orbits/sketch.js", ROOT / "samples/dialects/lantern.p5.js"]
WIDTH, HEIGHT = 320, 180
FRAMES = 20
MOUSE_X, MOUSE_Y = 70, 30  # From the top left, as p5.js counts.
TOLERANCE = 3  # Levels of 255.
MAX_DIFFERING = 0.002  # This share of the pixels may lie on the other side of an edge.

STARTS = {1: "function preload() { window.load?.(); }\nfunction setup() { start(); }\n",
          2: "async function setup() { await window.load?.(); start(); }\n"}
FILES = {
    "plain.vert": "attribute vec3 aPosition;\nvoid main() { gl_Position = vec4(aPosition.xy * 2. - 1., 0., 1.); }\n",
    "plain.frag": "precision highp float;\nuniform vec4 state;\n"
                  "void main() { gl_FragColor = vec4(gl_FragCoord.x < 160. ? state.xy : state.zw, 0., 1.); }\n"}

# The clock and the mouse are fixed, and the camera shows photo.png. The last frame is posted over black.
PAGE = """<!doctype html><meta charset="utf-8"><script>
Object.defineProperty(navigator, "userAgent", {{value: ""}});
onerror = (message) => parent.finish(message);
onunhandledrejection = (event) => parent.finish(String(event.reason));
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () {{ this.muted = true; return play.call(this); }};
let isCameraPending = false;
navigator.mediaDevices.getUserMedia = async () => {{
  isCameraPending = true;
  const photo = await createImageBitmap(await (await fetch("photo.png")).blob());
  const camera = Object.assign(document.createElement("canvas"), {{width: photo.width, height: photo.height}});
  setInterval(() => camera.getContext("2d").drawImage(photo, 0, 0), 20);
  return camera.captureStream();
}};
</script><script src="/{package}.js"></script><script src="{sketch}"></script><script>
const ownDraw = window.draw;
let drawnFrames = 0;
window.draw = () => {{
  if (isCameraPending && !(document.querySelector("video")?.currentTime > 0.2)) return;
  const fixed = {{frameCount: ++drawnFrames, mouseX: {x}, mouseY: {y}, deltaTime: 1000 / 60,
                 millis: () => (drawnFrames - 1) * 1000 / 60}};
  for (const [name, value] of Object.entries(fixed)) Object.defineProperty(window, name, {{value, configurable: true, writable: true}});
  ownDraw();
  if (drawnFrames < {frames}) return;
  noLoop();
  const canvas = drawingContext.canvas;
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.fillRect(0, 0, canvas.width, canvas.height);
  copy.drawImage(canvas, 0, 0);
  copy.canvas.convertToBlob().then(parent.finish);
}};
</script>"""


def write_media(folder: Path) -> None:
    y, x = np.mgrid[0:48, 0:64]
    texels = np.dstack([x * 4, y * 5, 128 + 100 * np.sin(x / 9 + y / 7), 255 - x * 3]).astype(np.uint8)
    Image.fromarray(texels).save(folder / "glass.png")
    Image.fromarray(texels).convert("RGB").save(folder / "photo.png")


def write_sketches(scratch: Path, version: int) -> list[Path]:
    common, *parts = re.split(r"(?m)^// ## (.+)\n", Path(__file__).with_name("p5_sketches.js").read_text())
    sketches = []
    for name, code in zip(parts[::2], parts[1::2]):
        folder = scratch / str(version) / name
        folder.mkdir(parents=True)
        write_media(folder)
        files = FILES | {"sketch.js": common + (code if version == 2 else re.sub("async |await ", "", code)) + STARTS[version]}
        for file, text in files.items():
            (folder / file).write_text(text)
        sketches.append(folder / "sketch.js")
    return sketches


def video_of(photo: Path) -> Path:
    video = photo.with_suffix(".mkv")
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-loop", "1", "-i", str(photo), "-t", "1", "-c:v", "ffv1", str(video)], check=True)
    return video


def describe_difference(program: str, sketch: Path, theirs: Image.Image, keep: Path | None) -> tuple[bool, str]:
    camera = ["--webcam", str(video_of(sketch.with_name("photo.png")))] if "createCapture" in sketch.read_text() else []
    run = subprocess.run([program, "render", str(sketch), "--size", f"{theirs.width}x{theirs.height}", "--frames", str(FRAMES),
                          "--mouse", f"{MOUSE_X},{theirs.height - MOUSE_Y}", *camera, "-o", "-"], capture_output=True)
    if run.returncode:
        return False, run.stderr.decode().strip()
    ours = Image.frombytes("RGBA", theirs.size, run.stdout[-len(run.stdout) // FRAMES:])
    differences = np.abs(np.asarray(ours).astype(int) - np.asarray(theirs)).max(axis=2)
    differing = float(np.mean(differences > TOLERANCE))
    if keep:
        Image.fromarray(np.hstack([theirs, ours])).save(keep)
    return differing <= MAX_DIFFERING, f"{differing:.2%} of the pixels differ, by at most {differences.max()} of 255"


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("sketches", nargs="*", type=Path, help="scripts for p5.js 1; by default p5_sketches.js and the samples")
    parser.add_argument("--only", default="", help="a regular expression for the names to draw, such as 2/camera")
    parser.add_argument("--keep", type=Path, help="a folder for the images: p5.js's on the left, ours on the right")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [(1, sketch.resolve()) for sketch in options.sketches or SAMPLES]
        if not options.sketches:
            cases += [(version, sketch) for version in PACKAGES for sketch in write_sketches(Path(scratch), version)]
        named = {f"{version}/{sketch.parent.name}": (PACKAGES[version], sketch) for version, sketch in cases}
        named = {name: case for name, case in named.items() if re.search(options.only, name)}
        routes: Routes = {f"/{package}.js": npm_package(package) / "lib/p5.min.js" for package in PACKAGES.values()}
        for name, (package, sketch) in named.items():
            routes |= folder_routes(f"/{name}", sketch.parent)
            page = PAGE.format(package=package, sketch=sketch.name, x=MOUSE_X, y=MOUSE_Y, frames=FRAMES)
            routes[f"/{name}/index.html"] = page.encode()
        with virtual_display():
            drawings = draw_pages(routes, [Page(f"/{name}/index.html", WIDTH, HEIGHT, timeout=60) for name in named])
        matches = 0
        for (name, (_, sketch)), drawing in zip(named.items(), drawings):
            keep = options.keep / f"{name.replace('/', '-')}.png" if options.keep else None
            is_match, verdict = (False, f"p5.js failed: {drawing.error}") if drawing.error else describe_difference(
                options.program, sketch, Image.open(io.BytesIO(drawing.png)).convert("RGBA"), keep)
            matches += is_match
            print(f"{'ok  ' if is_match else 'FAIL'} {name}: {verdict}", flush=True)
    print(f"{matches} of {len(named)} match")
    return int(matches < len(named))


if __name__ == "__main__":
    sys.exit(main())
