"""The `._.` attributes of Docs, Spans and Tokens. Setting one on a token makes it the user's word."""

from bisect import bisect_right
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..kundoku.automaton import MarkError, reading_order
from ..kundoku.kakikudashi import kakikudashi, pieces
from ..kundoku.kunten import LINE_BREAKS, PUNCTUATION, Character
from ..kundoku.marks import MARKS
from .storage import as_doc, characters_at, get_characters, offsets_of, set_column

_FIRST, _LAST, _ALL = slice(1), slice(-1, None), slice(None)
_FIRST_MARGIN = 16
_CLAUSE_ENDS = PUNCTUATION | LINE_BREAKS
# How the values of a token's characters combine, and which of them takes a value that is set.
_TOKEN_FIELDS: dict[str, tuple[Any, slice]] = {
    "kaeriten": ("".join, _FIRST),
    "tateten": (itemgetter(-1), _LAST),
    "okurigana": ("".join, _LAST),
    "furigana": ("".join, _FIRST),
    "second_reading": ("".join, _FIRST),
    "kutoten": (itemgetter(-1), _LAST),
    "silent": (all, _ALL),
    "in_kana": (all, _ALL),
    "confidence": (min, _ALL),
    "kana_confidence": (min, _ALL),
}


def _token_characters(token: Token) -> list[Character]:
    return characters_at(token.doc, token.text, token.idx)


def _get_field(field: str, token: Token) -> Any:
    combine, _ = _TOKEN_FIELDS[field]
    return combine([getattr(character, field) for character in _token_characters(token)])


def _set_field(field: str, token: Token, value: Any) -> None:
    expected = type(getattr(Character(""), field))
    if not isinstance(value, expected):
        raise TypeError(f"token._.{field} takes a {expected.__name__}, not {value!r}.")
    characters = _token_characters(token)
    offsets = offsets_of(characters, token.idx)[:-1]
    if field == "kaeriten" and len(offsets) > 1:
        # A word that is returned to is a compound, marked on its first character; any other has its mark last.
        is_returned_to = value in MARKS and bool(MARKS[value].stop or MARKS[value].re)
        set_column(token.doc, field, dict.fromkeys(offsets, "") | {offsets[0 if is_returned_to else -1]: value})
        set_column(token.doc, "tateten", dict.fromkeys(offsets[:-1], is_returned_to))
    else:
        set_column(token.doc, field, dict.fromkeys(offsets[_TOKEN_FIELDS[field][1]], value))
    if field == "furigana" and len(characters) > 1:
        set_column(token.doc, "ruby_span", {offsets[0]: len(characters)})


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
    """A span that cuts through a return is read within the clauses around it."""
    with suppress(MarkError):
        return kakikudashi(get_characters(span))
    doc, margin = span.doc, _FIRST_MARGIN
    while margin < len(doc):
        window = doc[max(0, span.start - margin) : span.end + margin]
        characters = get_characters(window)
        offsets = offsets_of(characters, window.start_char)
        cuts = [i + 1 for i, character in enumerate(characters) if character.kutoten or character.text in _CLAUSE_ENDS]
        start = 0 if window.start == 0 else next((cut for cut in cuts if offsets[cut] <= span.start_char), 0)
        end = max(
            [cut for cut in cuts if offsets[cut] >= span.end_char and window.end < len(doc)], default=len(characters)
        )
        with suppress(MarkError):
            return _own_pieces(span, characters[start:end], offsets[start:end])
        margin *= 2
    characters = get_characters(doc)
    return _own_pieces(span, characters, offsets_of(characters))


def _own_pieces(span: Span, characters: list[Character], offsets: list[int]) -> str:
    return "".join(p.base + p.kana for p in pieces(characters) if span.start_char <= offsets[p.index] < span.end_char)


def add_extension(owner: Any, name: str, **accessors: Any) -> None:
    """Add an attribute, unless another package has already taken its name."""
    if not owner.has_extension(name):
        owner.set_extension(name, **accessors)


def register_extensions() -> None:
    extensions: list[tuple[Any, str, dict[str, Any]]] = [
        (Doc, "work", {"default": None}),
        (Doc, "kunten", {"getter": get_characters}),
        (Span, "as_kanbun_doc", {"method": as_doc}),
        (Span, "kunten", {"getter": get_characters}),
        (Doc, "reading_order", {"getter": _reading_order}),
        (Doc, "kakikudashi", {"getter": _doc_kakikudashi}),
        (Span, "kakikudashi", {"getter": _span_kakikudashi}),
        *((Token, f, {"getter": partial(_get_field, f), "setter": partial(_set_field, f)}) for f in _TOKEN_FIELDS),
    ]
    for owner, name, accessors in extensions:
        add_extension(owner, name, **accessors)
