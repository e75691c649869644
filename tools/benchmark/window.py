#!/usr/bin/python3
"""Measures what the window costs while a shader is still, how soon a saved file shows, and whether compiling stalls it."""
import os
import statistics
import tempfile
import time
from pathlib import Path

from harness.display import Screen, virtual_display
from harness.processes import cpu_seconds, running
from harness.project import argument_parser

WIDTH, HEIGHT = 960, 540


def save_shader(path: Path, gray: int, blue: str = "0", statements: str = "") -> None:
    """Saves by renaming, as many editors do."""
    draft = path.with_suffix(".tmp")
    draft.write_text(f"void mainImage(out vec4 o, vec2 p) {{ o = vec4({gray}, {gray}, {blue}, 0) / 255.; {statements} }}")
    draft.rename(path)


def wait_for_gray(screen: Screen, gray: int) -> float:
    """Waits until the middle of the screen has that green level, and returns its longest time without a change."""
    start = changed = time.monotonic()
    longest, last = 0.0, b""
    while (now := time.monotonic()) < start + 40:
        if (pixel := screen.middle()) != last:
            longest, changed, last = max(longest, now - changed), now, pixel
        if pixel[1] == gray:
            return longest
        time.sleep(0.001)
    raise TimeoutError(f"The window never showed the level {gray}.")


def reload_milliseconds(shader: Path, screen: Screen, grays: range) -> list[float]:
    times = []
    for gray in grays:
        time.sleep(0.1)
        start = time.perf_counter()
        save_shader(shader, gray)
        wait_for_gray(screen, gray)
        times.append(1000 * (time.perf_counter() - start))
    return times


def report_slow_compile(shader: Path, screen: Screen) -> None:
    """Swaps a moving image for one with much code that never runs."""
    counter = "iFrame % 256"
    save_shader(shader, 100, counter)
    wait_for_gray(screen, 100)
    statements = "".join(f"o += sin(o.yzwx * {i}.5 + p.xyxy);" for i in range(40))
    start = time.perf_counter()
    save_shader(shader, 101, counter, f"for (int i = iFrame; i < 0; i++) {{ {statements} }}")
    stall = wait_for_gray(screen, 101)
    print(f"a slow compile: {1000 * (time.perf_counter() - start):.0f} ms, "
          f"in which the image stood still for {1000 * stall:.0f} ms at most")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="how long to watch the still shader")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, virtual_display(WIDTH, HEIGHT) as screen:
        os.environ["XDG_CACHE_HOME"] = folder
        shader = Path(folder, "still.glsl")
        save_shader(shader, 1)
        with running([options.program, "play", str(shader), "--size", f"{WIDTH}x{HEIGHT}"]) as player:
            wait_for_gray(screen, 1)
            time.sleep(4)  # The controls hide themselves.
            before = cpu_seconds(player.pid)
            time.sleep(options.seconds)
            print(f"still shader: {100 * (cpu_seconds(player.pid) - before) / options.seconds:.3f}% of a core")
            for label in ("new code", "code that is cached"):
                times = reload_milliseconds(shader, screen, range(2, 32))
                print(f"save to screen, {label}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
            report_slow_compile(shader, screen)


if __name__ == "__main__":
    main()
