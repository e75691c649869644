#!/usr/bin/python3
"""Times every command on a small and a large shader, in milliseconds.

Each cell has the first run, with mainimage's cache empty, and the best of the later ones. The driver's own
cache stays as it is. A command that opens a window is timed until its first frame shows.
"""
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.display import Screen, virtual_display
from harness.processes import running
from harness.project import ROOT, argument_parser, corpus_files, read_shader
from harness.server import serving

WIDTH, HEIGHT = 320, 180
SIZE = f"--size {WIDTH}x{HEIGHT}"
COMMANDS = [
    "--version", "check {}", "check {} --portability", f"render {{}} -o x.png {SIZE}",
    *(f"render {{}} -o {out} {SIZE} --frames 5" for out in ("x_%d.jpg", "x.mp4", "x.gif")),
    *(f"port {{}} --to {target} -o {target} --force --no-check"
      for target in ("folder", "shadertoy", "glsl", "webgl", "p5", "unity")),
    "port {} --to glsl -o glsl --force", "compare {0} {0}", f"bench {{}} {SIZE} --frames 2",
    "fetch XsXXDn -o fetched.json",
]


@contextmanager
def fake_shadertoy_with(shader: Path) -> Iterator[None]:
    """Points the program at a loopback server that has this shader under every id."""
    body = json.dumps({"Shader": read_shader(shader)}).encode()
    with serving(lambda _: body) as address:
        os.environ.update(MAINIMAGE_SITE=address, MAINIMAGE_OFFLINE="", SHADERTOY_API_KEY="key")
        yield


def seconds_to_end(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def seconds_until_lit(screen: Screen, is_lit: bool) -> float:
    start = time.perf_counter()
    while any(any(screen.pixel(x, HEIGHT // 3)) for x in range(10, WIDTH, 30)) != is_lit:
        if time.perf_counter() > start + 60:
            raise TimeoutError("The screen did not change within a minute.")
        time.sleep(0.001)
    return time.perf_counter() - start


def cell_of(measure: Callable[[], float], runs: int) -> str:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        try:
            first, *later = [1000 * measure() for _ in range(runs)]
        except subprocess.CalledProcessError as error:
            return f"status {error.returncode}"
    return f"{first:7.0f} {min(later):7.0f}"


def column_of(program: str, shader: Path, screen: Screen, runs: int) -> dict[str, str]:
    def command_of(line: str) -> list[str]:
        return [program, *(word.format(shader) for word in line.split())]

    def first_frame(line: str, then: str = "") -> float:
        seconds_until_lit(screen, False)
        with running(command_of(line), quiet=True):
            seconds = seconds_until_lit(screen, True)
            return seconds_to_end(command_of(then)) if then else seconds

    with fake_shadertoy_with(shader):
        column = {line: cell_of(lambda: seconds_to_end(command_of(line)), runs) for line in COMMANDS}
        for line in (f"play {{}} {SIZE} --no-controls", "kiosk {}"):
            column[line] = cell_of(lambda: first_frame(line), runs)
        column["remote status"] = cell_of(lambda: first_frame("kiosk {}", then="remote status"), runs)
    return column


def largest_without_media(corpus: Path) -> Path:
    return max((file for file in corpus_files(corpus) if b"/media/a/" not in file.read_bytes().replace(b"\\", b"")),
               key=lambda file: file.stat().st_size)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("shaders", nargs="*", type=Path,
                        help="Shadertoy JSON files without media (default: a sample, and the largest of the corpus)")
    parser.add_argument("--runs", type=int, default=2, help="for each cell, at least 2")
    options = parser.parse_args()
    program = str(Path(options.program).resolve())
    shaders = [shader.resolve() for shader in options.shaders or [largest_without_media(options.corpus)]]
    os.environ.setdefault("MESA_SHADER_CACHE_DIR", os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")))
    with tempfile.TemporaryDirectory() as scratch, virtual_display(WIDTH, HEIGHT) as screen:
        os.chdir(scratch)
        os.environ.update(XDG_DATA_HOME=f"{scratch}/data", XDG_STATE_HOME=f"{scratch}/state", XDG_RUNTIME_DIR=scratch,
                          SDL_AUDIODRIVER="dummy")
        if not options.shaders:
            seconds_to_end([program, "port", str(ROOT / "samples/julia.glsl"), "--to", "shadertoy", "-o", "small"])
            shaders.insert(0, next(Path("small").glob("*.json")))
        columns = [column_of(program, shader, screen, options.runs) for shader in shaders]
    print(" " * 56 + "".join(f"{shader.stem[:10]:>20}" for shader in shaders))
    for line in columns[0]:
        print(f"{line.replace('{0}', '{}').replace('{}', 'X'):56}" + "".join(f"{column[line]:>20}" for column in columns))


if __name__ == "__main__":
    main()
