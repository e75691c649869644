#!/usr/bin/python3
"""Counts the shaders of the corpus that get each finding of `check --portability`, and times the checks."""
import json
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path

from harness.project import argument_parser, corpus_files


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--every", type=int, default=16, metavar="N", help="take every Nth shader; 1 takes all")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="save the findings, as lines of JSON")
    options = parser.parse_args()

    lines: list[str] = []
    seconds: list[float] = []
    for file in corpus_files(options.corpus)[::options.every]:
        start = time.perf_counter()
        lines.append(subprocess.run([options.program, "check", file, "--portability", "--json", "--media",
                                     options.corpus / "media"], stdout=subprocess.PIPE, text=True, check=True).stdout)
        seconds.append(time.perf_counter() - start)
        if options.keep:
            options.keep.write_text("".join(lines), encoding="utf-8")

    findings = [{(found["id"], found["severity"]) for found in json.loads(line)["diagnostics"]} for line in lines]
    counts = Counter(finding for shader in findings for finding in shader)
    print("| id | warning | note |\n|---|---|---|")
    for name in sorted({name for name, _ in counts}):
        print(f"| `{name}` | {counts[name, 'warning']} | {counts[name, 'note']} |")
    warned = sum(any(severity == "warning" for _, severity in shader) for shader in findings)
    print(f"\n{warned} of {len(lines)} shaders have a warning. A check takes {statistics.median(seconds):.2f} s "
          f"at the median, and {max(seconds):.1f} s at most.")


if __name__ == "__main__":
    main()
