#!/usr/bin/python3
"""Makes one random edit in each of many corpus shaders, and counts how often `compare` misses it or points at it.

An edit counts if `render` shows it: with random times, dates, sizes, mouse positions and keys, some pixel or audio
sample changes by more than 2 levels of 255. `compare` has no part in choosing those inputs.
The status is 1 if over 1% get "match", or if the first cause gives the edited line in under 90%.
"""
import array
import json
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
import wave
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness.comparing import Comparison, Program, passes
from harness.project import argument_parser, corpus_files, read_shader

MAX_ATTEMPTS = 12
TOLERATED_LEVELS = 2
SIZES = ((160, 90), (90, 160), (112, 112))
FRAMES_PER_SIZE = 8
SOUND_SECONDS = 20
KEYS = (8, 9, 13, 16, 17, 27, 32, *range(37, 41), *range(48, 58), *range(65, 91))

COMMENT = re.compile(r"//(?:\\\r?\n|[^\n])*|/\*.*?\*/", re.DOTALL)
NOT_CODE = re.compile(r"^[ \t]*#[ \t]*(?:version|extension|pragma|line|error).*", re.MULTILINE)
NUMBER = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)(?=(?:[eE][-+]?\d+)?[fFuU]?(?![\w.]))")
OPERATOR = re.compile(r"(?<![-+*/])(?<![\d.][eE])[-+*/](?![-+*/])")
SWIZZLE = re.compile(r"(?<=[\w)\]]\.)(?:[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4})\b")
CONDITION = re.compile(r"(?<![<>=!&|])(?:[<>]=?|[=!]=|&&|\|\|)(?![<>=&|])")
STATEMENT = re.compile(r"(?:(?<=[;{})])|(?<=\belse))\s*"
                       r"((?:break|continue|discard|return\b[^;{}\n]*|\w[\w.\[\]]*[ \t]*(?:[-+*/]?=|\+\+|--|\()[^;{}\n]*);)")
OTHER_CONDITIONS = {"<": (">", "<="), ">": ("<", ">="), "<=": (">=", "<"), ">=": ("<=", ">"), "==": ("!=",),
                    "!=": ("==",), "&&": ("||",), "||": ("&&",)}

Replacement = tuple[int, int, str]


def other_constant(match: re.Match[str], rng: random.Random) -> Replacement:
    """Changes one digit, or the size of the number."""
    text = match[1]
    if "." in text and rng.random() < .5:
        return *match.span(), f"{float(text) * rng.choice((.5, .9, 1.1, 2)) or .1:.6f}".rstrip("0")
    place = rng.choice([index for index, letter in enumerate(text) if letter != "."][:4])
    return *match.span(), text[:place] + str((int(text[place]) + rng.choice((1, -1))) % 10) + text[place + 1:]


def other_operator(match: re.Match[str], rng: random.Random) -> Replacement:
    return *match.span(), rng.choice("+-*/".replace(match[0], ""))


def other_swizzle(match: re.Match[str], rng: random.Random) -> Replacement:
    letters = next(each for each in ("xyzw", "rgba", "stpq") if match[0][0] in each)
    place = match.start() + rng.randrange(len(match[0]))
    return place, place + 1, rng.choice(letters[:3].replace(match.string[place], ""))


def other_condition(match: re.Match[str], rng: random.Random) -> Replacement:
    return *match.span(), rng.choice(OTHER_CONDITIONS[match[0]])


def no_statement(match: re.Match[str], _: random.Random) -> Replacement:
    """The body of an `if` or of a loop leaves its semicolon."""
    is_body = match.string[match.start() - 1] not in ";{}"
    return *match.span(1), ";" * is_body


KINDS: dict[str, tuple[re.Pattern[str], Callable[[re.Match[str], random.Random], Replacement]]] = {
    "constant": (NUMBER, other_constant), "operator": (OPERATOR, other_operator), "swizzle": (SWIZZLE, other_swizzle),
    "condition": (CONDITION, other_condition), "statement": (STATEMENT, no_statement)}


@dataclass
class Mutation:
    kind: str
    name: str  # The pass or the file.
    code: str
    line: int
    before: str
    after: str


def code_only(text: str) -> str:
    for pattern in (COMMENT, NOT_CODE):
        text = pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    return text


