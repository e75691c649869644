"""The program and the corpus that a script works on. Importing this keeps the program offline."""
import argparse
import csv
import json
import os
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

os.environ["MAINIMAGE_OFFLINE"] = "1"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default=str(ROOT / "build/mainimage"), help="default: build/mainimage")
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared/corpus",
                        help="a folder with index.tsv, json/ and media/")
    return parser


def corpus_rows(corpus: Path) -> list[dict[str, str]]:
    with open(corpus / "index.tsv", encoding="utf-8") as index:
        return list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))


def corpus_files(corpus: Path, group: str | None = None) -> list[Path]:
    """Returns the shaders of one group, or all those that have a reference image."""
    return [corpus / "json" / f"{row['id']}.json" for row in corpus_rows(corpus)
            if (row["group"] == group if group else row["group"] != "audio")]


def read_shader(file: Path) -> dict[str, Any]:
    """Returns the Shadertoy JSON of one shader, without the wrapper of the API or of an export."""
    loaded = json.loads(file.read_bytes())
    shader: dict[str, Any] = loaded[0] if isinstance(loaded, list) else loaded.get("Shader", loaded)
    return shader
