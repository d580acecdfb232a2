"""`._.normalized` and `._.normalizations`, kept by character offset as the kunten are, whatever the tokens."""

from typing import Any

from spacy.tokens import Doc, Span, Token

from ..historical.offsets import Edit, Normalized
from .extensions import add_extension
from .storage import record_at, set_records

_LAYER = "kanbun_normalized"


def store(doc: Doc, original: str, normalized: Normalized) -> None:
    """Note for each character of the Doc what it has become, and then which rules fired on it."""
    records: dict[int, Any] = {}
    if normalized.edits:
        written = [""] * len(original)
        for character, origin in zip(normalized.text, normalized.origins, strict=False):
            written[origin] += character
        records = {at: (new,) for at, new in enumerate(written) if new != original[at]}
        for start, end, replacement, rule in normalized.edits:
            for at in range(start, end):
                # Relative offsets stay right when Docs are joined.
                records[at] = (*records.get(at, original[at]), (start - at, end - at, replacement, rule))
    set_records(doc, _LAYER, records.items())


def _place(source: Doc | Span | Token) -> tuple[Doc, int]:
    if isinstance(source, Doc):
        return source, 0
    return source.doc, source.idx if isinstance(source, Token) else source.start_char


def _normalized(source: Doc | Span | Token) -> str:
    doc, start = _place(source)
    return "".join(
        record[0] if (record := record_at(doc, _LAYER, at)) else character
        for at, character in enumerate(source.text, start)
    )


def _normalizations(source: Doc | Span | Token) -> list[Edit]:
    doc, start = _place(source)
    return [
        Edit(at + before, at + after, replacement, rule)
        for at in range(start, start + len(source.text))
        if (record := record_at(doc, _LAYER, at))
        for before, after, replacement, rule in record[1:]
        if not before or at == start
    ]


def add_normalized_extensions() -> None:
    for owner in (Doc, Span, Token):
        add_extension(owner, "normalized", getter=_normalized)
        add_extension(owner, "normalizations", getter=_normalizations)
