#!/usr/bin/python3
"""Times export and start-up against other ways of making the same files, each as a ratio in one run."""
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness.browser import draw_in_chromium
from harness.display import virtual_display
from harness.processes import Cost, cost_of
from harness.project import ROOT, argument_parser, corpus_files

LIGHT_SHADERS = {
    "gradient": "vec2 uv = p / iResolution.xy; o.rgb = .5 + .5 * cos(iTime + uv.xyx + vec3(0, 2, 4));",
    "rings": "float d = length(p - iResolution.xy / 2.); o.rgb = vec3(.1, .05, .2) / abs(sin(d / 40. - iTime));",
    "tiles": "vec2 q = p / 80. + iTime; o.rgb = fract(floor(q).xyx * vec3(.31, .17, .43)) * step(.1, fract(q.x));",
}
RAW_INPUT = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "1280x720", "-r", "60", "-i", "-"]
SAME_H264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p", "-movflags", "+faststart",
             "-vf", "scale=out_color_matrix=bt709"]


def write_light_shader(name: str, scratch: Path) -> str:
    (scratch / f"{name}.glsl").write_text(f"void mainImage(out vec4 o, vec2 p) {{ {LIGHT_SHADERS[name]} }}")
    return str(scratch / f"{name}.glsl")


def best_of_interleaved(rounds: int, *runs: Callable[[], Cost]) -> list[Cost]:
    results = [[run() for run in runs] for _ in range(rounds)]
    return [min(costs) for costs in zip(*results)]


def against_pipe(program: str, scratch: Path, name: str, output: str, encoding: list[str]) -> None:
    render = [program, "render", write_light_shader(name, scratch), "--frames", "300", "-o"]
    ours, piped = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(2))
    our_cost, piped_cost = best_of_interleaved(2, lambda: cost_of([*render, str(ours / output)]),
                                         lambda: cost_of([*render, "-"], [*RAW_INPUT, *encoding, str(piped / output)]))
    our_bytes, piped_bytes = (sum(file.stat().st_size for file in folder.iterdir()) for folder in (ours, piped))
    print(f"{output} of {name}: {our_cost.seconds:.2f} s against {piped_cost.seconds:.2f} s piped, "
          f"{piped_cost.seconds / our_cost.seconds:.2f}x ({piped_cost.cpu_seconds / our_cost.cpu_seconds:.2f}x in CPU "
          f"time); files {our_bytes / piped_bytes:.2f}x the size", flush=True)


def against_earlier(program: str, earlier: str, scratch: Path, name: str) -> None:
    for output, frames in (("x.png", "1"), ("%04d.png", "120"), ("x.mp4", "120")):
        arguments = ["render", write_light_shader(name, scratch), "--frames", frames, "-o", str(scratch / output)]
        ours, before = best_of_interleaved(15 if frames == "1" else 3, lambda: cost_of([program, *arguments]),
                                           lambda: cost_of([earlier, *arguments]))
        print(f"{output} of {name}: {ours.seconds:.3f} s against {before.seconds:.3f} s before", flush=True)


def start_up(program: str, scratch: Path, corpus: Path, count: int) -> None:
    def render(shader: str, output: str) -> list[str]:
        return [program, "render", shader, "-o", str(scratch / output), "--size", "256x144",
                "--media", str(corpus / "media")]

    def first_png(shader: Path) -> Cost:
        """Times until the PNG arrives and not until the program exits, as is done for Chromium."""
        launch = time.perf_counter()
        with subprocess.Popen(render(str(shader), "pipe.png")):
            assert (scratch / "pipe.png").read_bytes()
            return Cost(time.perf_counter() - launch, 0)

    os.mkfifo(scratch / "pipe.png")
    subprocess.run(["cc", "-O2", "-o", scratch / "bare", ROOT / "tools/benchmark/bare_context.c", "-lEGL"], check=True)
    gradient = write_light_shader("gradient", scratch)
    ours, bare = best_of_interleaved(20, lambda: cost_of(render(gradient, "x.png")), lambda: cost_of([str(scratch / "bare")]))
    print(f"first PNG of the gradient: {ours.seconds * 1e3:.1f} ms, {ours.seconds / bare.seconds:.2f}x the "
          f"{bare.seconds * 1e3:.1f} ms of a bare context", flush=True)

    def in_chromium(shader: Path) -> Cost:
        drawing = draw_in_chromium([shader], corpus / "media", {"size": [256, 144], "start": 0, "frames": 1})[0]
        assert drawing.png, drawing.error
        return Cost(drawing.seconds_since_launch, 0)

    with virtual_display():  # The first round warms every cache.
        pairs = [best_of_interleaved(2, lambda: first_png(shader), lambda: in_chromium(shader))
                 for shader in random.Random(1).sample(corpus_files(corpus), count)]
    print(f"first PNG, median of {count} corpus shaders: {statistics.median(a.seconds for a, _ in pairs) * 1e3:.0f} ms "
          f"against {statistics.median(b.seconds for _, b in pairs) * 1e3:.0f} ms in Chromium; median ratio "
          f"{statistics.median(b.seconds / a.seconds for a, b in pairs):.1f}x")


def memory(program: str, scratch: Path) -> None:
    for output in ("%04d.png", "x.mp4"):
        peaks = [int(subprocess.run(
            ["/usr/bin/time", "-f", "%M", program, "render", write_light_shader("gradient", scratch), "--size", "640x360",
             "--frames", frames, "-o", scratch / output], capture_output=True, check=True).stderr.split()[-1])
            for frames in ("1", "300", "3000")]
        print(f"peak memory for {output}: {peaks[1] / 1024:.1f} MiB for 300 frames, {peaks[2] / 1024:.1f} for 3,000")


def main() -> None:
    cases = ["png", "h264", "start", "memory"]
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--count", type=int, default=31, help="the number of corpus shaders to time the start-up of")
    parser.add_argument("--earlier", help="only compare with this earlier build of the program")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if args.earlier:
            for name in LIGHT_SHADERS:
                against_earlier(args.program, args.earlier, scratch, name)
            return
        for name in LIGHT_SHADERS:
            if "png" in args.only:
                against_pipe(args.program, scratch, name, "%04d.png", [])
            if "h264" in args.only:
                against_pipe(args.program, scratch, name, "x.mp4", SAME_H264)
        if "start" in args.only:
            start_up(args.program, scratch, args.corpus, args.count)
        if "memory" in args.only:
            memory(args.program, scratch)


if __name__ == "__main__":
    main()
