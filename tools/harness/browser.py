"""Opens pages, and draws shaders in WebGL2, in a fresh headless Chromium that can reach no other machine."""
import json
import os
import queue
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.processes import running
from harness.server import serving

Routes = dict[str, bytes | Path]

SYSTEM_GL = ("--use-angle=gl", "--enable-gpu", "--ignore-gpu-blocklist", "--disable-gpu-watchdog")  # Needs a display.
SWIFTSHADER = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader")
NO_GL = ("--disable-gpu",)

PAGE = """<script type="module">
import { draw } from "./player.js";
for (let index = 0; index < %d; index++) {
  const result = await draw(await (await fetch(`shader/${index}`)).json(), %s).catch((error) => `${error.message}`);
  await fetch("result", { method: "POST", body: result });
}
</script>"""


@dataclass
class Drawing:
    png: bytes
    error: str
    seconds_since_launch: float


def collect_posts(routes: Routes, count: int, gl: Sequence[str]) -> list[tuple[bytes, float]]:
    """Opens "/", and waits until the page has posted `count` bodies. Each comes with the seconds since the launch."""
    posts: queue.Queue[tuple[bytes, float]] = queue.Queue()

    def get(path: str) -> bytes:
        body = routes.get(path, b"")
        return body.read_bytes() if isinstance(body, Path) else body

    with (serving(get, lambda body: posts.put((body, time.perf_counter()))) as address,
          tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile):
        command = ["chromium", "--headless", *gl, "--disable-quic", "--no-first-run", "--disable-background-networking",
                   "--disable-component-update", "--disable-sync", f"--user-data-dir={profile}",
                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                   *["--no-sandbox"] * (os.geteuid() == 0), f"{address}/"]
        launch = time.perf_counter()
        with running(command, quiet=True):
            arrivals = [posts.get(timeout=600) for _ in range(count)]
    return [(body, arrival - launch) for body, arrival in arrivals]


def collect_drawings(routes: Routes, count: int, gl: Sequence[str] = SYSTEM_GL) -> list[Drawing]:
    """Collects the results of a page that posts a PNG or an error message for each shader."""
    return [Drawing(body, "", seconds) if body.startswith(b"\x89PNG")
            else Drawing(b"", body.decode(errors="replace"), seconds) for body, seconds in collect_posts(routes, count, gl)]


def draw_in_chromium(shaders: list[Path], media: Path, job: dict[str, object]) -> list[Drawing]:
    """Draws Shadertoy JSON files on the same driver that mainimage uses."""
    routes: Routes = {"/": (PAGE % (len(shaders), json.dumps(job))).encode(),
                      "/player.js": Path(__file__).with_name("webgl_player.js")}
    routes.update({f"/shader/{index}": shader for index, shader in enumerate(shaders)})
    routes.update({f"/media/{file.name}": file for file in media.iterdir()})
    return collect_drawings(routes, len(shaders))


def fetch_p5(package: str) -> bytes:
    """Returns p5.min.js from npm, for a package such as p5@1.11.13."""
    with tempfile.TemporaryDirectory() as folder:
        name = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True).strip()
        with tarfile.open(Path(folder, name)) as archive:
            library = archive.extractfile("package/lib/p5.min.js")
            assert library is not None
            return library.read()
