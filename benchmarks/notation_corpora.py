"""How much of a marked corpus is read: `python benchmarks/notation_corpora.py FILE.jsonl.gz NOTATION`."""

import sys
from pathlib import Path

from spacy_kanbun.notations import scan
from spacy_kanbun.training.corpora.files import rows_of


def main(path: str, notation: str) -> None:
    passages = parsed = valid = 0
    for row in rows_of(Path(path)):
        source = scan(row["text"], notation)
        passages += 1
        parsed += not source.faults
        valid += not any(source.errors())
    print(f"{passages:,} passages: {parsed / passages:.1%} parse, {valid / passages:.1%} have valid marks")


if __name__ == "__main__":
    main(*sys.argv[1:])
