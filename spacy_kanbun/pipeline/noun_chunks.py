"""`doc.noun_chunks` for Japanese. spaCy's own for this language leaves out every object."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span

_NOUNS = frozenset({"NOUN", "PROPN", "PRON"})
_PARTS = frozenset({"compound", "nummod", "det"})


def noun_chunks(source: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Each noun that heads a phrase, with the parts of its compound, its numeral and its determiner."""
    doc = source.doc
    label = doc.vocab.strings.add("NP")
    free = source[0].i if len(source) else 0
    for token in source:
        if token.pos_ in _NOUNS and token.dep_ not in _PARTS:
            start = token.i
            while start > free and doc[start - 1].dep_ in _PARTS and start <= doc[start - 1].head.i <= token.i:
                start -= 1
            free = token.i + 1
            yield start, free, label
