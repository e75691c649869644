"""Renders and compares images."""
import io
import subprocess
from pathlib import Path

from PIL import Image, ImageChops


def share_of_wrong_pixels(png: bytes, wanted: Image.Image) -> float:
    """Returns the share of the pixels that are off by more than 3 of 255 in a channel."""
    red, green, blue = ImageChops.difference(Image.open(io.BytesIO(png)).convert("RGB"), wanted.convert("RGB")).split()
    counts: list[int] = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
    return sum(counts[4:]) / sum(counts)


def last_frame(program: str, source: Path, width: int, height: int, frames: int, *arguments: str) -> Image.Image:
    """Raises CalledProcessError, with the program's messages as `stderr`."""
    run = subprocess.run([program, "render", source, "--size", f"{width}x{height}", "--frames", str(frames), *arguments, "-o", "-"],
                         capture_output=True, check=True)
    return Image.frombytes("RGBA", (width, height), run.stdout[-4 * width * height:])
