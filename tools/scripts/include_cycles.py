#!/usr/bin/python3
"""Fails if the sub-folders of any folder include each other in a cycle. A folder's own files count as one more sub-folder."""
import collections
import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PRODUCT = ("compat", "runtime", "player", "tools/cli")


def diverging_folders(one: Path, other: Path) -> tuple[Path, Path]:
    """Returns the folder of each file just below the deepest one that they share, or that one itself."""
    depth = 1 + max(index for index in range(len(one.parts)) if one.parent.parts[:index] == other.parent.parts[:index])
    return Path(*one.parent.parts[:depth]), Path(*other.parent.parts[:depth])


def main() -> int:
    # For each shared folder: which of its sub-folders includes which, with an example.
    graphs: dict[Path, dict[Path, dict[Path, str]]] = collections.defaultdict(lambda: collections.defaultdict(dict))
    for path in sorted(path for top in PRODUCT for path in (ROOT / top).rglob("*") if path.suffix in (".cpp", ".h")):
        source = path.relative_to(ROOT)
        for header in map(Path, re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)):
            if header.parent != source.parent and (ROOT / header).exists():
                user, used = diverging_folders(source, header)
                shared = max(user, used, key=lambda folder: len(folder.parts)).parent
                graphs[shared][user].setdefault(used, f"{source} includes {header}")
    status = 0
    for graph in graphs.values():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            print("These includes form a cycle between folders. Move the shared code below both:", file=sys.stderr)
            for user, used in zip(cycle, cycle[1:]):
                print(f"  {graph[user][used]}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
