"""What a handout has to show: a text, with its 語釈 and 現代語訳 if the sheet has them."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..api import shipped_pipeline
from ..kundoku.kakikudashi import kakikudashi
from ..kundoku.kunten import Character, unmarked
from ..pipeline.handover import KANBUN_WORK
from ..pipeline.storage import get_characters
from .japanese.analysis import Meanings, Text, analyse, meanings_in, with_meanings
from .japanese.glosses import Gloss, gloss, is_content_word
from .sheet import DEFAULT_LAYERS, KANBUN_LAYERS, Sheet, meaning_layers

MAX_LENGTH = 30_000

Source = Sequence[Character] | Doc | Span


class Content(NamedTuple):
    """
    japanese (str): The text if it is Japanese, and otherwise its 書き下し文 where a layer depends on that.
    translation (str): With the lines of the text.
    """

    characters: Sequence[Character]
    is_japanese: bool = False
    japanese: str = ""
    glosses: Sequence[Gloss] = ()
    translation: str = ""


def is_japanese(source: Source) -> bool:
    """Only a pipeline for Japanese sets `tag_`."""
    return isinstance(source, Doc | Span) and source[:].doc.has_annotation("TAG")


def default_layers(source: Source) -> Sequence[str]:
    if isinstance(source, Doc | Span) and is_japanese(source):
        return meaning_layers(meanings_in(source[:].doc))
    return DEFAULT_LAYERS


def require_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise ValueError(f"A handout holds at most {MAX_LENGTH:,} characters, not {length:,}. Split the text.")


def require_japanese_layers(sheet: Sheet) -> None:
    if unfit := [layer for layer in KANBUN_LAYERS if sheet.has_room_for(layer)]:
        raise ValueError(f"The layer {unfit[0]} is for kanbun. Japanese text takes glosses and translation.")


def content_of(source: Source, sheet: Sheet) -> Content:
    """The shipped pipeline for Japanese supplies whatever the sheet shows and the source lacks."""
    wanted = sheet.meanings
    if isinstance(source, Doc | Span) and is_japanese(source):
        require_length(len(source.text))
        require_japanese_layers(sheet)
        span = source[:]
        analysed = with_meanings(span.doc, wanted)[span.start : span.end]
        return Content(unmarked(span.text), True, span.text, *_meanings(analysed, wanted))
    require_length(len(source))
    characters = get_characters(source) if isinstance(source, Doc | Span) else source
    reading = kakikudashi(characters) if any(wanted) or sheet.has_room_for("translation") else ""
    if not any(wanted):
        return Content(characters, False, reading)
    (doc,) = analyse(shipped_pipeline(), [Text(reading, KANBUN_WORK)], wanted)
    return Content(characters, False, reading, *_meanings(doc[:], wanted))


def _meanings(span: Span, wanted: Meanings) -> tuple[list[Gloss], str]:
    """Each gloss once, where its word first comes."""
    glosses = map(gloss, filter(is_content_word, span)) if wanted.senses else ()
    distinct = {(found.text, found.explanation): found for found in glosses}
    return list(distinct.values()), span._.modern if wanted.translation else ""
