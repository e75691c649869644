#!/usr/bin/env python3
"""Draws p5.js sketches with p5.js itself in Chromium and with mainimage, and compares the pixels.

It fetches p5.js with npm unless --p5 names a copy. Nothing else leaves the machine.
"""
import argparse
import os
import queue
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = [ROOT / "samples/dialects/orbits/sketch.js", ROOT / "samples/dialects/lantern.p5.js"]
P5_PACKAGE = "p5@1.11.13"
FRAMES = 20
MOUSE_X, MOUSE_Y = 70, 30  # From the top left, as p5.js counts.
TOLERANCE = 2  # Levels of 255.

# The clock and the mouse are fixed. The last frame is posted as RGBA over black.
PAGE = """<!doctype html><script>innerWidth = 320; innerHeight = 180;</script>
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
  fetch(`/${{width}}x${{height}}`, {{method: 'POST', body: copy.getImageData(0, 0, width, height).data}});
}};
</script>"""

Pictures = queue.Queue[tuple[str, bytes]]


class Handler(SimpleHTTPRequestHandler):
    pictures: Pictures = queue.Queue()

    def do_POST(self) -> None:
        self.pictures.put((self.path[1:], self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def fetch_p5(folder: Path) -> bytes:
    name = subprocess.run(["npm", "pack", "--silent", P5_PACKAGE], cwd=folder, check=True, capture_output=True,
                          text=True).stdout.strip()
    with tarfile.open(folder / name) as archive:
        library = archive.extractfile("package/lib/p5.min.js")
        assert library is not None
        return library.read()


def draw_in_chromium(url: str, profile: Path) -> tuple[str, bytes]:
    """The canvas's size, as WxH, and its pixels."""
    command = ["chromium", "--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic",
               "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
               "--remote-debugging-port=0", f"--user-data-dir={profile}", url]
    with subprocess.Popen(command + (["--no-sandbox"] if os.geteuid() == 0 else []), stderr=subprocess.DEVNULL) as browser:
        try:
            return Handler.pictures.get(timeout=180)
        finally:
            browser.terminate()


def draw_in_mainimage(program: str, sketch: Path, size: str) -> bytes:
    mouse = f"{MOUSE_X},{int(size.split('x')[1]) - MOUSE_Y}"
    frames = subprocess.run([program, "render", str(sketch), "--offline", "--size", size, "--frames", str(FRAMES),
                             "--mouse", mouse, "-o", "-"], check=True, capture_output=True).stdout
    return frames[-len(frames) // FRAMES:]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sketches", nargs="*", type=Path, default=SAMPLES, help="scripts; by default the samples")
    parser.add_argument("--program", default=str(ROOT / "build/mainimage"))
    parser.add_argument("--p5", type=Path, help="a copy of p5.min.js")
    options = parser.parse_args()
    all_match = True
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        site = Path(name)
        (site / "p5.js").write_bytes(options.p5.read_bytes() if options.p5 else fetch_p5(site))
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=name))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for number, sketch in enumerate(options.sketches):
            copy = shutil.copytree(sketch.parent, site / str(number))
            (copy / "page.html").write_text(PAGE.format(sketch=sketch.name, x=MOUSE_X, y=MOUSE_Y, frames=FRAMES))
            size, theirs = draw_in_chromium(f"http://127.0.0.1:{server.server_port}/{number}/page.html", site / f"profile{number}")
            ours = draw_in_mainimage(options.program, sketch, size)
            differences = [abs(a - b) for a, b in zip(theirs, ours, strict=True)]
            all_match &= max(differences) <= TOLERANCE
            print(f"{sketch.parent.name}/{sketch.name} at {size}: largest difference {max(differences)} of 255, "
                  f"{differences.count(0) / len(differences):.1%} of the values equal", flush=True)
    return 0 if all_match else 1


if __name__ == "__main__":
    sys.exit(main())
