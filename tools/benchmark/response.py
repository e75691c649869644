#!/usr/bin/python3
"""Measures how soon the window answers a key while the shader is slow, and what a frame of a fast shader costs."""
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness.display import Screen, virtual_display, wait_until
from harness.processes import cpu_seconds, running
from harness.project import argument_parser

WIDTH, HEIGHT = 960, 540
WHITE = b"\xff\xff\xff"
# Every shader is white, whatever its loop computes.
SHADER = """void mainImage(out vec4 o, vec2 p) {{
  vec4 v = p.xyyx + iTime;
  {loop} v = abs(v) / (dot(v, v) + .1) - .7;
  o = {color} + v * 1e-20;
}}"""
SLOW_LOOPS = {
    "a fast shader": "for (int i = 0; i < 4; i++)",
    "about a second a frame": "for (int i = 0; i < 2000; i++)",
    "about half a minute a frame": "for (int i = 0; i < 60000; i++)",
    "the same, only in the top fifth": "for (int i = 0; i < (p.y > iResolution.y * .8 ? 60000 : 1); i++)",
    "an endless loop": "for (int i = 0; i < 4; i--)",
}
SUDDEN_LOOP = "for (int i = 0; i < (iMouse.z > 0. ? 60000 : 4); i++)"


def save(path: Path, loop: str, color: str = "vec4(1)") -> None:
    draft = path.with_suffix(".tmp")
    draft.write_text(SHADER.format(loop=loop, color=color))
    draft.rename(path)


def xdotool(*words: str) -> None:
    subprocess.run(["xdotool", *words], check=True)


def help_milliseconds(screen: Screen) -> float:
    """Opens and closes the help. Returns the time that opening took, including the start of xdotool."""
    start = time.perf_counter()
    xdotool("key", "--delay", "0", "h")
    wait_until(lambda: screen.middle() != WHITE)
    elapsed = time.perf_counter() - start
    xdotool("key", "--delay", "0", "h")
    wait_until(lambda: screen.middle() == WHITE)
    time.sleep(random.uniform(0.02, 0.1))
    return 1000 * elapsed


def report(label: str, times: list[float]) -> None:
    print(f"key to screen, {label}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms", flush=True)


def report_frame_cost(program: str, shader: Path, screen: Screen, label: str, loop: str) -> None:
    save(shader, loop, "vec4(iFrame / 256, iFrame % 256, 255, 0) / 255.")
    with running([program, "play", str(shader), "--no-vsync", "--no-controls"], quiet=True) as player:
        wait_until(lambda: screen.middle()[1] > 20)
        frame, cpu, start = int.from_bytes(screen.middle()[:2], "big"), cpu_seconds(player.pid), time.perf_counter()
        time.sleep(4)
        frames = int.from_bytes(screen.middle()[:2], "big") - frame
        print(f"{label}: {frames / (time.perf_counter() - start):.0f} frames a second, "
              f"{1000 * (cpu_seconds(player.pid) - cpu) / frames:.2f} ms of CPU time each", flush=True)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--presses", type=int, default=20, help="key presses for each shader")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, virtual_display(WIDTH, HEIGHT) as screen:
        os.environ["XDG_CACHE_HOME"] = folder
        shader = Path(folder, "shader.glsl")
        report_frame_cost(options.program, shader, screen, "a short loop", SLOW_LOOPS["a fast shader"])
        report_frame_cost(options.program, shader, screen, "a short loop that could turn long", SUDDEN_LOOP)
        if not options.presses:
            return
        save(shader, SUDDEN_LOOP)
        with running([options.program, "play", str(shader), "--no-controls"], quiet=True):
            wait_until(lambda: screen.middle() == WHITE)
            xdotool("mousemove", "900", "500", "search", "--onlyvisible", "--name", "mainimage$", "windowfocus", "%1")
            help_milliseconds(screen)  # The first panel loads the fonts.
            times = []
            for _ in range(options.presses):
                xdotool("mousedown", "1")
                times.append(help_milliseconds(screen))
                xdotool("mouseup", "1")
                time.sleep(0.5)
            report("just after a fast shader has turned very slow", times)
            for label, loop in SLOW_LOOPS.items():
                save(shader, loop)
                report(label, [help_milliseconds(screen) for _ in range(options.presses)])


if __name__ == "__main__":
    main()
