#!/usr/bin/python3
"""Visits a ported game in Chromium: with a mouse and keys in an <iframe>, and by touch on a phone.

It checks taps, keys, scrolling and sound. For webgl it also checks the toolbar and pausing.
"""
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.browser import SWIFTSHADER, body_at, port_routes
from harness.devtools import Tab, chromium_tab
from harness.project import ROOT, argument_parser
from harness.server import serving

GAME = ROOT / "tests/compat/formats/port/game"
ARTICLE = b"""<!doctype html><body style="margin: 0; height: 3000px">
<iframe src="port/index.html" width="640" height="360" style="border: 0"></iframe>"""
# Headless Chromium has no mouse of its own, so it is told that there is one that can hover.
DESKTOP = ("--blink-settings=primaryHoverType=2,availableHoverTypes=2", "--disable-smooth-scrolling",
           "--autoplay-policy=document-user-activation-required")


class Visit:
    def __init__(self, tab: Tab, is_phone: bool, save: Callable[[str], object]) -> None:
        self.tab, self.save = tab, save
        self.touch = tab.tap if is_phone else tab.click
        self.is_phone = is_phone

    def expect(self, expression: str, wanted: object, claim: str) -> None:
        actual = self.tab.evaluate(expression)
        assert actual == wanted, f"{claim}: {expression} is {actual}, and not {wanted}"

    def use(self, label: str, then: str) -> None:
        self.touch(*self.tab.evaluate(f"port.centerOf('{label}')"))
        self.tab.wait_for(f"port.centerOf('{then}')")

    def check_sound(self) -> None:
        self.tab.evaluate("port.idle()")
        self.tab.wait_for("port.isShown('Turn on sound')")
        self.save("sound-prompt")
        self.use("Turn on sound", then="Mute")
        self.tab.wait_for("port.step().then(port.isAudible)")
        self.use("Mute", then="Unmute")
        self.tab.wait_for("port.step().then(() => !port.isAudible())")
        self.use("Unmute", then="Mute")
        self.tab.wait_for("port.step().then(port.isAudible)")

    def check_input(self) -> None:
        self.expect("port.step(3).then(port.counts).then(({ taps }) => taps)", 0, "The buttons are not part of the game")
        clicks = self.tab.evaluate("port.clicks")
        self.touch(100, 100)
        self.tab.wait_for(f"port.clicks > {clicks}")
        self.expect("port.step(3).then(port.counts).then(({ taps }) => taps)", 1, "A tap between two frames counts")
        if not self.is_phone:
            for _ in range(2):
                self.tab.press("ArrowDown", 40)
            self.expect("port.step(4).then(port.counts).then(({ keys }) => keys)", 2, "Keys between two frames count")
            self.expect("scrollY", 0, "The game's keys do not scroll the page")

    def check_toolbar(self) -> None:
        pause = self.tab.evaluate("port.centerOf('Pause')")
        if not self.is_phone:
            self.tab.move(100, 100)
        self.tab.wait_for("port.idle(), !port.isShown('Pause')")
        self.save("faded")
        if self.is_phone:
            self.touch(*pause)
        else:
            self.tab.move(120, 100)
        self.tab.wait_for("port.isShown('Pause')")
        self.expect("port.step(3).then(port.counts).then(({ taps }) => taps)", 1 + self.is_phone, "A faded button takes no tap")

    def check_pause(self) -> None:
        self.use("Pause", then="Play")
        before = self.tab.evaluate("port.counts()")
        self.touch(100, 100)
        self.tab.press("ArrowDown", 40)
        self.tab.evaluate("document.querySelector('iframe')?.setAttribute('width', 600)")
        self.expect("port.idle(), port.step(3).then(port.counts)", before, "A paused game stands still")
        self.tab.wait_for("port.isShown('Play')")
        self.save("paused")
        self.use("Play", then="Pause")
        self.expect("port.step().then(port.counts)", before | {"frames": (before["frames"] + 1) % 256}, "It goes on where it was")


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("target", choices=["webgl", "p5", "three"])
    parser.add_argument("--version", default="", help="of p5.js or three.js, if not the one that the page names")
    parser.add_argument("--screenshots", type=Path, help="a folder to write them to")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([options.program, "port", GAME, "--to", options.target, "-o", folder, "--no-check"], check=True)
        remote = Path(__file__).with_name("visit_remote.js").read_text()
        routes = port_routes("/port", Path(folder), remote, options.version) | {"/": ARTICLE}
        with serving(lambda path: body_at(routes, path)) as address:
            for device, path, width, height in [("desktop", "/", 800, 450), ("phone", "/port/index.html", 360, 640)]:
                with chromium_tab([*SWIFTSHADER, *DESKTOP]) as tab:
                    def save(name: str) -> None:
                        if options.screenshots:
                            (options.screenshots / f"{options.target}-{device}-{name}.png").write_bytes(tab.screenshot())

                    tab.open(address + path, width, height, device == "phone")
                    tab.wait_for("window.port?.step().then(port.counts).then(({ frames }) => frames > 0)")
                    visit = Visit(tab, device == "phone", save)
                    visit.check_sound()
                    visit.check_input()
                    if options.target == "webgl":
                        visit.check_toolbar()
                        visit.check_pause()
                print(f"{options.target} on a {device}: all is well", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
