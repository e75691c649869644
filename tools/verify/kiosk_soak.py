#!/usr/bin/python3
"""Runs a kiosk for a long time on corpus shaders, and reports leaks and how long the screen stood still.

For the first two thirds one renderer runs undisturbed, so that a leak would show. Then faults are injected.
Exits with 1 if memory, descriptors or GL objects have grown, or the screen has stood still for over 10 s.
"""
import itertools
import os
import random
import shutil
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from harness.display import Screen, virtual_display
from harness.kiosk import Kiosk, Status, running_kiosk
from harness.project import ROOT, argument_parser, corpus_files

WIDTH, HEIGHT = 160, 90
MAX_STILL_SECONDS = 10
MEMORY_LIMIT_MIB = 600
PLAYLIST = 'shuffle = true\nduration = 1.5\nfade = 0.4\nfps = 8\nwander = true\n[[play]]\nsource = "shaders"\n'

BAD_SHADERS = {
    "hangs.glsl": "void mainImage(out vec4 o, vec2 p) { o = p.xyxy; for (int i = 0; i < 60000 * int(iDate.x > 2e3); i++) {"
                  + "o = sin(o.yzwx * 3.) + cos(o);" * 12 + "} }",
    "uses_memory.glsl": '#iChannel0 "file://huge.png"\nvoid mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }',
    "broken.glsl": "void mainImage(out vec4 o, vec2 p) { o = nonsense; }",
    "spreads_nan.glsl": '#iChannel0 "self"\nvoid mainImage(out vec4 o, vec2 p) {\n'
                   "  o = texelFetch(iChannel0, ivec2(p), 0) + (iFrame == 2 ? uintBitsToFloat(0x7fc00000u) : .1); }",
}


def huge_png(side: int = 12000) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(bytes((side + 1) * side), 1)) + chunk(b"IEND", b""))


