#!/usr/bin/python3
"""Measures `--backend auto` against `--backend fragment`, on the driver that the program chooses.

speed   Wall time and CPU time of a frame.
images  They agree when at most 1% of a frame's pixels are off by more than 3 of 255 in a channel.
cold    One PNG with empty caches, against the program given as --earlier, or else against `fragment`.
png     600 PNGs of samples/dunes.glsl.

To measure another Mesa, name its JSON file in __EGL_VENDOR_LIBRARY_FILENAMES. Give it a MESA_SHADER_CACHE_DIR of
its own: Mesa 22 shortens the cache's index, which crashes a Mesa 26 that is running.
"""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from harness.processes import Cost, cost_of
from harness.project import ROOT, argument_parser, corpus_files

PARTS = ["speed", "images", "cold", "png"]
SLOWER = 1 / 1.05
T = TypeVar("T")


def summary(speeds: dict[str, float]) -> str:
    low, median, high = statistics.quantiles(speeds.values(), n=4)
    slower = [f"{name} {speed:.2f}" for name, speed in speeds.items() if speed < SLOWER]
    return (f"median {median:.2f}x, quartiles {low:.2f} and {high:.2f}, lowest {min(speeds.values()):.2f}; "
            f"over 5% slower: {', '.join(slower) or 'none'}")


def run_each(args: argparse.Namespace, ways: dict[str, Callable[[], T]]) -> dict[str, T]:
    """Runs the functions back to back, or at once with --together, so that the machine's load affects them alike."""
    with ThreadPoolExecutor(len(ways) if args.together else 1) as pool:
        futures = {name: pool.submit(run) for name, run in ways.items()}
    return {name: future.result() for name, future in futures.items()}


def job_options(args: argparse.Namespace) -> list[str]:
    return ["--size", args.size, "--start", "3", "--preroll", "0", "--media", str(args.corpus / "media")]


def measure_speed(args: argparse.Namespace, files: list[Path]) -> None:
    def bench(program: str, backend: str, file: Path) -> dict[str, Any]:
        line = subprocess.run([program, "bench", str(file), "--json", "--frames", args.frames, *job_options(args),
                               "--backend", backend], check=False, stdout=subprocess.PIPE).stdout
        result: dict[str, Any] = json.loads(line)
        return result

    ways = {"auto": (args.program, "auto"), "fragment": (args.program, "fragment")}
    if args.earlier:
        ways["earlier"] = (args.earlier, "auto")
    runs = {file.stem: run_each(args, {way: partial(bench, *ways[way], file) for way in ways}) for file in files}
    if args.keep:
        (args.keep / "speed.json").write_text(json.dumps(runs))
    # A still shader is drawn once, so its later frames take no time on either back end.
    moving = {name: run for name, run in runs.items()
              if run["fragment"]["ok"] and any(step["gpu_ms"] for step in run["fragment"]["passes"])}
    autos = [run["auto"] for run in moving.values()]
    steps = [step["backend"] for auto in autos for step in auto["passes"]]
    print(f"{autos[0]['renderer']}, {args.size}: {len(moving)} of {len(runs)} shaders move. auto gives "
          f"{sum(auto['wide_vectors'] for auto in autos)} wide vectors, optimises "
          f"{sum(auto['optimized'] for auto in autos)}, and runs {steps.count('compute')} of {len(steps)} passes as compute")
    rows = [("frame time", "fragment", "frame_ms", "frame_ms"),
            ("CPU time of a frame", "fragment", "frame_cpu_ms", "frame_cpu_ms"),
            ("delivered to memory", "fragment", "plain_readback_ms", "delivered_ms"),
            ("frame time against --earlier", "earlier", "frame_ms", "frame_ms")]
    for label, way, theirs, ours in rows:
        if way in ways:
            print(f"{label}:", summary({name: run[way][theirs] / run["auto"][ours] for name, run in moving.items()}))


