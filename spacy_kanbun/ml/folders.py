"""A network's named files, in a folder."""

from collections.abc import Mapping
from pathlib import Path

# What an interrupted training run goes on from. It is no part of the weights.
CHECKPOINT = "checkpoint.pt"


def read_files(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file() and file.name != CHECKPOINT}


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / Path(name).name).write_bytes(data)
