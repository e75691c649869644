#!/usr/bin/python3
"""Measures how soon a gallery of 3,000 shaders can be scrolled and searched, and what it costs while idle."""
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness.display import Screen, virtual_display, wait_until
from harness.processes import cpu_seconds, running
from harness.project import argument_parser

WIDTH, HEIGHT = 1280, 720
BACKGROUND = bytes([18, 18, 23])
CAPTION = bytes([34, 34, 41])
MAGENTA = bytes([255, 0, 255])
SAMPLES = Path(__file__).resolve().parents[2] / "samples"


def write_shader(path: Path, code: str, description: str) -> None:
    info = {"name": path.stem, "username": "benchmark", "description": description}
    path.write_text(json.dumps({"ver": "0.1", "info": info, "renderpass": [{"type": "image", "code": code}]}))


def fill(folder: Path, shaders: Path | None) -> None:
    """The shader to search for comes last, and only its description has the word."""
    folder.mkdir()
    if shaders:
        for file in shaders.iterdir():
            (folder / file.name).symlink_to(file.resolve())
    else:
        code = (SAMPLES / "dunes.glsl").read_text()
        for number in range(2999):
            write_shader(folder / f"{number:04}.json", code, f"Copy {number} of a sample")
    write_shader(folder / "~last.json", "void mainImage(out vec4 o, vec2 p) { o = vec4(1, 0, 1, 1); }", "qxz")


def xdotool(*words: str) -> None:
    subprocess.run(["xdotool", *words], check=True)


def shows_tiles(screen: Screen) -> bool:
    return screen.pixel(2, 2) == BACKGROUND and any(screen.pixel(15, y) == CAPTION for y in range(150, 300, 10))


def milliseconds_from_launch(command: list[str], screen: Screen) -> list[float]:
    """Returns when the grid showed, when it had scrolled to its end, and when the shader that was searched for played."""
    def scroll_bar_end() -> bytes:
        return screen.pixel(WIDTH - 19, HEIGHT - 46)

    wait_until(lambda: screen.pixel(2, 2) == bytes(3))
    start = time.perf_counter()
    with running(command, quiet=True):
        times = [wait_until(lambda: shows_tiles(screen))]
        xdotool("search", "--onlyvisible", "--name", "mainimage$", "windowfocus", "%1", "key", "--delay", "0", "End")
        times.append(wait_until(lambda: min(scroll_bar_end()) > 60))
        xdotool("key", "--delay", "0", "q", "x", "z", "Return")
        times.append(wait_until(lambda: screen.middle() == MAGENTA))
    return [1000 * (each - start) for each in times]


def has_children(pid: int) -> bool:
    return any(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children"))


def report_idle_cost(command: list[str], screen: Screen, seconds: float) -> None:
    with running(command, quiet=True) as player:
        wait_until(lambda: shows_tiles(screen))
        time.sleep(2)
        while has_children(player.pid):  # They end a few seconds after the last thumbnail.
            time.sleep(1)
        before = cpu_seconds(player.pid)
        time.sleep(seconds)
        print(f"idle gallery: {100 * (cpu_seconds(player.pid) - before) / seconds:.3f}% of a core")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--shaders", type=Path, help="a folder of real shaders, in place of copies of a sample")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=20, help="how long to watch the idle gallery")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, virtual_display(WIDTH, HEIGHT) as screen:
        folder = Path(name)
        fill(folder / "shaders", options.shaders)
        os.environ["XDG_STATE_HOME"] = name
        command = [options.program, "play", str(folder / "shaders"), "--size", f"{WIDTH}x{HEIGHT}"]
        xdotool("mousemove", "2", "2")
        for label in ("empty cache", "second opening"):
            runs = []
            for run in range(options.runs):
                os.environ["XDG_CACHE_HOME"] = str(folder / f"cache{run}")
                runs.append(milliseconds_from_launch(command, screen))
            shown, scrolled, found = (statistics.median(times) for times in zip(*runs))
            print(f"{label}, from launch: grid {shown:.0f} ms, scrolled to the end {scrolled:.0f} ms, "
                  f"found and playing {found:.0f} ms", flush=True)
        if options.seconds:
            report_idle_cost(command, screen, options.seconds)


if __name__ == "__main__":
    main()
