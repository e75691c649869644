"""An X server without a screen, and its pixels."""
import os
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.processes import running


class Screen:
    """The pixels of a virtual display, read from the XWD file that Xvfb keeps them in."""

    def __init__(self, file: int) -> None:
        header = struct.unpack(">25I", os.pread(file, 100, 0))
        self._file, self._start, self._row_bytes = file, header[0] + 12 * header[19], header[12]
        self.width, self.height = header[4], header[5]

    def pixel(self, x: int, y: int) -> bytes:
        """Returns red, green and blue. The position counts from the top left."""
        return os.pread(self._file, 3, self._start + y * self._row_bytes + 4 * x)[::-1]

    def middle(self) -> bytes:
        return self.pixel(self.width // 2, self.height // 2)


def wait_until(holds: Callable[[], bool]) -> float:
    """Polls the screen, and returns the time.perf_counter() at which the condition held."""
    deadline = time.perf_counter() + 60
    while not holds():
        if time.perf_counter() > deadline:
            raise TimeoutError("The window did not answer within a minute.")
        time.sleep(0.001)
    return time.perf_counter()


@contextmanager
def virtual_display(width: int = 1280, height: int = 720) -> Iterator[Screen]:
    """Starts an X server, which every program that is started within the block will use."""
    with (tempfile.TemporaryDirectory() as folder,
          running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", folder,
                   "-screen", "0", f"{width}x{height}x24"]) as server):
        assert server.stdout
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        with open(Path(folder, "Xvfb_screen0"), "rb") as file:
            yield Screen(file.fileno())
