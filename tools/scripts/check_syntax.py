#!/usr/bin/python3
"""Usage: check_syntax.py BUILD COMPILER [FLAG...]

Runs each C++ command of a CMake build through another compiler, without generating code.
"""
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main(build: Path, compiler: list[str]) -> int:
    def compiles(entry: dict[str, str]) -> bool:
        words = shlex.split(entry["command"])
        command = [*compiler, *words[1:words.index("-o")], "-fsyntax-only", entry["file"]]
        return subprocess.run(command, cwd=entry["directory"], check=False).returncode == 0

    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text()) if entry["file"].endswith(".cpp")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(compiles, entries))
    print(f"{passed} of {len(entries)} files compile alone.")
    return int(passed < len(entries))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
