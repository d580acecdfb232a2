"""Handing a kanbun Doc's 書き下し文 to the pipeline for Japanese."""

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..kundoku.forms import is_kanji
from ..kundoku.kakikudashi import pieces
from .extensions import add_extension, token_indices
from .storage import get_characters, offsets_of, record_at, set_records

# For each character of the 書き下し文, the index of the kanbun token that it stands for or is the okurigana of.
SOURCE = "kanbun_source"
# The title under which the translator has learned 書き下し文.
KANBUN_WORK = "漢文"


def to_japanese(nlp: Language, kanbun: Doc | Span) -> Doc:
    """A Doc of the 書き下し文, ready for `nlp(doc)`, whose tokens will know the kanbun tokens that they came from.

    nlp (Language): The pipeline for Japanese. No component is run.
    kanbun (Doc | Span): A text that has been read.
    """
    characters = get_characters(kanbun)
    whole = kanbun[:]
    owners = token_indices(whole.doc, offsets_of(characters, whole.start_char if len(whole) else 0))
    written = [(piece.base + piece.kana, owners[piece.index]) for piece in pieces(characters)]
    doc = nlp.make_doc("".join(text for text, _ in written))
    set_records(doc, SOURCE, enumerate([owner] for text, owner in written for _ in text))
    doc._.work = KANBUN_WORK
    return doc


def joins(doc: Doc, text: str) -> set[int]:
    """Where the reading has brought together kanji that the kanbun has apart. They are never one word: 王｜馬を好む."""
    if not record_at(doc, SOURCE, 0):
        return set()
    owners = [record_at(doc, SOURCE, at, [0])[0] for at in range(len(text))]
    kanji = (at for at in range(1, len(text)) if is_kanji(text[at - 1]) and is_kanji(text[at]))
    return {at for at in kanji if owners[at] - owners[at - 1] not in (0, 1)}


def _kanbun_indices(token: Token) -> list[int]:
    found = (record_at(token.doc, SOURCE, at, ()) for at in range(token.idx, token.idx + len(token)))
    return list(dict.fromkeys(index for indices in found for index in indices))


add_extension(Token, "kanbun_indices", getter=_kanbun_indices)
