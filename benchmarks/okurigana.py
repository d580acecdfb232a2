"""How often okurigana are not Japanese: `python benchmarks/okurigana.py DATA [SENTENCES]`.

Sentences are drawn from the works that training holds out. The model-labelled dev readings show how often sound
text is flagged, mostly for words that UniDic lacks.
"""

import random
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import spacy

from spacy_kanbun.kundoku.alignment import AlignmentError, align
from spacy_kanbun.kundoku.kunten import Character
from spacy_kanbun.pipeline.storage import get_characters
from spacy_kanbun.training.corpora.files import rows_of
from spacy_kanbun.training.corpora.raw import TEST_WORKS
from spacy_kanbun.training.evaluation.grammar import faults


def report(name: str, readings: Iterable[list[Character]]) -> None:
    found = [list(faults(characters)) for characters in readings]
    flagged = sum(map(bool, found))
    print(f"{name}: {flagged} of {len(found)} sentences, {flagged / len(found):.1%}")
    print("  " + " ".join(word for words in found for word in words), flush=True)


def dev_readings(data: Path) -> Iterator[list[Character]]:
    for row in rows_of(next(data.glob("kanbun/human/kundoku-dev.jsonl*"))):
        if row.get("model_reading"):
            with suppress(AlignmentError):
                yield align(row["japanese"], row["model_reading"])


def main(data: Path, size: int) -> None:
    passages = (row for row in rows_of(next(data.glob("kanbun/raw/classics.jsonl*"))) if row["work"] in TEST_WORKS)
    sentences = random.Random(1).sample([s for row in passages for s in re.findall("[^。]+。", row["text"])], size)
    for check in (True, False):
        nlp = spacy.load("ja_kanbun", config={"components": {"kanbun_okurigana": {"check_conjugation": check}}})
        report(f"check_conjugation = {check}", map(get_characters, nlp.pipe(sentences)))
    report("dev readings", dev_readings(data))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1500)
