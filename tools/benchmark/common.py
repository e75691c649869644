"""What the benchmarks share."""
import argparse
import csv
import os
import resource
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

os.environ["MAINIMAGE_OFFLINE"] = "1"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default=str(ROOT / "build/mainimage"))
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared/corpus",
                        help="a folder with index.tsv, json/ and media/")
    return parser


def corpus_files(corpus: Path, group: str | None = None) -> list[Path]:
    """The shaders of one group, or all that have a picture as their reference."""
    with open(corpus / "index.tsv", encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [corpus / "json" / f"{row['id']}.json" for row in rows
            if (row["group"] == group if group else row["group"] != "audio")]


@dataclass(order=True)
class Cost:
    seconds: float
    cpu_seconds: float


def cost_of(*pipeline: list[str]) -> Cost:
    """Runs the commands with the output of each piped into the next."""
    def cpu_so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu = time.perf_counter(), cpu_so_far()
    processes: list[subprocess.Popen[bytes]] = []
    for command in pipeline:
        processes.append(subprocess.Popen(command, stdin=processes[-1].stdout if processes else subprocess.DEVNULL,
                                          stdout=subprocess.DEVNULL if command is pipeline[-1] else subprocess.PIPE))
    for process in processes:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - start, cpu_so_far() - cpu)


def cpu_seconds(pid: int) -> float:
    """Of all its threads, from the clock that clock_getcpuclockid() would name."""
    return time.clock_gettime((~pid << 3) | 2)


@contextmanager
def running(command: list[str], quiet: bool = False) -> Iterator["subprocess.Popen[bytes]"]:
    """A program that is ended with the block, and whose output is a pipe."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL if quiet else None) as process:
        try:
            yield process
        finally:
            process.terminate()


class Screen:
    """The pixels of a virtual display, read from the XWD file that Xvfb keeps them in."""

    def __init__(self, file: int) -> None:
        header = struct.unpack(">25I", os.pread(file, 100, 0))
        self._file, self._start, self._row_bytes = file, header[0] + 12 * header[19], header[12]
        self.width, self.height = header[4], header[5]

    def pixel(self, x: int, y: int) -> bytes:
        """Red, green and blue, counted from the top left."""
        return os.pread(self._file, 3, self._start + y * self._row_bytes + 4 * x)[::-1]

    def middle(self) -> bytes:
        return self.pixel(self.width // 2, self.height // 2)


@contextmanager
def virtual_display(width: int = 1280, height: int = 720) -> Iterator[Screen]:
    """An X server of our own, on which every program that is started within the block appears."""
    with (tempfile.TemporaryDirectory() as folder,
          running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", folder,
                   "-screen", "0", f"{width}x{height}x24"]) as server):
        assert server.stdout
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        with open(Path(folder, "Xvfb_screen0"), "rb") as file:
            yield Screen(file.fileno())
