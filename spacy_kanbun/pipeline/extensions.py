"""The `._.` attributes of Docs, Spans and Tokens. Setting one on a token makes it the user's word."""

from bisect import bisect_right
from functools import partial
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..kundoku.automaton import MarkError, reading_order
from ..kundoku.kakikudashi import kakikudashi, pieces
from ..kundoku.kunten import Character
from .storage import characters_at, get_characters, offsets_of, set_column

# How the values of a token's characters combine, and which of them takes a value that is set.
_TOKEN_FIELDS: dict[str, tuple[Any, int]] = {
    "kaeriten": ("".join, 0),
    "tateten": (itemgetter(-1), -1),
    "okurigana": ("".join, -1),
    "furigana": ("".join, 0),
    "second_reading": ("".join, 0),
    "kutoten": (itemgetter(-1), -1),
    "silent": (all, 0),
    "in_kana": (all, 0),
    "confidence": (min, 0),
    "kana_confidence": (min, 0),
}


def _token_characters(token: Token) -> list[Character]:
    return characters_at(token.doc, token.text, token.idx)


def _get_field(field: str, token: Token) -> Any:
    combine, _ = _TOKEN_FIELDS[field]
    return combine([getattr(character, field) for character in _token_characters(token)])


def _set_field(field: str, token: Token, value: Any) -> None:
    characters = _token_characters(token)
    offset = offsets_of(characters, token.idx)[:-1][_TOKEN_FIELDS[field][1]]
    set_column(token.doc, field, {offset: value})
    if field == "furigana" and len(characters) > 1:
        set_column(token.doc, "ruby_span", {offset: len(characters)})


def token_indices(doc: Doc, offsets: list[int]) -> list[int]:
    """The token that holds each of these offsets."""
    starts = doc.to_array("IDX").tolist()
    return [bisect_right(starts, offset) - 1 for offset in offsets]


def _reading_order(doc: Doc) -> list[int]:
    characters = get_characters(doc)
    order = reading_order(characters)
    tokens = token_indices(doc, offsets_of(characters))
    # A token of several characters is listed once for each run of them that is read together.
    return [
        tokens[index]
        for previous, index in zip([None, *order], order, strict=False)
        if previous is None or tokens[previous] != tokens[index] or previous == index
    ]


def _doc_kakikudashi(doc: Doc) -> str:
    return kakikudashi(get_characters(doc))


def _span_kakikudashi(span: Span) -> str:
    try:
        return kakikudashi(get_characters(span))
    except MarkError:
        if not span.doc.has_annotation("SENT_START"):
            return _own_pieces(span, span.doc[:])
    # The span cuts through a return, so its characters are read within their sentences.
    try:
        return _own_pieces(span, span.doc[span[0].sent.start : span[-1].sent.end])
    except MarkError:
        return _own_pieces(span, span.doc[:])


def _own_pieces(span: Span, context: Span) -> str:
    characters = get_characters(context)
    offsets = offsets_of(characters, context.start_char)
    return "".join(p.base + p.kana for p in pieces(characters) if span.start_char <= offsets[p.index] < span.end_char)


def register_extensions() -> None:
    """Add the attributes, leaving alone any that another package has already taken."""
    extensions: list[tuple[Any, str, dict[str, Any]]] = [
        (Doc, "kunten", {"getter": get_characters}),
        (Span, "kunten", {"getter": get_characters}),
        (Doc, "reading_order", {"getter": _reading_order}),
        (Doc, "kakikudashi", {"getter": _doc_kakikudashi}),
        (Span, "kakikudashi", {"getter": _span_kakikudashi}),
        *((Token, f, {"getter": partial(_get_field, f), "setter": partial(_set_field, f)}) for f in _TOKEN_FIELDS),
    ]
    for owner, name, accessors in extensions:
        if not owner.has_extension(name):
            owner.set_extension(name, **accessors)
