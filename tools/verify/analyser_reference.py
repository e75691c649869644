#!/usr/bin/python3
"""Records what a real AnalyserNode in Chromium makes of two test signals, for the analyser's tests.

Writes NAME.flac and NAME.bytes into tests/runtime/media/chromium/. The bytes are Shadertoy's audio
texture, 512 of spectrum and 512 of waveform, read every 768 samples from sample 0 on.
"""
import argparse
import subprocess

import numpy as np
from numpy.typing import NDArray

from harness.browser import NO_GL, collect_posts
from harness.project import ROOT

RATE = 44100
HOP = 768  # An offline context can stop only at multiples of 128 samples.
READS = 24
FOLDER = ROOT / "tests/runtime/media/chromium"

PAGE = """<script type="module">
const context = new OfflineAudioContext(2, %(length)d, %(rate)d);
const file = await (await fetch("sound.flac")).arrayBuffer();
const source = new AudioBufferSourceNode(context, {buffer: await context.decodeAudioData(file)});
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
await fetch("result", {method: "POST", body: new Uint8Array(bytes)});
</script>"""


def signals() -> dict[str, NDArray[np.float64]]:
    """Together these cover loud and faint tones, a sweep, noise, an offset, full scale and sudden silence."""
    time = np.arange(READS * HOP) / RATE
    noise = np.random.default_rng(5).uniform(-1, 1, time.size)
    left = 0.4 * np.sin(2 * np.pi * (100 + 12000 * time) * time) + 0.02 * noise * (time > 0.25)
    right = 0.3 * np.sin(2 * np.pi * 440 * time) + 0.0005 * np.sin(2 * np.pi * 9000 * time) + 0.05
    square = np.sign(np.sin(2 * np.pi * 220 * time + 1)) * (time < 0.1) + 0.001 * noise * (time > 0.3)
    return {"stereo": np.stack([left, right], axis=1), "mono": square[:, None]}


def analyse(flac: bytes) -> bytes:
    page = PAGE % {"rate": RATE, "hop": HOP, "reads": READS, "length": READS * HOP}
    [(texture, _)] = collect_posts({"/": page.encode(), "/sound.flac": flac}, 1, NO_GL)
    return texture


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for name, levels in signals().items():
        flac = FOLDER / f"{name}.flac"
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "s16le", "-ar", str(RATE), "-ac", str(levels.shape[1]),
                        "-i", "-", "-bitexact", str(flac)],
                       input=np.round(levels * 32767).astype("<i2").tobytes(), check=True)
        (FOLDER / f"{name}.bytes").write_bytes(analyse(flac.read_bytes()))


if __name__ == "__main__":
    main()
