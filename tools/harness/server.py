"""A web server on loopback."""
import http.server
import mimetypes
import threading
import urllib.parse
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def serving(get: Callable[[str], bytes | None], post: Callable[[bytes], None] = lambda _: None) -> Iterator[str]:
    """Yields the server's URL. `get` returns the body for a path or None, and `post` receives each posted body."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(get(urllib.parse.unquote(self.path.partition("?")[0])))

        def do_POST(self) -> None:
            post(self.rfile.read(int(self.headers["Content-Length"])))
            self.answer(b"")

        def answer(self, body: bytes | None) -> None:
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", mimetypes.guess_type(self.path.partition("?")[0])[0] or "text/html")
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_: object) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
