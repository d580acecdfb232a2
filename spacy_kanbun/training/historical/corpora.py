"""The Japanese corpora of a data folder, and which parts of them are kept out of training."""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from ...historical.unidic import plain_lexeme
from ...historical.words import Tag, Word
from ...kundoku.decoding import lines_of
from ..corpora.files import rows_of

Split = Literal["train", "dev", "test"]

RAW_WORKS = "japanese/raw/aozora.jsonl.gz"
GSD_TRAIN = "japanese/ud/ja_gsd-ud-train.conllu.gz"
SENSE_TEST_SET = "japanese/wlsp/senses-test.jsonl"
TEST_TITLES = ("若紫", "須磨", "土佐日記")
DEV_TITLES = ("夕顔", "方丈記", "彗星の話")
# The OpenCHJ corpora, with the title that stands for each as `doc._.work`.
OPENCHJ = {"genji": "源氏物語", "torahiro": "狂言", "sokki-kodan": "速記叢書講談演説集", "aozora": ""}
_SENTENCE = re.compile("[^。\n]+。?[」』]*")
_KANA_FOR_KANJI = re.compile(r"\{.(.*?)\}")


class Tagged(NamedTuple):
    """A sentence of OpenCHJ, spelled as it is there.

    row (int): Its first row, counting data rows from 0.
    readings (list[str]): Of the words' lexemes.
    """

    corpus: str
    row: int
    split: Split
    words: list[Word]
    readings: list[str]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


def split_of(title: str) -> Split:
    return "test" if title.endswith(TEST_TITLES) else "dev" if title.endswith(DEV_TITLES) else "train"


def text_id(text: str) -> str:
    """How the project's labels name a sentence without quoting it."""
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()[:12]


class Corpora:
    """A missing file counts as empty.

    data (Path): The folder that holds japanese/ and kanbun/.
    assets (Path): The folder of the project's own labels.
    """

    def __init__(self, data: Path, assets: Path) -> None:
        self.data = data
        self.assets = assets

    def lines(self, name: str) -> Iterator[str]:
        return lines_of(path) if (path := self.data / name).exists() else iter(())

    def rows(self, pattern: str) -> Iterator[dict]:
        return (row for path in sorted(self.data.glob(pattern)) for row in rows_of(path))

    def labels(self, name: str) -> Iterator[list[str]]:
        """The fields of each line of the project's label files of one kind."""
        return (
            line.split("\t") for path in sorted(self.assets.glob(f"japanese/{name}*.tsv")) for line in lines_of(path)
        )

    @cached_property
    def tagged(self) -> list[Tagged]:
        reserved = {(row["corpus"], row["first_row"]) for row in self.rows(SENSE_TEST_SET)}
        return [sentence for corpus in OPENCHJ for sentence in self._openchj(corpus, reserved)]

    def _openchj(self, corpus: str, reserved: set[tuple[str, int]]) -> Iterator[Tagged]:
        table = [line.split("\t") for line in self.lines(f"japanese/morphology/openchj-{corpus}.tsv.gz")][1:]
        first = 0

        def first_row(number: int) -> int:
            nonlocal first
            first = number if table[number][1] == "B" else first
            return first

        tags: dict[tuple[str, ...], Tag] = {}
        for row, numbers in groupby(range(len(table)), first_row):
            rows = [table[number] for number in numbers]
            words = [Word(r[2], tags.setdefault(tuple(r[5:8]), Tag(*r[5:8])), plain_lexeme(r[3])) for r in rows]
            split = "test" if (corpus, row) in reserved else split_of(rows[0][0])
            yield Tagged(corpus, row, split, words, [fields[4] for fields in rows])

    @cached_property
    def raw_works(self) -> list[tuple[str, str]]:
        """The title and text of each work of Aozora Bunko."""
        works = self.rows(RAW_WORKS)
        return [(row["work"], row["text"]) for row in works if split_of(row["work"]) != "test"]

    @cached_property
    def sentences(self) -> dict[str, tuple[str, str]]:
        """The title and text of every sentence that the project's labels may name, by its id."""
        found = [(work, match.strip()) for work, text in self.raw_works for match in _SENTENCE.findall(text)]
        found += [(row["work"], row["classical"]) for row in self.rows("japanese/parallel/*.jsonl.gz")]
        found += [
            ("漢文", _KANA_FOR_KANJI.sub(r"\1", row["reading"])) for row in self.rows("kanbun/readings/*.jsonl.gz")
        ]
        return {text_id(text): (work, text) for work, text in found}
