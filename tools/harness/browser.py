"""Opens pages, and draws shaders in WebGL2, in a fresh headless Chromium that can reach no other machine."""
import json
import os
import queue
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harness.processes import running
from harness.project import ROOT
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

BATCH = """<body><script type="module">
for (const { url, width, height, job, timeout } of await (await fetch("batch.json")).json()) {
  const frame = Object.assign(document.createElement("iframe"), { src: url, width, height });
  const result = await new Promise((finish) => {
    Object.assign(window, { job, finish });
    setTimeout(finish, 1000 * timeout, `no result within ${timeout} s`);
    document.body.replaceChildren(frame);
  });
  frame.remove();
  await fetch("result", { method: "POST", body: result });
}
</script>"""


@dataclass
class Page:
    """A page of a batch. It can read `parent.job`, and calls `parent.finish()` with a PNG blob or an error message."""
    url: str
    width: int
    height: int
    job: dict[str, object] = field(default_factory=dict)
    timeout: float = 120


@dataclass
class Drawing:
    png: bytes
    error: str
    seconds_since_launch: float


@contextmanager
def chromium_command(gl: Sequence[str]) -> Iterator[list[str]]:
    """Yields the command line of a Chromium whose profile lasts as long as the block."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        yield ["chromium", "--headless", *gl, "--disable-quic", "--no-first-run", "--disable-background-networking",
               "--disable-component-update", "--disable-sync", f"--user-data-dir={profile}",
               "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *["--no-sandbox"] * (os.geteuid() == 0)]


def body_at(routes: Routes, path: str) -> bytes | None:
    body = routes.get(path)
    return body.read_bytes() if isinstance(body, Path) else body


def collect_posts(routes: Routes, count: int, gl: Sequence[str]) -> list[tuple[bytes, float]]:
    """Opens "/", and waits until the page has posted `count` bodies. Each comes with the seconds since the launch."""
    posts: queue.Queue[tuple[bytes, float]] = queue.Queue()
    with (serving(lambda path: body_at(routes, path), lambda body: posts.put((body, time.perf_counter()))) as address,
          chromium_command(gl) as command):
        launch = time.perf_counter()
        with running([*command, f"{address}/"], quiet=True):
            arrivals = [posts.get(timeout=600) for _ in range(count)]
    return [(body, arrival - launch) for body, arrival in arrivals]


def collect_drawings(routes: Routes, count: int, gl: Sequence[str] = SYSTEM_GL) -> list[Drawing]:
    """Collects the results of a page that posts a PNG or an error message for each shader."""
    return [Drawing(body, "", seconds) if body.startswith(b"\x89PNG")
            else Drawing(b"", body.decode(errors="replace"), seconds) for body, seconds in collect_posts(routes, count, gl)]


def draw_pages(routes: Routes, pages: Sequence[Page], gl: Sequence[str] = SYSTEM_GL) -> list[Drawing]:
    """Opens the pages in turn in one Chromium, each in an iframe of its size."""
    batch: Routes = {"/": BATCH.encode(), "/batch.json": json.dumps([asdict(page) for page in pages]).encode()}
    return collect_drawings(routes | batch, len(pages), gl)


def draw_in_chromium(shaders: list[Path], media: Path, job: dict[str, object]) -> list[Drawing]:
    """Draws Shadertoy JSON files on the same driver that mainimage uses."""
    routes: Routes = {"/": (PAGE % (len(shaders), json.dumps(job))).encode(),
                      "/player.js": Path(__file__).with_name("webgl_player.js")}
    routes.update({f"/shader/{index}": shader for index, shader in enumerate(shaders)})
    routes.update({f"/media/{file.name}": file for file in media.iterdir()})
    return collect_drawings(routes, len(shaders))


def npm_package(package: str) -> Path:
    """Returns the folder of a package such as p5@1.11.13. It is fetched with npm once, and kept in build/npm."""
    folder = ROOT / "build/npm" / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive = subprocess.check_output(["npm", "pack", "--silent", package], cwd=scratch, text=True).strip()
            subprocess.run(["tar", "-xzf", archive], cwd=scratch, check=True)
            Path(scratch, "package").rename(folder)
    return folder


def folder_routes(url: str, folder: Path) -> Routes:
    """Serves every file below the folder at a URL such as "/three"."""
    return {f"{url}/{file.relative_to(folder)}": file for file in folder.rglob("*") if file.is_file()}


def routes_of_page(url: str, page: str, script: str, version: str = "") -> Routes:
    """Serves a page with `script` at its top, and its library from npm instead of a CDN, in this version or its own."""
    routes: Routes = {}
    if library := re.search(r'https://[^"]*/npm/(\w+)@([\d.]+)', page):
        package = f"{library[1]}@{version or library[2]}"
        routes = folder_routes(f"/{package}", npm_package(package))
        page = page.replace(library[0], f"/{package}")
        if version:
            page = re.sub(r'integrity="[^"]*"', "", page)
    return routes | {url: f"<!doctype html><meta charset=utf-8><script>{script}</script>{page}".encode()}


def port_routes(url: str, folder: Path, script: str, version: str = "") -> Routes:
    page = (folder / "index.html").read_text()
    return folder_routes(url, folder) | routes_of_page(f"{url}/index.html", page, script, version)
