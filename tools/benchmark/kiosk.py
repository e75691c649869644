#!/usr/bin/python3
"""Measures how soon the kiosk holds 30 frames a second with a shader that manages 15, what a still image
costs, and how long recovery takes. It needs a quiet machine.
"""
import math
import os
import signal
import tempfile
import time
from pathlib import Path

from harness.display import virtual_display
from harness.kiosk import Kiosk, running_kiosk
from harness.processes import cpu_seconds
from harness.project import argument_parser

RAY_MARCHER = """
uniform int steps;
float field(vec3 p) { return min(length(mod(p, 2.) - 1.) - .4, p.y + 1.5 + .2 * sin(2. * p.x)); }
void mainImage(out vec4 o, vec2 at) {
  vec3 ray = normalize(vec3((2. * at - iResolution.xy) / iResolution.y, 1.5));
  float far = 0.;
  for (int i = 0; i < steps; i++) far += field(vec3(sin(iTime) * .3, 0, iTime) + ray * far);
  o = vec4(exp(-far * vec3(.25, .18, .12)), 1);
}
"""


def write_playlist(folder: Path, settings: str, steps: int) -> str:
    (folder / "marcher.glsl").write_text(RAY_MARCHER)
    (folder / "show.toml").write_text(f'{settings}\n[[play]]\nsource = "marcher.glsl"\nuniforms.steps = {steps}\n')
    return str(folder / "show.toml")


def rates(kiosk: Kiosk, seconds: float) -> list[tuple[float, float, float]]:
    """Returns the time since the call, the frame rate and the scale, at each of the renderer's heartbeats."""
    start, frames, seen = time.monotonic(), kiosk.ask("status")["picture"], []
    while (now := time.monotonic() - start) < seconds:
        image = kiosk.ask("status")["picture"]
        if image != frames:
            frames = image
            seen.append((now, image["fps"], image["scale"]))
        time.sleep(0.05)
    return seen


def steps_for_15(program: str, folder: Path) -> int:
    steps = 30
    with running_kiosk(program, folder, write_playlist(folder, "min_scale = 1\ncaption = 0", steps)) as kiosk:
        for _ in range(5):
            kiosk.ask("set", "steps", str(steps))
            late = [fps for at, fps, _ in rates(kiosk, 2.5) if at > 1]
            rate = sum(late) / len(late)
            print(f"  {steps} steps at full scale: {rate:.1f} frames a second")
            if abs(rate - 15) < 0.7:
                break
            steps = max(round(steps * rate / 15), 1)
    return steps


def report_settling(label: str, kiosk: Kiosk) -> None:
    seen = rates(kiosk, 8)
    settled = min((at for at, fps, _ in seen if at > 0.5 and fps >= 29), default=math.inf)
    late = [fps for at, fps, _ in seen if at > 3]
    print(f"{label}: first at 29 frames a second after {settled:.1f} s; from 3 s on {sum(late) / len(late):.1f} "
          f"({min(late):.1f} to {max(late):.1f}), at scales {sorted({round(scale, 2) for at, _, scale in seen if at > 3})}")


def report_recovery(kiosk: Kiosk, number: signal.Signals) -> None:
    time.sleep(1)
    start, old_pid = time.monotonic(), kiosk.ask("status")["renderer"]["pid"]
    os.kill(old_pid, number)
    kiosk.wait_until(lambda status: status["shader"] and status["renderer"]["pid"] != old_pid)
    print(f"{number.name} to the next shader: {time.monotonic() - start:.2f} s")


def main() -> None:
    program = argument_parser(__doc__).parse_args().program
    with tempfile.TemporaryDirectory() as name, virtual_display(1280, 720):
        folder = Path(name)
        steps = steps_for_15(program, folder)
        # Rewriting the shader's file makes the kiosk forget what it costs.
        with running_kiosk(program, folder, write_playlist(folder, "fps = 30", steps)) as kiosk:
            report_settling("a new shader", kiosk)
        with running_kiosk(program, folder, write_playlist(folder, "fps = 30\ncaption = 0", 1)) as kiosk:
            time.sleep(2)
            kiosk.ask("set", "steps", str(steps))
            report_settling("one that becomes heavy while it plays", kiosk)

        (folder / "still").mkdir()
        for gray in range(3):
            (folder / f"still/{gray}.glsl").write_text(f"void mainImage(out vec4 o, vec2 p) {{ o = vec4(.{gray}5); }}")
        (folder / "show.toml").write_text('caption = 0\n[[play]]\nsource = "still"\n')
        with running_kiosk(program, folder, str(folder / "show.toml")) as kiosk:
            time.sleep(2)
            pids = (kiosk.pid, kiosk.ask("status")["renderer"]["pid"])
            before = sum(map(cpu_seconds, pids))
            time.sleep(8)
            print(f"a still image: {100 * (sum(map(cpu_seconds, pids)) - before) / 8:.2f}% of a core, for both processes")
            report_recovery(kiosk, signal.SIGKILL)
            report_recovery(kiosk, signal.SIGSTOP)


if __name__ == "__main__":
    main()
