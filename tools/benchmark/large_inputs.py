#!/usr/bin/python3
"""Times a kiosk on a large collection, a short clip late in long audio, and `check` of a folder.

With --earlier, it times that build of the program too, and fails unless both give the same output.
"""
import itertools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from harness.display import virtual_display
from harness.kiosk import running_kiosk
from harness.processes import cost_of, cpu_seconds
from harness.project import argument_parser, corpus_files, read_shader

SHOWS_AUDIO = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy); }"
FFMPEG = ["ffmpeg", "-v", "error", "-y"]


def write_collection(corpus: Path, megabytes: int) -> str:
    """Repeats the corpus after some cheap shaders, which are those that get to play."""
    cheap = {"renderpass": [{"type": "image", "code": "void mainImage(out vec4 o, vec2 p) { o = vec4(.5); }"}]}
    texts, size = [json.dumps(cheap)] * 100, 0
    for text in itertools.cycle([json.dumps(read_shader(file)) for file in corpus_files(corpus)]):
        if (size := size + len(text)) > megabytes * 1e6:
            break
        texts.append(text)
    Path("collection.json").write_text(f"[{','.join(texts)}]")
    return "collection.json"


def time_kiosk(program: str, collection: str) -> None:
    with tempfile.TemporaryDirectory() as state, running_kiosk(
            program, Path(state), collection, "--size", "160x90", "--duration", "2", "--fade", "0") as kiosk:
        first = kiosk.wait_until(lambda status: status["changes"] >= 2)
        pids = (kiosk.pid, first["renderer"]["pid"])
        start, before = time.monotonic(), sum(map(cpu_seconds, pids))
        time.sleep(20)
        cpu, seconds = sum(map(cpu_seconds, pids)) - before, time.monotonic() - start
        megabytes = int(Path(f"/proc/{pids[1]}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        print(f"{program}: the kiosk takes {100 * cpu / seconds:.1f}% of a core for "
              f"{kiosk.ask('status')['changes'] - first['changes']} changes; its renderer has {megabytes:.0f} MB", flush=True)


def write_audio(extension: str, seconds: int) -> str:
    """Lossy audio repeats its packets, which saves encoding all of it."""
    subprocess.run([*FFMPEG, "-f", "lavfi", "-i", "anoisesrc=d=20:c=pink:seed=1", "-ac", "2", f"part.{extension}"], check=True)
    subprocess.run([*FFMPEG, "-stream_loop", str(seconds // 20), "-i", f"part.{extension}",
                    *([] if extension == "flac" else ["-c", "copy"]), f"long.{extension}"], check=True)
    return f"long.{extension}"


def time_clip(program: str, audio: str, start: int) -> bytes:
    cost = cost_of([program, "render", "audio.glsl", "--audio", audio, "--start", str(start), "--duration", "1",
                    "--size", "64x36", "-o", "clip.mov"])
    print(f"{program}: 1 s at {start} s of {audio} takes {cost.cpu_seconds:.2f} CPU seconds", flush=True)
    return Path("clip.mov").read_bytes()


def time_check(program: str, folder: Path) -> tuple[bytes, bytes]:
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    result = subprocess.run([program, "check", folder], capture_output=True, check=False,
                            env={**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"})
    print(f"{program}: check of {len(result.stdout.splitlines())} shaders takes {time.perf_counter() - start:.1f} s, "
          f"and {sum(os.times()[2:4]) - cpu:.1f} CPU seconds", flush=True)
    return result.stdout, result.stderr


def main() -> None:
    cases = ["kiosk", "audio", "check"]
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--earlier", help="an earlier build of the program")
    parser.add_argument("--megabytes", type=int, default=197, help="the size of the collection")
    parser.add_argument("--start", type=int, default=3500, help="the clip's place in the audio, in seconds")
    args = parser.parse_args()
    programs = [str(Path(program).resolve()) for program in (args.earlier, args.program) if program]
    corpus = args.corpus.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if "kiosk" in args.only:
            collection = write_collection(corpus, args.megabytes)
            with virtual_display(320, 180):
                for program in programs:
                    time_kiosk(program, collection)
        Path("audio.glsl").write_text(SHOWS_AUDIO)
        for extension in ("wav", "flac", "mp3", "m4a", "ogg", "opus") if "audio" in args.only else ():
            audio = write_audio(extension, args.start + 20)
            assert len({time_clip(program, audio, args.start) for program in programs}) == 1, "The clips differ."
        if "check" in args.only:
            assert len({time_check(program, corpus / "json") for program in programs}) == 1, "The outputs differ."


if __name__ == "__main__":
    main()
