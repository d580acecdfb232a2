"""The project's own labels for third-party text, stored without that text.

A row is the id of a sentence, a tab, and its labels with `#n` for the sentence's nth character.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...kundoku.decoding import lines_of
from ...kundoku.forms import fold_text, is_kanji

_SENTENCE = re.compile("[^。\n]+。?")


def sentences_in(passage: str) -> list[str]:
    return _SENTENCE.findall(passage)


def sentence_id(text: str) -> str:
    return hashlib.sha1(fold_text(text).encode(), usedforsecurity=False).hexdigest()[:12]


def to_row(text: str, reading: str) -> str:
    keys = fold_text(text)
    template = "".join(f"#{keys.index(key)}" if is_kanji(key) else key for key in fold_text(reading))
    return f"{sentence_id(text)}\t{template}"


def labelled(files: Iterable[Path], passages: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each sentence of the passages that has labels in the files, with those labels."""
    templates = dict(line.split("\t") for file in files for line in lines_of(file))
    for passage in passages:
        for text in sentences_in(passage):
            if template := templates.pop(sentence_id(text), None):
                yield text, re.sub(r"#(\d+)", lambda match, text=text: text[int(match[1])], template)  # type: ignore[misc]
