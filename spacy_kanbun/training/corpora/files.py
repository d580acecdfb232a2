"""Reading a JSONL corpus, gzipped or not."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...kundoku.decoding import lines_of


def rows_of(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in lines_of(path) if line.strip())
