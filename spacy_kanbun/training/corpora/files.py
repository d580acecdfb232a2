"""Reading corpus files, gzipped or not."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import smart_open


def lines_of(path: Path) -> Iterator[str]:
    with smart_open.open(path, encoding="utf-8-sig") as file:
        yield from (line.rstrip("\n") for line in file)


def rows_of(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in lines_of(path) if line.strip())
