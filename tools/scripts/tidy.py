#!/usr/bin/python3
"""Runs clang-tidy on every source file, a second-level folder such as compat/paste at a time, with all below it.

Most of clang-tidy's time goes into system headers. Reading the files of a folder as one unit meets
those once, and keeps CI short. It also means that two files of one may not share a private name.
"""
import collections
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def sources_of(unit: Path) -> list[Path]:
    """The files that one compiler call reads, which for CMake's own unity builds are several."""
    names = re.findall(r'#include "(.+)"', unit.read_text()) if unit.parent.name == "Unity" else [str(unit)]
    return [Path(name) for name in names if name.endswith(".cpp")]


def tidy(unit: Path, sources: set[Path], command: str) -> bool:
    unit.write_text("".join(f'#include "{source}"\n' for source in sorted(sources)))
    words = shlex.split(command)
    # Without GCC's warnings and its precompiled header.
    flags = [word for word in words[1:words.index("-o")] if not re.search(r"^-W|^-include$|cmake_pch", word)]
    # The bodies of templates that a unit does not use are the system's, and would double the time.
    flags.append("-fdelayed-template-parsing")
    folders = "|".join(("compat", "runtime", "player", "tools", "tests"))
    run = subprocess.run(["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
                          f"--header-filter=^{ROOT}/({folders})/", str(unit), "--", *flags],
                         capture_output=True, text=True, check=False)
    if run.returncode:
        print(run.stdout + run.stderr, flush=True)
    return run.returncode == 0


def main(build: Path, chosen: list[Path]) -> int:
    sources: dict[Path, set[Path]] = collections.defaultdict(set)
    commands: dict[Path, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for source in sources_of(Path(entry["file"])):
            if any(source.is_relative_to(folder) for folder in chosen) and not source.is_relative_to(build):
                folder = ROOT.joinpath(*source.parent.relative_to(ROOT).parts[:2])
                sources[folder].add(source)
                commands.setdefault(folder, entry["command"])
    (build / "tidy").mkdir(exist_ok=True)

    def tidy_folder(folder: Path) -> bool:
        name = "-".join(folder.relative_to(ROOT).parts)
        return tidy(build / "tidy" / f"{name}.cpp", sources[folder], commands[folder])

    largest_first = sorted(sources, key=lambda folder: -len(sources[folder]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(not all(list(pool.map(tidy_folder, largest_first))))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]] or [ROOT]))