def compare_images(args: argparse.Namespace, files: list[Path]) -> None:
    width, height = map(int, args.size.split("x"))

    def difference(file: Path) -> tuple[float, bool]:
        """Returns the largest share of a frame's pixels past the tolerance, and whether all bytes are equal."""
        outputs = [subprocess.run([args.program, "render", str(file), "-o", "-", "--frames", "4", *job_options(args),
                                   "--date", "2020-01-01T12:00:00", "--backend", backend],
                                  check=True, stdout=subprocess.PIPE).stdout for backend in ("fragment", "auto")]
        fragment, auto = (np.frombuffer(raw, np.uint8).reshape(-1, height, width, 4).astype(np.int16) for raw in outputs)
        off = np.abs(fragment - auto)
        shares = (off.max(axis=3) > 3).mean(axis=(1, 2))
        if shares.max() > 0.01 and args.keep:
            worst = shares.argmax()
            sheet = np.hstack([fragment[worst], auto[worst], np.clip(8 * off[worst], 0, 255)])
            Image.fromarray(sheet[:, :, :3].astype(np.uint8)).save(args.keep / f"{file.stem}.png")
        return float(shares.max()), not off.any()

    difference(files[0])  # This lets auto measure the driver while the machine is idle.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        differences = list(pool.map(difference, files))
    for file, (share, _) in zip(files, differences):
        if share > 0.01:
            print(f"{file.stem}: {share:.1%} off")
    print(f"images: {sum(share <= 0.01 for share, _ in differences)} of {len(files)} agree, "
          f"{sum(same for _, same in differences)} to the bit")


def measure_cold_start(args: argparse.Namespace, files: list[Path]) -> None:
    def first_png(program: str, backend: str, file: Path) -> Cost:
        with tempfile.TemporaryDirectory() as scratch:
            return cost_of(["env", f"XDG_CACHE_HOME={scratch}", program, "render", str(file), "-o", f"{scratch}/x.png",
                            *job_options(args), "--backend", backend])

    baseline = (args.earlier, "auto") if args.earlier else (args.program, "fragment")
    runs = {file.stem: run_each(args, {"old": partial(first_png, *baseline, file),
                                       "new": partial(first_png, args.program, "auto", file)}) for file in files}
    print("cold first frame:", summary({name: run["old"].seconds / run["new"].seconds for name, run in runs.items()}))
    print("its CPU time:", summary({name: run["old"].cpu_seconds / run["new"].cpu_seconds for name, run in runs.items()}))


def measure_pngs(args: argparse.Namespace) -> None:
    def export(program: str) -> tuple[Cost, int]:
        with tempfile.TemporaryDirectory() as scratch:
            cost = cost_of([program, "render", str(ROOT / "samples/dunes.glsl"), "-o", f"{scratch}/%d.png",
                            "--size", args.size, "--frames", args.pngs])
            return cost, sum(file.stat().st_size for file in Path(scratch).iterdir())

    for program in [args.earlier, args.program] if args.earlier else [args.program]:
        cost, size = min(export(program) for _ in range(2))
        print(f"{args.pngs} PNGs by {program}: {cost.seconds:.2f} s, {cost.cpu_seconds:.2f} s of CPU time, "
              f"{size / 1e6:.1f} MB")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--group", default="popular", help="empty for the whole corpus")
    parser.add_argument("--shaders", type=Path, help="a folder of Shadertoy JSON files, in place of a group")
    parser.add_argument("--every", type=int, default=1, help="take only one shader in this many")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", default="8")
    parser.add_argument("--together", action="store_true",
                        help="on a shared machine, run the compared commands at once on one core; only CPU times are then valid")
    parser.add_argument("--pngs", default="600")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--earlier", help="an earlier program, which auto must not be slower than")
    parser.add_argument("--keep", type=Path, help="a folder for each run's figures, and the images that differ")
    args = parser.parse_args()
    if args.together:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    files = sorted(args.shaders.rglob("*.json")) if args.shaders else corpus_files(args.corpus, args.group)
    for part, measure in {"speed": measure_speed, "images": compare_images, "cold": measure_cold_start}.items():
        if part in args.only:
            measure(args, files[::args.every])
    if "png" in args.only:
        measure_pngs(args)


if __name__ == "__main__":
    main()
