"""Draws shaders in a fresh headless Chromium, with WebGL2 on the same driver that mainimage uses."""
import http.server
import json
import os
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def virtual_display() -> Iterator[None]:
    """Even headless, Chromium reaches the system's OpenGL only through an X server."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
            yield
        finally:
            server.terminate()


def draw_in_chromium(shaders: list[Path], media: Path, job: dict[str, object]) -> list[Drawing]:
    results: queue.Queue[tuple[bytes, float]] = queue.Queue()
    routes = {"/": (PAGE % (len(shaders), json.dumps(job))).encode(),
              "/player.js": Path(__file__).with_name("webgl_player.js").read_bytes()}
    files = {f"/shader/{index}": shader for index, shader in enumerate(shaders)}
    files.update({f"/media/{file.name}": file for file in media.iterdir()})

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(files[self.path].read_bytes() if self.path in files else routes.get(self.path, b""))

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
                arrivals = [results.get(timeout=600) for _ in shaders]
            finally:
                chromium.terminate()
                server.shutdown()
    return [Drawing(body, "", moment - launch) if body.startswith(b"\x89PNG")
            else Drawing(b"", body.decode(errors="replace"), moment - launch) for body, moment in arrivals]
