#!/usr/bin/python3
"""Writes the first inputs of each fuzz target, and a dictionary of the words that our code looks for.

Usage: seeds.py FOLDER. The inputs come from the samples, the docs and the tests, and from ../shared if it is there.
"""
import io
import json
import re
import struct
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
LONGEST = 6000
STRING = rb'R"(\w*)\((.*?)\)\1"|"((?:[^"\\\n]|\\.)*)"'


def files(*patterns: str, root: Path = ROOT) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(root.glob(pattern)) if path.is_file()]


def strings(*patterns: str) -> Iterator[bytes]:
    """The string literals of C++ files, with neighbours joined."""
    for source in files(*patterns):
        for match in re.finditer(STRING, re.sub(rb'(?<!\\)"\n\s+"', b"", source), re.DOTALL):
            yield match[2] or re.sub(rb'\\(["\\])', rb"\1", (match[3] or b"").replace(b"\\n", b"\n"))


def snippets(*patterns: str) -> list[bytes]:
    return [text for text in strings(*patterns) if len(text) > 20 and b" " in text]


def code_blocks() -> list[bytes]:
    return [block.strip() for page in files("docs/**/*.md") for block in re.findall(rb"```\w*\n(.*?)```", page, re.DOTALL)]


def packed(folder: Path, first: str) -> bytes:
    """A folder as one input, in the way that harness.h describes."""
    others = [path for path in sorted(folder.iterdir()) if path.name != first]
    return (folder / first).read_bytes() + b"".join(b"\n@@ %s\n%s" % (path.name.encode(), path.read_bytes())
                                                    for path in others)


def zipped(content: bytes) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("shader.json", content)
    return archive.getvalue()


def tagged_pictures() -> list[bytes]:
    exif = b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    chunks = [(b"gAMA", struct.pack(">I", 100000)), (b"eXIf", exif)]
    return [b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(data)) + name + data + bytes(4) for name, data in chunks),
            b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 8) + b"Exif\0\0" + exif,
            b"BIN\n" + struct.pack("<IIIBBH", 2, 2, 2, 1, 0, 0) + bytes(8)]


