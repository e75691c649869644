#!/usr/bin/python3
"""Shows that hostile input is refused quickly within 4 GB, and that below the limits cost grows in step with input.

The growth that is measured is our own code's: each text ends in an error that only the last step of translating finds, so no
driver compiles it. Needs GNU time.
"""
import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from harness.project import argument_parser

MEMORY_CAP = 4_000_000_000
USUAL_BYTES = 100_000  # Few shaders are longer.


def numbered(count: int, form: str) -> str:
    """Repeats `form`, in which @ counts from 1 and $ from 0."""
    return "".join(form.replace("@", str(i + 1)).replace("$", str(i)) for i in range(count))


def image(body: str, before: str = "") -> str:
    return f"{before}\nvoid mainImage(out vec4 o, vec2 p) {{\nfloat x = p.x;\n{body};\no = vec4(x);\n}}\n"


def unity(body: str, before: str = "") -> str:
    return ('Shader "S" { SubShader { Pass {\nCGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n'
            f'#include "UnityCG.cginc"\n{before}\nfloat4 frag(v2f_img i) : SV_Target {{\nfloat x = i.uv.x;\n{body};\n'
            "return x; }\nENDCG\n} } }")


def shadertoy_json(code: str) -> str:
    return json.dumps({"renderpass": [{"type": "image", "code": code}]})


def zip_bomb() -> bytes:
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as writer:
        writer.writestr("a.json", bytes(300 << 20))
    return archive.getvalue()


def png_header(side: int) -> bytes:
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"


MACROS = "#define M0 x++;\n" + numbered(40, "#define M@ M$ M$\n")
CALLS = "float f0(float x) { return sin(x); }\n" + numbered(40, "float f@(float x) { return f$(f$(x)); }\n")
STRUCTS = "struct S0 { float a; };\n" + numbered(40, "struct S@ { S$ a, b; };\n")
BRACKETS = "x = " + "(" * 100_000 + "x" + ")" * 100_000

HOSTILE: dict[str, Callable[[], str | bytes]] = {
    "100,000 brackets": lambda: image(BRACKETS),
    "100,000 blocks": lambda: image("{" * 100_000 + "}" * 100_000),
    "100,000 operators": lambda: image("x = x" + " + x" * 100_000),
    "100,000 brackets in a page": lambda: "Read this.\n```\n" + image(BRACKETS) + "```\n",
    "macros that double 40 times": lambda: image("M40", MACROS),
    "calls that double 40 times": lambda: image("x = f40(x)", CALLS),
    "structs that double 40 times": lambda: image("S40 s", STRUCTS),
    "an array of 2 billion": lambda: image("float a[2000000000]"),
    "11 million tokens": lambda: image("vec2(" + "1," * 5_500_000 + "1)"),
    "40 MB of code": lambda: shadertoy_json(image(" " * 40_000_000)),
    "a file that includes itself": lambda: image("", '#include "input"\n'),
    "HLSL: 100,000 brackets": lambda: unity(BRACKETS),
    "HLSL: structs that double 40 times": lambda: unity("S40 s = (S40)0", STRUCTS),
    "JSON: 100,000 brackets": lambda: "[" * 100_000,
    "JSON: 30 million objects": lambda: "[" + "{}," * 30_000_000,
    "a zip that unpacks to 300 MiB": zip_bomb,
    "an image of 30,000 a side": lambda: image("x = texture(iChannel0, p).x", '#iChannel0 "file://huge.png"\n'),
}

UNDEFINED = "float undefined();\n"
LAST = "x = undefined()"
GROWING: dict[str, Callable[[int], str]] = {
    "statements": lambda n: image(numbered(n, "if (x > @.) x = sin(x) * p.y;\n") + LAST, UNDEFINED),
    "functions": lambda n: image(LAST, UNDEFINED + numbered(n, "float f@(out vec2 p) { float a[2]; }\n")),
    "macros": lambda n: image(numbered(n, "x = M@(x);\n") + LAST, UNDEFINED + numbered(n, "#define M@(a) a * @.\n")),
    "a table": lambda n: image(LAST, UNDEFINED + "const int a[] = int[](" + numbered(n, "@, ") + "0);"),
    "uniforms": lambda n: UNDEFINED + numbered(n, "uniform float u@;\n") + f"void main() {{ float {LAST}; }}",
    "large return types": lambda n: image(LAST, UNDEFINED + "struct S { float a[1000000]; sampler2D s; };" + numbered(n, "S f@() {}\n")),
    "unclosed uniform blocks": lambda n: numbered(n, "uniform B { ) ") + "void main() {}",
    "unclosed layouts": lambda n: numbered(n, "uniform B { layout( }; ") + "void main() {}",
    "a damaged paste": lambda n: image(numbered(n, "<b>x</b> = x  2. &#43; 2.5x;\u00a0\n") + LAST, UNDEFINED),
    "a page": lambda n: numbered(n, "The next step is step @.\n```\nfloat f@() { return 1.; }\n```\n") + image(LAST, UNDEFINED),
    "a collection in JSON": lambda n: "[" + ",".join([shadertoy_json(image(LAST, UNDEFINED))] * n) + "]",
}


@dataclass
class Run:
    status: int
    cpu_seconds: float
    megabytes: float
    message: str


def run(program: str, folder: Path, content: str | bytes) -> Run:
    (folder / "input").write_bytes(content.encode() if isinstance(content, str) else content)
    # This goes through time(1), since a child of this large process would inherit its peak memory.
    command = ["/usr/bin/time", "-o", str(folder / "cost"), "-qf", "%U %S %M", program, "render", str(folder / "input"),
               "--size", "8x8", "-o", "-"]
    ended = subprocess.run(command, capture_output=True, check=False, env={**os.environ, "LP_NUM_THREADS": "1"},
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)))
    user, system, kilobytes = map(float, (folder / "cost").read_text().split())
    errors = [line for line in ended.stderr.decode().splitlines() if ": error" in line]
    return Run(ended.returncode, user + system, kilobytes / 1000, "".join(errors[:1]).split(": ", 2)[-1][:90])


def main() -> int:
    program = argument_parser(__doc__).parse_args().program
    all_refused = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "huge.png").write_bytes(png_header(30_000))
        for what, make in HOSTILE.items():
            cost = run(program, folder, make())
            all_refused &= cost.status in (1, 2) and "out of memory" not in cost.message
            print(f"{what:36} status {cost.status} {cost.cpu_seconds:5.2f} s {cost.megabytes:5.0f} MB  {cost.message}", flush=True)
        print(f"\n{'CPU and memory at':24}{'one item':>18}{'100 kB':>18}{'1 MB':>18}")
        for what, grow in GROWING.items():
            count = USUAL_BYTES * 5000 // len(grow(5000))
            costs = [run(program, folder, grow(n)) for n in (1, count, 10 * count)]
            print(f"{what:24}" + "".join(f"{cost.cpu_seconds:9.2f} s{cost.megabytes:4.0f} MB" for cost in costs), flush=True)
    return int(not all_refused)


if __name__ == "__main__":
    sys.exit(main())
