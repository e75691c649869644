"""Runs `render` and `compare` on altered shaders."""
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Shader = dict[str, Any]


def passes(shader: Shader, *kinds: str) -> list[Shader]:
    return [each for each in shader["renderpass"] if each["type"] in kinds]


@dataclass
class Comparison:
    answer: dict[str, Any]  # The verdict is "error" if `compare` printed no result, and "error" then says why.
    seconds: float
    cpu_seconds: float


@dataclass
class Program:
    path: str
    media: Path
    timeout: float = 600

    def command(self, *words: str | Path) -> list[str]:
        return ["timeout", "--signal=KILL", str(self.timeout), self.path, *map(str, words), "--media", str(self.media)]

    def output_of(self, *words: str | Path) -> bytes | None:
        """Returns None if the command fails or takes too long."""
        run = subprocess.run(self.command(*words), capture_output=True, check=False)
        return None if run.returncode else run.stdout

    def render(self, source: Path, options: Sequence[str]) -> bytes | None:
        """Returns all frames as raw RGBA."""
        return self.output_of("render", source, "-o", "-", "--stand-ins", *options)

    def compare(self, original: Path, port: Path, environment: Mapping[str, str] | None = None) -> Comparison:
        start = time.perf_counter()
        with (tempfile.TemporaryFile() as log,
              subprocess.Popen(self.command("compare", original, port, "--json"), stdout=subprocess.PIPE, stderr=log,
                               env={**os.environ, **(environment or {})}) as process):
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            log.seek(0)
            error = f"status {os.waitstatus_to_exitcode(status)}: {(log.read() + output)[-300:]!r}"
        answer = json.loads(output or "{}")
        if "verdict" not in answer:
            answer = {"verdict": "error", "causes": [], "explanations": [], "error": error}
        return Comparison(answer, time.perf_counter() - start, usage.ru_utime + usage.ru_stime)
