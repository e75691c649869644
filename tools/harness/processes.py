"""Runs programs and measures their time."""
import os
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
    start, cpu = time.perf_counter(), 0.0
    processes: list[subprocess.Popen[bytes]] = []
    for command in pipeline:
        processes.append(subprocess.Popen(command, stdin=processes[-1].stdout if processes else subprocess.DEVNULL,
                                          stdout=subprocess.DEVNULL if command is pipeline[-1] else subprocess.PIPE))
    for process in processes:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        cpu += usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu)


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
