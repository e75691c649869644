"""Controls a Chromium tab through the DevTools protocol, whose input a page cannot tell from a visitor's."""
import base64
import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from harness.browser import chromium_command


class Tab:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self._commands, self._replies = commands, replies
        self._count = 0
        self._session: dict[str, str] = {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)

    def send(self, method: str, **parameters: object) -> dict[str, Any]:
        self._count += 1
        self._commands.write(json.dumps({"id": self._count, "method": method, "params": parameters, **self._session}).encode() + b"\0")
        self._commands.flush()
        while True:
            message = bytearray()
            while (byte := self._replies.read(1)) not in (b"\0", b""):
                message += byte
            reply = json.loads(message)
            if reply.get("id") == self._count:
                if "error" in reply:
                    raise RuntimeError(f"{method}: {reply['error']}")
                return dict(reply["result"])

    def evaluate(self, expression: str) -> Any:
        reply = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def wait_for(self, expression: str, timeout: float = 60) -> None:
        deadline = time.monotonic() + timeout
        while not self.evaluate(expression):
            if time.monotonic() > deadline:
                raise TimeoutError(f"This never became true: {expression}")
            time.sleep(0.05)

    def open(self, url: str, width: int, height: int, is_phone: bool) -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=is_phone)
        self.send("Emulation.setTouchEmulationEnabled", enabled=is_phone)
        self.send("Page.navigate", url=url)

    def move(self, x: float, y: float) -> None:
        self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def click(self, x: float, y: float) -> None:
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def tap(self, x: float, y: float) -> None:
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key: str, key_code: int) -> None:
        for kind in ("rawKeyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, code=key, windowsVirtualKeyCode=key_code)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])


@contextmanager
def chromium_tab(options: Sequence[str]) -> Iterator[Tab]:
    # Chromium reads commands from descriptor 3, and answers on descriptor 4.
    through_pipes = ["sh", "-c", 'exec "$@" --remote-debugging-pipe 3<&0 4>&1 </dev/null >/dev/null', "sh"]
    with (chromium_command(options) as command,
          subprocess.Popen([*through_pipes, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                           stderr=subprocess.DEVNULL) as browser):
        assert browser.stdin and browser.stdout
        try:
            yield Tab(browser.stdin, browser.stdout)
        finally:
            browser.terminate()
