"""What the benchmarks share."""
import argparse
import csv
import os
import resource
import subprocess
import time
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
