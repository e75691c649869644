#!/usr/bin/python3
"""Records what a real AnalyserNode in Chromium makes of two test sounds, for the analyser's tests.

Writes NAME.flac and NAME.bytes into tests/runtime/sound/chromium/. The bytes are the site's audio
texture, 512 of spectrum and 512 of wave, read every 768 samples from sample 0 on.
"""
import base64
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 44100
HOP = 768  # An offline context can stop only at multiples of 128 samples.
READS = 24
FOLDER = Path(__file__).resolve().parents[2] / "tests/runtime/sound/chromium"

PAGE = """<script type="module">
const context = new OfflineAudioContext(2, %(length)d, %(rate)d);
const file = Uint8Array.from(atob("%(flac)s"), letter => letter.charCodeAt(0));
const source = new AudioBufferSourceNode(context, {buffer: await context.decodeAudioData(file.buffer)});
const analyser = context.createAnalyser();
source.connect(analyser).connect(context.destination);
source.start();
const bytes = [];
for (let read = 0; read < %(reads)d; ++read) {
  context.suspend(Math.max(read * %(hop)d - 0.5, 0) / %(rate)d).then(() => {
    const row = new Uint8Array(analyser.frequencyBinCount);
    analyser.getByteFrequencyData(row);
    bytes.push(...row.subarray(0, 512));
    analyser.getByteTimeDomainData(row);
    bytes.push(...row.subarray(0, 512));
    context.resume();
  });
}
await context.startRendering();
console.log("BYTES=" + btoa(String.fromCharCode(...bytes)) + ";");
</script>"""


def sounds() -> dict[str, NDArray[np.float64]]:
    """Between them: loud and faint, tones, a sweep, noise, an offset, full scale and sudden silence."""
    time = np.arange(READS * HOP) / RATE
    noise = np.random.default_rng(5).uniform(-1, 1, time.size)
    left = 0.4 * np.sin(2 * np.pi * (100 + 12000 * time) * time) + 0.02 * noise * (time > 0.25)
    right = 0.3 * np.sin(2 * np.pi * 440 * time) + 0.0005 * np.sin(2 * np.pi * 9000 * time) + 0.05
    square = np.sign(np.sin(2 * np.pi * 220 * time + 1)) * (time < 0.1) + 0.001 * noise * (time > 0.3)
    return {"stereo": np.stack([left, right], axis=1), "mono": square[:, None]}


def analyse(flac: bytes) -> bytes:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        page = Path(scratch) / "page.html"
        page.write_text(PAGE % {"flac": base64.b64encode(flac).decode(), "rate": RATE, "hop": HOP, "reads": READS,
                                "length": READS * HOP})
        command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                   "--disable-background-networking", "--disable-component-update", "--enable-logging=stderr",
                   f"--user-data-dir={scratch}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else []),
                   page.as_uri()]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
            try:
                for line in browser.stderr or []:
                    if found := re.search(r"BYTES=(\S+);", line):
                        return base64.b64decode(found[1])
            finally:
                browser.terminate()
    raise SystemExit("Chromium ended without an answer")


def main() -> None:
    for name, levels in sounds().items():
        flac = FOLDER / f"{name}.flac"
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "s16le", "-ar", str(RATE), "-ac", str(levels.shape[1]),
                        "-i", "-", "-bitexact", str(flac)],
                       input=np.round(levels * 32767).astype("<i2").tobytes(), check=True)
        (FOLDER / f"{name}.bytes").write_bytes(analyse(flac.read_bytes()))


if __name__ == "__main__":
    main()
