#!/usr/bin/python3
"""Measures how soon the editor shows a key and the image follows an edit, and what the idle editor costs."""
import ctypes
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.display import Screen, virtual_display, wait_until
from harness.processes import cpu_seconds, running
from harness.project import argument_parser

WIDTH, HEIGHT = 960, 540
CODE_BACKGROUND = bytes([22, 23, 29])
SLOW_SHADER = """void mainImage(out vec4 o, vec2 p) {{
  vec4 v = p.xyyx + iTime;
  for (int i = 0; i < {iterations}; i++) v = abs(v) / (dot(v, v) + .1) - .7;
  o = vec4(1) + v * 1e-20;
  v = v;
}}"""
FUNCTION = "float f{0}(vec3 p) {{\n  // Step {0}\n  p = abs(p) / dot(p, p) - {0}.5;\n  return length(p);\n}}\n"


class Keyboard:
    """Sends keys through XTEST, since starting xdotool would add several milliseconds to each."""

    def __init__(self) -> None:
        self._xlib, self._xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._xlib.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._xlib.XOpenDisplay(None))

    def press(self, keys: str) -> None:
        """Takes X's names of keys, as in "Control_L+e"."""
        codes = [self._xlib.XKeysymToKeycode(self._display, self._xlib.XStringToKeysym(name.encode())) & 255
                 for name in keys.split("+")]
        for code, is_down in [(code, 1) for code in codes] + [(code, 0) for code in reversed(codes)]:
            self._xtest.XTestFakeKeyEvent(self._display, code, is_down, 0)
        self._xlib.XFlush(self._display)

    def close(self) -> None:
        self._xlib.XCloseDisplay(self._display)


def image_level(screen: Screen) -> int:
    return screen.pixel(WIDTH * 3 // 4, HEIGHT // 2)[1]


def cursor_position(screen: Screen) -> list[bytes]:
    """Returns some pixels of the line and column in the status bar."""
    return [screen.pixel(x, y) for x in range(WIDTH // 2 - 18, WIDTH // 2 - 8) for y in (HEIGHT - 14, HEIGHT - 11, HEIGHT - 9)]


@contextmanager
def editing(program: str, code: str, screen: Screen, keyboard: Keyboard) -> Iterator[int]:
    """Opens the editor with the cursor at the end of the code, and gives the player's process id."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = os.environ["XDG_STATE_HOME"] = folder
        Path(folder, "shader.glsl").write_text(code)
        with running([program, "play", f"{folder}/shader.glsl", "--size", f"{WIDTH}x{HEIGHT}"], quiet=True) as player:
            wait_until(lambda: image_level(screen) > 0)
            subprocess.run(["xdotool", "mousemove", "300", "400", "search", "--onlyvisible", "--name", "mainimage$",
                            "windowfocus", "--sync", "%1"], check=True)
            keyboard.press("Control_L+e")
            wait_until(lambda: screen.pixel(WIDTH // 2 - 2, 200) == CODE_BACKGROUND)
            keyboard.press("Control_L+End")
            time.sleep(3)  # The controls hide themselves.
            yield player.pid
        wait_until(lambda: image_level(screen) == 0)


def milliseconds(keyboard: Keyboard, key: str, has_shown: Callable[[], bool]) -> float:
    start = time.perf_counter()
    keyboard.press(key)
    wait_until(has_shown)
    return 1000 * (time.perf_counter() - start)


def report(label: str, times: list[float]) -> None:
    print(f"{label}: median {statistics.median(times):.0f} ms, 9 in 10 within {statistics.quantiles(times, n=10)[-1]:.0f} ms, "
          f"worst {max(times):.0f} ms", flush=True)


def time_key(screen: Screen, keyboard: Keyboard, key: str) -> float:
    time.sleep(random.uniform(0.08, 0.25))
    before = cursor_position(screen)
    return milliseconds(keyboard, key, lambda: cursor_position(screen) != before)


def time_edit(screen: Screen, keyboard: Keyboard, level: int) -> float:
    """Types a new level at 12 keys a second. The keys before the last are compiled too."""
    time.sleep(0.5)
    for key in ["BackSpace", "BackSpace", str(level // 10 % 10)]:
        keyboard.press(key)
        time.sleep(0.08)
    return milliseconds(keyboard, str(level % 10), lambda: image_level(screen) == level)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--presses", type=int, default=40, help="how many keys and edits to time, up to 90")
    parser.add_argument("--seconds", type=float, default=20, help="how long to watch the idle editor")
    parser.add_argument("--iterations", type=int, default=4000, help="the slow shader's loop, for about a second a frame")
    options = parser.parse_args()
    with virtual_display(WIDTH, HEIGHT) as screen:
        keyboard = Keyboard()
        code = "".join(FUNCTION.format(i) for i in range(1000)) + SLOW_SHADER.format(iterations=options.iterations)
        with editing(options.program, code, screen, keyboard):
            for key in ("Up", "End", "Left"):
                keyboard.press(key)
            keys = ["period", "x", "y", "z", "w", *["BackSpace"] * 5]
            report("key to screen, 5,000 lines and a slow shader",
                   [time_key(screen, keyboard, keys[i % len(keys)]) for i in range(options.presses)])

        light = "void mainImage(out vec4 o, vec2 p) {{ o = vec4({}, 0, 0, 0); o.g = 1. / 255. * 100.; }}"
        with editing(options.program, light.format("sin(iTime + p.x)"), screen, keyboard):
            for _ in range(4):
                keyboard.press("Left")
            report("last key to image, a light shader", [time_edit(screen, keyboard, 101 + i) for i in range(options.presses)])

        with editing(options.program, light.format(0), screen, keyboard) as process:
            before = cpu_seconds(process)
            time.sleep(options.seconds)
            print(f"idle editor: {100 * (cpu_seconds(process) - before) / options.seconds:.3f}% of a core")
        keyboard.close()


if __name__ == "__main__":
    main()
