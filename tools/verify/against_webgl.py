#!/usr/bin/python3
"""Draws Shadertoy JSON files with mainimage and with Chromium's WebGL2, and lists where the two disagree.

It needs no reference images, so it works on any shader without live inputs.
"""
import collections
import io
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from harness.browser import Drawing, draw_in_chromium
from harness.display import virtual_display
from harness.project import argument_parser

WIDTH, HEIGHT, START, FRAMES = 128, 72, 3, 2


def verdict(ours: "subprocess.CompletedProcess[bytes]", theirs: Drawing) -> tuple[str, str]:
    if ours.returncode:
        return "both refuse" if theirs.error else "only mainimage refuses", ours.stderr.decode()
    if theirs.error:
        return "only Chromium refuses", theirs.error
    got = np.frombuffer(ours.stdout, np.uint8).reshape(-1, HEIGHT, WIDTH, 4)[-1, :, :, :3].astype(int)
    off = np.abs(got - np.asarray(Image.open(io.BytesIO(theirs.png)).convert("RGB"))).max(axis=2)
    share = (off > 3).mean()
    return ("differ", f"{share:.1%} off") if share > 0.01 else ("agree" if off.any() else "agree to the bit", "")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("shaders", nargs="+", type=Path)
    args = parser.parse_args()
    media = args.corpus / "media"
    with virtual_display():
        drawings = draw_in_chromium(args.shaders, media, {"size": [WIDTH, HEIGHT], "start": START, "frames": FRAMES})
    counts: collections.Counter[str] = collections.Counter()
    for shader, drawing in zip(args.shaders, drawings):
        name, detail = verdict(subprocess.run(
            [args.program, "render", shader, "-o", "-", "--size", f"{WIDTH}x{HEIGHT}", "--start", str(START), "--preroll", "0", "--frames",
             str(FRAMES), "--date", "2020-01-01T12:00:00", "--media", media], capture_output=True, check=False), drawing)
        counts[name] += 1
        if detail:
            print(f"{shader.stem}: {name}: {ascii(detail[:150])}", flush=True)
    print(", ".join(f"{name}: {count}" for name, count in counts.most_common()))


if __name__ == "__main__":
    main()
