#!/usr/bin/python3
"""Times `render` of one small frame from generated pages of 1 MB, against a page of one lesson."""
import html
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.processes import cost_of
from harness.project import argument_parser

PROSE = "The next step bends the space (see above), so that the rings follow. 次は空間を曲げます。\n" * 6


def code(n: int) -> str:
    helper = f"float ring{n}(vec2 p) {{\n  return sin(length(p) * {n}.) * ring{max(n - 1, 0) // 2}x;\n}}\n"
    return (f"const float ring{n}x = .5;\n{helper}\nvoid mainImage(out vec4 o, in vec2 p) {{\n"
            f"  for (int i = 0; i < 3; i++) o += ring{n}(p / iResolution.y);\n}}\n")


LESSONS: dict[str, Callable[[int], str]] = {
    "text": lambda n: PROSE + code(n),
    "Markdown": lambda n: f"## Step {n}\n{PROSE}```glsl\n{code(n)}```\n",
    "HTML on one line": lambda n: f"<p>{PROSE}</p><pre>{html.escape(code(n))}</pre>".replace("\n", "<br>"),
    "damaged text": lambda n: PROSE + code(n).replace("*", "").replace("  for", "\u00a0 for"),
}


def main() -> None:
    program = argument_parser(__doc__).parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.txt"

        def seconds_for(lessons: list[str]) -> str:
            page.write_text("".join(lessons), encoding="utf-8")
            costs = [cost_of([program, "render", str(page), "--size", "8x8", "-o", "-"]) for _ in range(3)]
            return f"{min(cost.seconds for cost in costs):.2f} s ({min(cost.cpu_seconds for cost in costs):.2f} of CPU)"

        for name, lesson in LESSONS.items():
            count = 1_000_000 // len(lesson(100).encode()) + 1
            print(f"{name}: one lesson {seconds_for([lesson(0)])}; "
                  f"1 MB with {count} programs {seconds_for([lesson(n) for n in range(count)])}", flush=True)


if __name__ == "__main__":
    main()