class GapMeter(threading.Thread):
    """Measures the longest time for which the screen has not changed."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self.screen, self.longest, self.done = screen, 0.0, threading.Event()

    def run(self) -> None:
        last, changed = b"", time.monotonic()
        while not self.done.wait(0.1):
            pixels = b"".join(self.screen.pixel(x, y) for x in range(5, WIDTH, 25) for y in range(5, HEIGHT, 20))
            self.longest = max(self.longest, time.monotonic() - changed)
            if pixels != last:
                last, changed = pixels, time.monotonic()


def footprint(kiosk: Kiosk, status: Status) -> dict[str, float]:
    figures = {"GL objects": float(struct.unpack("i", Path(os.environ["GL_OBJECT_COUNT_FILE"]).read_bytes())[0])}
    for name, pid in (("renderer", status["renderer"]["pid"]), ("supervisor", kiosk.pid)):
        figures[f"{name} MiB"] = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
        figures[f"{name} descriptors"] = len(os.listdir(f"/proc/{pid}/fd"))
    return figures


def stays_flat(kiosk: Kiosk, until: float) -> bool:
    """Compares each shader with itself, between the second quarter of the run and the last."""
    samples: list[tuple[str, dict[str, float]]] = []
    status = kiosk.ask("status")
    while time.monotonic() < until:
        time.sleep(0.2)
        now = kiosk.ask("status")
        if now["shader"] and not now["fading"] and not now["loading"] and now["changes"] != status["changes"]:
            status = now
            samples.append((status["shader"]["file"], footprint(kiosk, status)))
    print(f"undisturbed:  {status['changes']} changes among {status['count']} shaders, {status['faults']} faults")
    quarter, is_flat = len(samples) // 4, status["faults"] == 0
    for name in samples[0][1]:
        early, late = ({file: figures[name] for file, figures in part}
                       for part in (samples[quarter:2 * quarter], samples[-quarter:]))
        both = early.keys() & late.keys()
        before, after = (statistics.median(part[file] for file in both) for part in (early, late))
        print(f"  {name}: {before:.1f} in the second quarter, {after:.1f} in the last", flush=True)
        is_flat &= after <= before * 1.05 if name.endswith("MiB") else after <= before + 1
    return bool(is_flat)


def inject_faults(kiosk: Kiosk, folder: Path, is_over: Callable[[Status], object]) -> None:
    recoveries: dict[str, list[float]] = defaultdict(list)
    for name, code in BAD_SHADERS.items():
        (folder / "shaders" / name).write_text(code)
    for number in itertools.cycle((signal.SIGKILL, signal.SIGSTOP, signal.SIGSEGV)):
        (folder / "show.toml").write_text("fade = [" if number == signal.SIGKILL else PLAYLIST)
        (kiosk.state_folder / "state.json").write_text("{ damaged")
        for name in BAD_SHADERS:
            kiosk.ask("go", name)
            time.sleep(10)
        status = kiosk.wait_until(lambda status: status["shader"] and Path(status["shader"]["file"]).name not in BAD_SHADERS)
        if is_over(status):
            break
        start, victim = time.monotonic(), status["renderer"]["pid"]
        os.kill(victim, number)
        kiosk.wait_until(lambda status: status["shader"] and status["renderer"]["pid"] != victim)
        recoveries[number.name].append(time.monotonic() - start)
    print(f"in all: {status['changes']} changes and {status['faults']} faults in {status['uptime'] / 60:.1f} minutes")
    for name, times in recoveries.items():
        print(f"  {name} to the next shader: median {statistics.median(times):.1f} s, worst {max(times):.1f} s of {len(times)}")
    for shader in status["leftOut"]:
        print(f"  {shader['as']}: {Path(shader['file']).name}: {shader['reason']}")
    print("  at the end:", ", ".join(f"{name} {value:.1f}" for name, value in footprint(kiosk, status).items() if "supervisor" in name))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--changes", type=int, default=500, help="go on until there have been so many")
    parser.add_argument("--shaders", type=int, default=40, help="how many of the corpus to play")
    parser.add_argument("--log", type=Path, help="where to leave a copy of the kiosk's log")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, virtual_display(WIDTH, HEIGHT) as screen:
        folder = Path(name)
        (folder / "shaders").mkdir()
        # On llvmpipe a frame of Cube A can take seconds at any size, which would count as a hang.
        sample = random.Random(1).sample(corpus_files(options.corpus), options.shaders)
        for file in set(sample) - set(corpus_files(options.corpus, "cubemap-pass")):
            shutil.copy(file, folder / "shaders")
        (folder / "shaders/huge.png").write_bytes(huge_png())
        (folder / "show.toml").write_text(PLAYLIST)
        counter = folder / "count_gl_objects.so"
        subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", "-o", counter, ROOT / "tools/verify/count_gl_objects.cpp"], check=True)
        os.environ.update(LD_PRELOAD=str(counter), GL_OBJECT_COUNT_FILE=str(folder / "gl-objects"))
        with running_kiosk(options.program, folder, str(folder / "show.toml"), "--media", str(options.corpus / "media"),
                           "--memory-limit", str(MEMORY_LIMIT_MIB)) as kiosk:
            gaps, start = GapMeter(screen), time.monotonic()
            gaps.start()
            try:
                is_flat = stays_flat(kiosk, start + 40 * options.minutes)
                print(f"  the screen stood still for {gaps.longest:.1f} s at most", flush=True)
                inject_faults(kiosk, folder, lambda status: status["changes"] >= options.changes
                              and time.monotonic() >= start + 60 * options.minutes)
            finally:
                gaps.done.set()
                gaps.join()
                if options.log:
                    shutil.copy(kiosk.state_folder / "log.txt", options.log)
    print(f"  the screen stood still for {gaps.longest:.1f} s at most")
    sys.exit(0 if is_flat and gaps.longest <= MAX_STILL_SECONDS else 1)


if __name__ == "__main__":
    main()
