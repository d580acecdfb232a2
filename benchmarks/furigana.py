"""What furigana cost: `python benchmarks/furigana.py READINGS.jsonl.gz`, a file with `text` and `reading` fields.

Times are CPU time. The first pass starts with empty caches; the second shows the cost on text seen before.
"""

import gc
import gzip
import json
import sys
import time
from contextlib import suppress
from copy import copy

from spacy_kanbun.kundoku.alignment import AlignmentError, align
from spacy_kanbun.kundoku.furigana import add_furigana
from spacy_kanbun.kundoku.kunten import Character, unmarked


def seconds(sentences: list[list[Character]]) -> float:
    gc.freeze()  # The corpus is not furigana's garbage.
    start = time.process_time()
    for characters in sentences:
        add_furigana(characters)
    return time.process_time() - start


def main(path: str) -> None:
    print(f"loading the tables: {seconds([unmarked('百姓讀書')]) * 1000:.0f} ms")
    sentences = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            with suppress(AlignmentError):
                sentences.append(align(row["text"], row["reading"]))
    length = sum(map(len, sentences))
    for name in ("first", "second"):
        elapsed = seconds([list(map(copy, characters)) for characters in sentences])
        print(f"{name} pass over {length:,} characters: {elapsed / length * 1e6:.2f} µs a character")


if __name__ == "__main__":
    main(sys.argv[1])