def mutations(texts: dict[str, str], rng: random.Random) -> Iterator[Mutation]:
    """Each kind of edit gets a few attempts in a row, so that the kinds that rarely show are not crowded out."""
    masked = {name: code_only(text) for name, text in texts.items()}
    for kind in rng.sample(list(KINDS), len(KINDS)):
        pattern, change = KINDS[kind]
        places = [(name, match) for name, code in masked.items() for match in pattern.finditer(code)
                  if not re.match(r"\s*(?:if|for|while|switch)\b", match[0])]
        for name, match in rng.sample(places, min(len(places), 3)):
            start, end, new = change(match, rng)
            text = texts[name]
            code = text[:start] + new + text[end:]
            index = text.count("\n", 0, start)
            yield Mutation(kind, name, code, index + 1, *(each.split("\n")[index].strip() for each in (text, code)))


def random_recording(rng: random.Random) -> str:
    """Each size starts from empty buffers. Time then runs, or jumps, with the mouse and the keys at random."""
    frames: list[dict[str, object]] = [{"mainimage-recording": 1}]
    for width, height in SIZES:
        seconds, rate, date = 0., rng.choice((24, 30, 60, 144)), rng.uniform(1.4e9, 1.9e9)
        mouse, toggled = [0, 0, 0, 0], set[int]()
        for frame in range(FRAMES_PER_SIZE):
            keys = rng.sample(KEYS, rng.choice((0, 3, 12))) if frame > 1 else []
            toggled ^= set(keys)
            if frame > 3 and rng.random() < .7:
                x, y = rng.randrange(width), rng.randrange(height)
                mouse = [x, y, x, y] if mouse[2] <= 0 else [x, y, rng.choice((1, -1)) * mouse[2], -abs(mouse[3])]
            frames.append({"size": [width, height], "rewind": frame == 0, "frame": frame, "time": seconds,
                           "delta": 1 / rate, "rate": rate, "date": date + seconds, "mouse": mouse, "pointer": mouse[:2],
                           "held": keys, "pressed": keys, "toggled": sorted(toggled)})
            seconds += rng.choice((1 / rate, rng.uniform(0, 5), rng.uniform(0, 60)))
    return "".join(json.dumps(frame) + "\n" for frame in frames)


class Subject:
    """The texts that are edited: the shader's own passes, or the files of its port."""

    def __init__(self, program: Program, original: Path, folder: Path, is_ported: bool) -> None:
        self.program, self.folder, self.shader = program, folder, read_shader(original)
        self.path = folder / ("port" if is_ported else "port.json")
        if is_ported:
            program.output_of("port", original, "--to=glsl", "--no-check", "-o", self.path)
            self.texts = {file.name: file.read_bytes().decode() for file in sorted(self.path.glob("*.frag"))}
        else:
            self.texts = {f"{each['type']} {index}": each["code"] for index, each in enumerate(self.shader["renderpass"])}
        self.is_ported = is_ported

    def write(self, changes: dict[str, str]) -> None:
        texts = self.texts | changes
        if self.is_ported:
            for name, text in texts.items():
                (self.path / name).write_bytes(text.encode())
        else:
            for each, text in zip(self.shader["renderpass"], texts.values()):
                each["code"] = text
            self.path.write_text(json.dumps(self.shader), encoding="utf-8")

    def pixels(self) -> bytes | None:
        return self.program.render(self.path, ["--replay", str(self.folder / "inputs.jsonl"), "--backend=fragment",
                                               f"--frames={len(SIZES) * FRAMES_PER_SIZE}"])

    def samples(self) -> bytes | None:
        """Returns the high byte of each sample, without a sign, so that it compares as a colour does."""
        file = self.folder / "sound.wav"
        if self.program.output_of("render", self.path, "-o", file, f"--duration={SOUND_SECONDS}", "--stand-ins") is None:
            return None
        with wave.open(str(file)) as sound:
            values = array.array("h", sound.readframes(sound.getnframes()))
        file.unlink()
        return bytes((value >> 8) + 128 for value in values)


def count_changed(a: bytes | None, b: bytes | None) -> int:
    if a is None or b is None or a == b:
        return 0
    return sum(abs(x - y) > TOLERATED_LEVELS for x, y in zip(a, b))


