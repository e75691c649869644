"""Runs programs and measures their time."""
import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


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
    """Returns the CPU time of all the process's threads, from the clock that clock_getcpuclockid() would name."""
    return time.clock_gettime((~pid << 3) | 2)


@contextmanager
def running(command: list[str], quiet: bool = False) -> Iterator["subprocess.Popen[bytes]"]:
    """Starts a program with its output piped, and ends it when the block ends."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL if quiet else None) as process:
        try:
            yield process
        finally:
            process.terminate()