def seeds() -> dict[str, list[bytes]]:
    image = b"void mainImage(out vec4 o, vec2 p) { o = vec4(1); }\n"
    channel = b"void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }\n"
    fragment = b"uniform vec2 u; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, u); }"
    corpus = files("corpus/json/*.json", root=SHARED)
    real_code = [json.loads(b'"%s"' % code).encode() for text in corpus
                 for code in re.findall(rb'"code":\s*"((?:[^"\\]|\\.)*)"', text) if len(code) < 1500]
    without_code = [re.sub(rb'("code":\s*)"(?:[^"\\]|\\.)*"', rb'\1""', text).replace(b"\n", b"")
                    for text in corpus[::8] + files("corpus/forms/*.json", root=SHARED)]
    glsl = snippets("tests/compat/glsl/*.cpp", "tests/runtime/*.cpp", "tests/compat/port*/**/*.cpp")
    glsl += [form % text for text in glsl for form in (b"%s\n" + image, b"void mainImage(out vec4 o, vec2 p) {%s}")]
    glsl += files("samples/*.glsl") + files("cases/webgl/*", root=SHARED) + real_code
    of_dialects = snippets("tests/compat/formats/*.cpp", "tests/compat/formats/bonzomatic/*.cpp") + files("samples/dialects/*")
    sketches = [fragment + b"\n@@ sketch.js\n" + form % text for text in snippets("tests/compat/formats/p5/sketch_test.cpp")
                for form in (b"%s", b"function setup() { createCanvas(9, 9, WEBGL); } function draw() { %s }")]
    orbits = packed(ROOT / "samples/dialects/orbits", "orbits.frag")
    folders = [packed(path.parent, path.name) for path in ROOT.glob("samples/*/image.glsl")]
    folders += [b"%s@@ common.glsl\n#pragma once\n#include <common.glsl>\n@@ bufferA.glsl\n%s" % (channel, channel),
                b"// Buffer A\n%s// Image\n%s" % (channel, channel)]
    directives = snippets("tests/compat/formats/folder/*.cpp") + code_blocks()
    paragraphs = b"".join(files("tutorials/*", root=SHARED))
    manifests = [text for text in code_blocks() + snippets("tests/compat/formats/manifest/manifest_test.cpp") if b'"passes"' in text]
    folders += [text + b"".join(b"\n@@ %s\n%s" % (name, fragment) for name in set(re.findall(rb"\w+\.frag", text)))
                for text in manifests]
    of_kiosk = snippets("tests/player/kiosk/**/*.cpp") + [
        b'{"format":1,"driver":"d","onTrial":["a"],"shaders":{"a":{"files":{"a":"1"},"count":2,"cost":0.5,"faults":1}}}',
        b"#bundle\0" + bytes(8) + struct.pack(">I", 28) + b"/mainimage/set/abcd\0,f\0\0" + struct.pack(">f", 2)]
    return {
        "ports": glsl + snippets("tests/compat/model/licence_test.cpp"),
        "glsl": glsl + [fragment + b"\n@@ vertex\n" + files("samples/dialects/orbits/*.vert")[0],
                        image + b"\n@@ log\n0:12(3): error: no\nERROR: 0:13: no\n0(14) : error C1: no"],
        "paste": snippets("tests/compat/paste/*.cpp") + of_dialects + files("cases/paste/*", root=SHARED)
        + [paragraphs[start:start + 2500] for start in range(0, len(paragraphs), 2500)],
        "dialects": of_dialects + sketches + [orbits],
        "folder": folders + [orbits.replace(b"orbits.frag", b"image.glsl")]
        + [b"%s\n%s@@ a.glsl\n%s" % (text, image, image) for text in directives],
        "data": without_code + [zipped(text) for text in without_code[:3]] + tagged_pictures() + code_blocks()
        + list(strings("tests/compat/formats/shadertoy/shader_id_test.cpp", "tests/runtime/input/*.cpp")) + [b"x_%04d.png"]
        + [block.replace(b"\n", b"") for block in code_blocks()] + snippets("tests/compat/import/*.cpp") + of_kiosk,
    }


def dictionary(*patterns: str) -> str:
    """Sanitizers cannot see into RE2, so the words within patterns count too."""
    words: set[bytes] = set()
    for text in strings(*patterns):
        if 0 < len(text) <= 16:
            words.add(text)
        if b"|" in text or b"\\" in text:
            words.update(re.findall(rb"(?<!\\)[\w#<&]{2,24}", text))
    words.update([b"\n@@ a.glsl\n", b"2147483647", b"-2147483648", b"0xFFFFFFFFu", b"1e39", b"1e400", b"\r\n"])
    return "".join('"%s"\n' % "".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))


WORDS: dict[str, Iterable[str]] = {
    "glsl": ["compat/glsl/**/*"],
    "paste": ["compat/paste/**/*", "compat/base/code_*", "compat/formats/common/format.cpp"],
    "dialects": [f"compat/formats/{name}/*" for name in
                 ("bonzomatic", "common", "glsl", "godot", "isf", "p5", "sandbox", "sketch", "twigl", "unity", "wgld")],
    "folder": ["compat/formats/folder/*", "compat/formats/manifest/*"],
    "ports": ["compat/glsl/**/*", "compat/formats/port/*", "compat/model/licence.cpp"],
    "data": ["compat/formats/shadertoy/*", "compat/formats/common/uniform_file.cpp", "runtime/input/*",
             "player/kiosk/playlist/*", "player/session/commands.cpp"],
}


def main(folder: Path) -> None:
    for target, inputs in seeds().items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            if len(content) <= LONGEST:
                (folder / target / f"seed-{number}").write_bytes(content)
        (folder / f"{target}.dict").write_text(dictionary(*WORDS[target]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
