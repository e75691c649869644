#!/usr/bin/python3
"""Times audio and video inputs, in a window on an X server and a PulseAudio server of its own.

The window is watched from outside, by grabbing its pixels, and the audio by recording the null sink.
"""
import contextlib
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.display import virtual_display
from harness.processes import cost_of, running
from harness.project import ROOT, argument_parser

WIDTH, HEIGHT = 320, 180
BITS = 10
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
SHOW_VIDEO = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy); }"


@contextlib.contextmanager
def watching(command: list[str], size: int) -> Iterator[list[tuple[float, bytes]]]:
    """Yields a growing list of the command's output, in pieces of `size` bytes with their arrival times."""
    pieces: list[tuple[float, bytes]] = []
    with running(command, quiet=True) as child:
        def collect() -> None:
            while child.stdout and len(piece := child.stdout.read(size)) == size:
                pieces.append((time.perf_counter(), piece))

        reader = threading.Thread(target=collect)
        reader.start()
        try:
            wait_for(lambda: bool(pieces))
            yield pieces
        finally:
            child.kill()
            reader.join()


def wait_for(holds: Callable[[], bool]) -> None:
    deadline = time.perf_counter() + 30
    while not holds():
        if time.perf_counter() > deadline:
            raise TimeoutError
        time.sleep(0.02)


def watching_window() -> contextlib.AbstractContextManager[list[tuple[float, bytes]]]:
    """Watches one row of pixels, a third of the way down, 120 times a second."""
    return watching([*FFMPEG, "-probesize", "32", "-f", "x11grab", "-draw_mouse", "0", "-framerate", "120",
                     "-video_size", f"{WIDTH}x1", "-i", f"{os.environ['DISPLAY']}+0,{HEIGHT // 3}", "-fps_mode",
                     "passthrough", "-pix_fmt", "gray", "-f", "rawvideo", "-flush_packets", "1", "-"], WIDTH)


def megabytes(process: int) -> float:
    """Returns the resident memory of a process and its children."""
    with contextlib.suppress(OSError):
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = subprocess.run(["pgrep", "-P", str(process)], stdout=subprocess.PIPE, check=False).stdout.split()
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(megabytes(int(child)) for child in children)
    return 0


def make_video(path: Path, rate: int, seconds: int) -> None:
    """Writes a moving test pattern, with each frame's number as bars across it."""
    bars = (f"color=s={BITS}x1:r={rate},format=gray,geq='255*mod(floor(N/pow(2,X)),2)':interpolation=nearest,"
            "scale=1920:200:flags=neighbor")
    subprocess.run([*FFMPEG, "-filter_complex", f"testsrc2=s=1920x1080:r={rate}[card];{bars}[bars];"
                    "[card][bars]overlay=0:260", "-t", str(seconds), "-preset", "superfast", "-crf", "26", str(path)],
                   check=True)


def time_video(program: str, folder: Path, rate: int, seconds: int) -> None:
    video, shader = folder / "video.mp4", folder / "video.glsl"
    make_video(video, rate, 5)
    shader.write_text('#iChannel0 "file://video.mp4"\n' + SHOW_VIDEO)
    size = ["--size", f"{WIDTH}x{HEIGHT}"]
    with watching_window() as rows, running([program, "play", str(shader), *size, "--no-controls"]) as player:
        time.sleep(2)
        first, memory = len(rows), []
        for _ in range(seconds):
            time.sleep(1)
            memory.append(megabytes(player.pid))
        seen = rows[first:]
    numbers = [[row[(2 * bit + 1) * WIDTH // (2 * BITS)] > 127 for bit in range(BITS)] for _, row in seen]
    shown = sum(before != after for before, after in zip(numbers, numbers[1:]))
    print(f"1080p at {rate} a second, in the window: {shown / (seen[-1][0] - seen[0][0]):.1f} frames a second shown")
    print(f"  memory with ffmpeg, in MB: {statistics.median(memory[:5]):.0f} in the first loop, "
          f"{statistics.median(memory[-5:]):.0f} in the last, {max(memory):.0f} at most")
    cost = cost_of([program, "render", str(shader), "-o", "-", *size, "--fps", str(rate), "--duration", "5"])
    print(f"  in render: {5 * rate / cost.seconds:.0f} frames a second")


def time_first_sound(program: str, folder: Path) -> None:
    (folder / "sound.glsl").write_text("vec2 mainSound(int samp, float time) { return vec2(sin(2764. * time)); }")
    (folder / "image.glsl").write_text('// @mainimage pass "Sound" "sound.glsl"\n'
                                       "void mainImage(out vec4 o, vec2 p) { o = vec4(1); }")
    delays = []
    for _ in range(5):
        with (watching_window() as rows,
              watching(["parec", "--device=out.monitor", "--latency-msec=10"], 512) as sound,
              running([program, "play", str(folder / "image.glsl"), "--size", f"{WIDTH}x{HEIGHT}", "--no-controls"])):
            def firsts() -> list[float]:
                return ([arrival for arrival, row in rows if row[WIDTH // 2] > 200][:1] +
                        [arrival for arrival, levels in sound if any(levels)][:1])

            wait_for(lambda: len(firsts()) == 2)
            delays.append(1000 * (firsts()[1] - firsts()[0]))
        time.sleep(0.2)
    print(f"first sound after the first frame: median {statistics.median(delays):.0f} ms, at most {max(delays):.0f} ms")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rate", type=int, default=30, help="the video's frames a second")
    parser.add_argument("--seconds", type=int, default=15, help="how long to watch the video")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as servers:
        folder = Path(scratch)
        os.environ.update(HOME=scratch, PULSE_RUNTIME_PATH=scratch, PULSE_SERVER=f"unix:{scratch}/socket",
                          SDL_AUDIODRIVER="pulseaudio", DBUS_SESSION_BUS_ADDRESS=f"unix:path={scratch}/no-bus")
        servers.enter_context(virtual_display(WIDTH, HEIGHT))
        servers.enter_context(running([
            "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L",
            "module-null-sink sink_name=out norewinds=1", "-L",
            f"module-native-protocol-unix auth-anonymous=1 socket={scratch}/socket"], quiet=True))
        wait_for((folder / "socket").exists)

        time_first_sound(args.program, folder)
        time_video(args.program, folder, args.rate, args.seconds)
        cost = cost_of([args.program, "render", str(ROOT / "samples/chimes"), "-o", f"{scratch}/a.wav"])
        print(f"60 s of samples/chimes to WAV: {cost.seconds:.2f} s")


if __name__ == "__main__":
    main()
