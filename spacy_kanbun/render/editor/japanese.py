"""Classical Japanese in the editor. Nothing in it is corrected, so a passage's record is only its text and work."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ...api import shipped_pipeline
from ...historical.sentences import sentence_ends
from ...kundoku.kunten import is_readable, split_characters
from ...notations.detection import file_format
from ...notations.jsonl import JAPANESE, to_line
from .. import FORMATS, handout
from ..japanese.analysis import Meanings, Text, analyse
from ..japanese.formats import TEXT_FORMATS, dump_docs
from ..japanese.records import read_record
from ..prose import Word
from .requests import Export, require_within_limit
from .view import prose_html


def open_text(text: str, work: str) -> list[Text]:
    """The sentences of pasted text or of JSONL, each with any whitespace after it."""
    shipped_pipeline()  # So that a missing extra is reported before the text takes the place of another.
    text = text.removeprefix("\ufeff")
    if file_format(text) == "jsonl":
        lines = [read_record(row, number) for number, row in enumerate(text.split("\n"), 1) if row.strip()]
        text, work = "\n".join(line.text for line in lines), lines[0].work or work
    require_within_limit(len(text))
    starts = [start for start, end in pairwise([0, *sentence_ends(text)]) if any(map(is_readable, text[start:end]))]
    if not starts:
        raise ValueError("There is no text to read. Paste some Japanese.")
    return [Text(text[start:end], work or None) for start, end in pairwise([0, *starts[1:], len(text)])]


def sentence_words(sentence: Text) -> list[Word]:
    """Its characters, as the prose of a passage."""
    return [Word(character, "", index) for index, character in enumerate(split_characters(sentence.text))]


def sentence_view(sentence: Text) -> dict[str, Any]:
    """As `passage_view`, for what the page does with either kind of passage."""
    words = sentence_words(sentence)
    return {
        "record": to_line({"kind": JAPANESE, **sentence._asdict()}),
        "html": prose_html("japanese", [word for word in words if word.text not in "\r\n"]),
        "characters": [{"text": word.text, "readable": is_readable(word.text)} for word in words],
        "japanese": True,
        "work": sentence.work or "",
        "problem": None,
    }


def export(sentences: Sequence[Text], asked: Export) -> bytes:
    """A handout, or what `spacy kanbun parse` writes, with all the meanings that the format can hold."""
    text, work, nlp = "".join(sentence.text for sentence in sentences), sentences[0].work, shipped_pipeline()
    if asked.format in FORMATS:
        (doc,) = analyse(nlp, [Text(text, work)], Meanings())
        return handout(doc, asked.format, **asked.sheet)
    if asked.format not in TEXT_FORMATS:
        raise ValueError(f"Japanese cannot be written as {asked.format!r}. Choose from {', '.join(TEXT_FORMATS)}.")
    meanings = TEXT_FORMATS[asked.format]
    docs = analyse(nlp, [Text(line, work) for line in text.removesuffix("\n").split("\n")], meanings)
    return "".join(dump_docs([docs], asked.format, meanings)).encode()