@dataclass
class Result:
    name: str
    mutation: Mutation
    changed: int
    comparison: Comparison

    def is_pointed_at(self) -> bool:
        return any(cause.get("side") == "port" and cause["line"] == self.mutation.line
                   and cause["text"].strip() == self.mutation.after for cause in self.comparison.answer["explanations"][:1])

    def __str__(self) -> str:
        answer, edit = self.comparison.answer, self.mutation
        causes = ", ".join(f"{cause['id']} at {cause['file']} {cause['line']}" for cause in answer["explanations"])
        start = max(0, len(os.path.commonprefix([edit.before, edit.after])) - 30)
        return (f"{'ok  ' if self.is_pointed_at() else 'MISS'} {self.name}: {answer['verdict']} [{answer.get('error', causes)}]"
                f"{' out of time' * answer.get('out_of_time', False)} in {self.comparison.seconds:.1f} s "
                f"({self.comparison.cpu_seconds:.1f} s CPU); {edit.kind} in {edit.name} line {edit.line} changes "
                f"{self.changed} values: `{edit.before[start:start + 70]}` -> `{edit.after[start:start + 70]}`")


def mutate_and_compare(original: Path, folder: Path, arguments: Namespace) -> Result | None:
    """Returns None if no edit shows."""
    rng = random.Random(f"{arguments.seed} {original.stem}")
    program = Program(arguments.program, arguments.corpus / "media", arguments.timeout)
    subject = Subject(program, original, folder, arguments.port)
    (folder / "inputs.jsonl").write_text(random_recording(rng), encoding="utf-8")
    subject.write({})
    pixels = subject.pixels()
    if pixels is None:
        return None
    samples = subject.samples() if passes(subject.shader, "sound") else None
    for _, mutation in zip(range(MAX_ATTEMPTS), mutations(subject.texts, rng)):
        subject.write({mutation.name: mutation.code})
        edited = subject.pixels()
        if edited is None:
            continue
        if changed := count_changed(pixels, edited) or (count_changed(samples, subject.samples()) if samples else 0):
            return Result(original.stem, mutation, changed, program.compare(original, subject.path))
    return None


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--port", action="store_true", help="edit each shader's `port --to glsl`, and not its own text")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for each failure's port, inputs, answer and reason")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no shader after this time")
    parser.add_argument("--timeout", type=float, default=90, help="seconds for one command")
    parser.add_argument("--without-cubemaps", action="store_true", help="skip Cube A, which is slow without a GPU")
    parser.add_argument("--only", nargs="+", metavar="ID", help="these shaders get the same edits as in a whole run")
    arguments = parser.parse_args()
    files = [file for file in corpus_files(arguments.corpus) if file.stem in (arguments.only or [file.stem])
             and not (arguments.without_cubemaps and passes(read_shader(file), "cubemap"))]
    random.Random(arguments.seed).shuffle(files)
    deadline = time.monotonic() + 60 * arguments.minutes

    def run(original: Path) -> Result | None:
        if time.monotonic() > deadline:
            return None
        with tempfile.TemporaryDirectory() as folder:
            result = mutate_and_compare(original, Path(folder), arguments)
            print(result or f"     {original.stem}: no edit shows", flush=True)
            if result and not result.is_pointed_at() and arguments.keep:
                kept = shutil.copytree(Path(folder), arguments.keep / original.stem, dirs_exist_ok=True)
                Path(kept, "reason.txt").write_text(f"{result}\n", encoding="utf-8")
                Path(kept, "answer.json").write_text(json.dumps(result.comparison.answer), encoding="utf-8")
            return result

    results: list[Result] = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        while files and (wanted := arguments.count - len(results)):
            results += filter(None, pool.map(run, files[:wanted]))
            del files[:wanted]
    if not results:
        sys.exit("No shader could be rendered and edited.")

    for kind in (*KINDS, "all"):
        if group := [result for result in results if kind in (result.mutation.kind, "all")]:
            matches = statistics.mean(result.comparison.answer["verdict"] == "match" for result in group)
            pointed = statistics.mean(result.is_pointed_at() for result in group)
            print(f"{kind}: {len(group)} edits, {matches:.1%} match, {pointed:.1%} pointed at, median "
                  f"{statistics.median(result.comparison.seconds for result in group):.1f} s")
    return int(matches > .01 or pointed < .9)


if __name__ == "__main__":
    sys.exit(main())
