#!/usr/bin/python3
"""Compares the compute and the fragment back end on this machine's GPU: speed and images.

Images agree when at most 1% of their pixels are off by more than 3 of 255 in a channel.
"""
import json
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from harness.project import argument_parser, corpus_files


def quartiles(ratios: list[float]) -> str:
    low, median, high = statistics.quantiles(ratios, n=4)
    return f"median {median:.1f}x, quartiles {low:.1f} and {high:.1f}, lowest {min(ratios):.2f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--group", default="popular", help="empty for the whole corpus")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", default="8")
    parser.add_argument("--only", choices=["images", "speed"])
    parser.add_argument("--keep", type=Path, help="a folder for each run's figures, and the images that differ")
    args = parser.parse_args()
    files = corpus_files(args.corpus, args.group)
    shared = ["--size", args.size, "--start", "3", "--preroll", "0", "--media", str(args.corpus / "media")]

    def difference(file: Path) -> tuple[float, bool]:
        """The share of pixels past the tolerance, and whether all bytes are equal."""
        with tempfile.TemporaryDirectory() as scratch:
            images = []
            for backend in ("fragment", "auto"):
                subprocess.run([args.program, "render", str(file), "-o", f"{scratch}/x.png", "--frames", "4", *shared,
                                "--date", "2020-01-01T12:00:00", "--backend", backend], check=True)
                images.append(np.asarray(Image.open(f"{scratch}/x.png")).astype(np.int16))
        off = np.abs(images[0] - images[1]).max(axis=2)
        share = float((off > 3).mean())
        if share > 0.01 and args.keep:
            sheet = np.hstack([*images, np.clip(8 * np.abs(images[0] - images[1]), 0, 255)])
            Image.fromarray(sheet.astype(np.uint8)).save(args.keep / f"{file.stem}.png")
        return share, not off.any()

    def bench(backend: str) -> list[dict[str, Any]]:
        lines = subprocess.run([args.program, "bench", *map(str, files), "--json", "--frames", args.frames, *shared,
                                "--backend", backend], check=True, stdout=subprocess.PIPE, text=True).stdout
        if args.keep:
            (args.keep / f"{backend}.jsonl").write_text(lines)
        return [json.loads(line) for line in lines.splitlines()]

    # Let auto measure while the GPU is idle.
    subprocess.run([args.program, "render", str(files[0]), "-o", "-", *shared], check=True, stdout=subprocess.DEVNULL)
    if args.only != "speed":
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            differences = list(pool.map(difference, files))
        for file, (share, _) in zip(files, differences):
            if share > 0.01:
                print(f"{file.stem}: {share:.1%} off")
        print(f"images: {sum(share <= 0.01 for share, _ in differences)} of {len(files)} agree, "
              f"{sum(same for _, same in differences)} to the bit", flush=True)
    if args.only != "images":
        runs = list(zip(bench("fragment"), bench("auto")))
        # A still shader is drawn once, so its later frames take no time on either back end.
        moving = [(fragment, auto) for fragment, auto in runs if any(step["gpu_ms"] for step in fragment["passes"])]
        steps = [step["backend"] for _, auto in runs for step in auto["passes"]]
        print(f"{runs[0][0]['renderer']}, {args.size}: {len(moving)} of {len(runs)} shaders move; "
              f"auto runs {steps.count('compute')} of {len(steps)} passes as compute")
        print("frame time:", quartiles([fragment["frame_ms"] / auto["frame_ms"] for fragment, auto in moving]))
        print("delivered to memory:",
              quartiles([fragment["plain_readback_ms"] / auto["delivered_ms"] for fragment, auto in moving]))


if __name__ == "__main__":
    main()
