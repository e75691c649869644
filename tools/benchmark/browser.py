"""Draws shaders in a fresh headless Chromium, with WebGL2 on the same driver that mainimage uses."""
import http.server
import json
import os
import queue
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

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
    refusal: str
    seconds_since_launch: float


def draw_in_chromium(shaders: list[Path], media: Path, job: dict[str, object]) -> list[Drawing]:
    routes: dict[str, bytes | Path] = {"/": (PAGE % (len(shaders), json.dumps(job))).encode(),
                                       "/player.js": Path(__file__).with_name("webgl_player.js")}
    routes.update({f"/shader/{index}": shader for index, shader in enumerate(shaders)})
    routes.update({f"/media/{file.name}": file for file in media.iterdir()})
    return collect_drawings(routes, len(shaders))


def collect_drawings(routes: dict[str, bytes | Path], count: int) -> list[Drawing]:
    """Opens "/", and waits until the page has posted `count` results: each a PNG, or the reason why there is none."""
    results: queue.Queue[tuple[bytes, float]] = queue.Queue()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = routes.get(self.path, b"")
            self.answer(body.read_bytes() if isinstance(body, Path) else body)

        def do_POST(self) -> None:
            results.put((self.rfile.read(int(self.headers["Content-Length"])), time.perf_counter()))
            self.answer(b"")

        def answer(self, body: bytes) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript" if self.path.endswith(".js") else "text/html")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with (http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
          tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = ["chromium", "--headless", "--use-angle=gl", "--enable-gpu", "--ignore-gpu-blocklist",
                   "--disable-gpu-watchdog", "--disable-quic", "--no-first-run", "--disable-background-networking",
                   "--disable-component-update", "--disable-sync", f"--user-data-dir={profile}",
                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                   *["--no-sandbox"] * (os.geteuid() == 0), f"http://127.0.0.1:{server.server_port}/"]
        launch = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as chromium:
            try:
                arrivals = [results.get(timeout=600) for _ in range(count)]
            finally:
                chromium.terminate()
                server.shutdown()
    return [Drawing(body, "", moment - launch) if body.startswith(b"\x89PNG")
            else Drawing(b"", body.decode(errors="replace"), moment - launch) for body, moment in arrivals]
