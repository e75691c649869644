#!/usr/bin/python3
"""Times the library's calls in milliseconds, from a host that links the shared library.

"state" is what a call spends on saving and restoring the host's GL state. "program" is `mainimage bench`
for the same frame, which "render" should equal; "draw" adds the copy into the host's framebuffer.
"""
import json
import subprocess
import tempfile
from pathlib import Path

from harness.project import ROOT, argument_parser

GRADIENT = "void mainImage(out vec4 o, vec2 p) { o = .5 + .5 * cos(iTime + p.xyxy / iResolution.y); }"


def build_host(program: Path, folder: Path) -> Path:
    """Builds library_host.cpp against the library in the program's build folder."""
    library = program.parent / "runtime/api"
    subprocess.run(["c++", "-std=c++17", "-O2", "-o", folder / "host", ROOT / "tools/benchmark/library_host.cpp",
                    f"-I{ROOT}/runtime/api/include", f"-L{library}", f"-Wl,-rpath,{library}",
                    "-lmainimage", "-lEGL", "-lGLESv2"], check=True)
    return folder / "host"


def main() -> None:
    program = Path(argument_parser(__doc__).parse_args().program).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        host, gradient = build_host(program, Path(scratch)), Path(scratch, "gradient.glsl")
        gradient.write_text(GRADIENT)
        for shader, width, height, frames in ((gradient, 16, 16, 1000), (gradient, 1920, 1080, 30),
                                              (ROOT / "samples/ink", 640, 360, 10)):
            runs = [subprocess.check_output([host, shader, str(width), str(height), str(frames), scratch], text=True)
                    for _ in range(4)][1:]  # The first warms the caches.
            rows = [dict(line.split("\t") for line in run.splitlines()) for run in runs]
            best = {name: min(float(row[name]) for row in rows) for name in rows[0]}
            best["program"] = json.loads(subprocess.check_output(
                [program, "bench", shader, "--json", "--size", f"{width}x{height}", "--frames", str(frames)]))["frame_ms"]
            print(f"{shader.stem} at {width}x{height}: " + ", ".join(f"{name} {ms:.3g}" for name, ms in best.items()))


if __name__ == "__main__":
    main()
