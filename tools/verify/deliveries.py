#!/usr/bin/python3
"""Checks tiles, loops, GIFs and a large print on real shaders, with readers that are not ours."""
import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

from harness.project import ROOT, argument_parser, corpus_files


def render(args: argparse.Namespace, shader: Path, output: Path | str, *options: str) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([args.program, "render", shader, "-o", output, "--media", args.corpus / "media", "--stand-ins",
                           "--date", "2020-01-01T12:00:00", *options], capture_output=True, timeout=120, check=True)


def tiles(args: argparse.Namespace, shader: Path, scratch: Path) -> str:
    """The shards of a still are always drawn in tiles, and this size has two in each band."""
    options = ["--size", "1051x37", "--supersample", "2", "--start", "3", "--preroll", "0"]
    render(args, shader, scratch / "whole.png", *options)
    for shard in (1, 2):
        render(args, shader, scratch / f"{shard}.png", *options, "--shard", f"{shard}/2")
    whole, top, bottom = (Image.open(scratch / f"{name}.png").tobytes() for name in ("whole", 1, 2))
    return "equal" if whole == top + bottom else "FAILED: the tiles differ"


def loops(args: argparse.Namespace, shader: Path, _scratch: Path) -> str:
    size = (96, 54)
    result = render(args, shader, "-", "--loop", "--size", "{}x{}".format(*size), "--fps", "30")
    length = size[0] * size[1] * 4
    frames = [Image.frombytes("RGBA", size, result.stdout[at:at + length]) for at in range(0, len(result.stdout), length)]
    seam, *others = (sum(ImageStat.Stat(ImageChops.difference(frames[i - 1], frames[i])).mean) for i in range(len(frames)))
    # The seam is a step like any other, so it can be the largest by a little.
    if seam > 1.1 * max(others, default=seam) + 0.01:
        return f"FAILED: the seam differs by {seam:.2f}, and other frames by {max(others):.2f}"
    return "has a period" if b"repeats every" in result.stderr else "never changes" if not any(others) else "cross-faded"


def on_corpus(args: argparse.Namespace, case: str) -> bool:
    def check(shader: Path) -> str:
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome = {"tiles": tiles, "loops": loops}[case](args, shader, Path(folder))
            except subprocess.TimeoutExpired:
                outcome = "took too long"
            except subprocess.CalledProcessError as error:
                outcome = "FAILED: " + error.stderr.decode()[-200:].strip()
        if outcome.startswith("FAILED"):
            print(shader.stem, outcome, flush=True)
        return outcome.partition(":")[0]

    with ThreadPoolExecutor(args.jobs) as pool:
        outcomes = list(pool.map(check, random.Random(1).sample(corpus_files(args.corpus), args.count)))
    print(f"{case}:", ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in sorted(set(outcomes))), flush=True)
    return "FAILED" not in outcomes


def gifs(args: argparse.Namespace, scratch: Path) -> bool:
    def ffmpeg(*words: str | Path) -> str:
        return subprocess.run(["ffmpeg", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "320x180", "-r", "25", "-i",
                               scratch / "frames", *words], capture_output=True, text=True, check=True).stderr

    def measured(gif: Path) -> tuple[int, float]:
        log = ffmpeg("-i", gif, "-lavfi", "[0]format=gbrp[a];[1]format=gbrp[b];[a][b]psnr", "-f", "null", "-")
        return gif.stat().st_size, float(re.findall(r"average:(\S+)", log)[0])

    holds = True
    for name in ("dunes.glsl", "julia.glsl", "ink"):
        options = ["--size", "320x180", "--fps", "25", "--duration", "2", "--start", "2"]
        (scratch / "frames").write_bytes(render(args, ROOT / "samples" / name, "-", *options).stdout)
        for colors in (256, 64):
            render(args, ROOT / "samples" / name, scratch / "ours.gif", *options, "--colors", str(colors))
            ffmpeg("-vf", f"palettegen={colors}", scratch / "palette.png")
            ffmpeg("-i", scratch / "palette.png", "-lavfi", "paletteuse", scratch / "theirs.gif")
            (size, psnr), (their_size, their_psnr) = measured(scratch / "ours.gif"), measured(scratch / "theirs.gif")
            print(f"GIF of {name} with {colors} colours: {size / their_size:.2f}x FFmpeg's size, "
                  f"{psnr:.1f} dB against {their_psnr:.1f}", flush=True)
            holds &= size <= their_size and psnr >= their_psnr - 0.2
    return holds


def a0_print(args: argparse.Namespace, scratch: Path) -> bool:
    (scratch / "rings.glsl").write_text("void mainImage(out vec4 o, vec2 p) { o = vec4(p / iResolution.xy, sin(length(p) / 9.), 1); }")
    start = time.perf_counter()
    peak = int(subprocess.run(["/usr/bin/time", "-f", "%M", args.program, "render", scratch / "rings.glsl", "-o",
                               scratch / "a0.png", "--size", "9933x14043", "--dpi", "300", "--supersample", "2"],
                              capture_output=True, check=True).stderr.split()[-1])
    print(f"A0 print: {time.perf_counter() - start:.0f} s, {peak / 1024:.0f} MiB at most")
    Image.MAX_IMAGE_PIXELS = None
    image = Image.open(scratch / "a0.png")
    return peak < 1e6 and round(image.info["dpi"][0]) == 300 and image.crop((9932, 0, 9933, 1)).tobytes()[:2] == b"\xff\xff"


def main() -> int:
    cases = ["tiles", "loops", "gifs", "print"]
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--count", type=int, default=40, help="the number of corpus shaders")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [gifs(args, Path(folder)) if case == "gifs" else a0_print(args, Path(folder)) if case == "print"
                   else on_corpus(args, case) for case in args.only]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
