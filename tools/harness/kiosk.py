"""Starts a kiosk for a script, and controls it through its socket."""
import json
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness.processes import running

Status = dict[str, Any]


class Kiosk:
    def __init__(self, pid: int, folder: Path) -> None:
        self.pid, self._socket = pid, folder / "mainimage/kiosk.socket"
        self.state_folder = folder / "state/mainimage/kiosk"

    def ask(self, *words: str) -> Status:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self._socket))
            connection.sendall(json.dumps(words).encode() + b"\n")
            reply: Status = json.load(connection.makefile())
            return reply

    def wait_until(self, holds: Callable[[Status], object], timeout: float = 120) -> Status:
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            if self._socket.exists() and holds(status := self.ask("status")):
                return status
            time.sleep(0.05)
        raise TimeoutError(f"The kiosk did not reach the expected status within {timeout} s.")


@contextmanager
def running_kiosk(program: str, folder: Path, *arguments: str) -> Iterator[Kiosk]:
    """Starts a kiosk with its socket and state in `folder`, and waits until it shows a shader."""
    os.environ.update(XDG_RUNTIME_DIR=str(folder), XDG_STATE_HOME=str(folder / "state"))
    with running([program, "kiosk", "--mute", *arguments], quiet=True) as process:
        kiosk = Kiosk(process.pid, folder)
        kiosk.wait_until(lambda status: status["shader"])
        yield kiosk
