"""Running the pipeline around what the user has given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from spacy.language import Language
from spacy.tokens import Doc

from ...api import make_doc
from ...kundoku.automaton import MarkError, find_errors
from ...kundoku.kunten import Character
from ...kundoku.marks import RE
from ...pipeline.alternatives import Alternative, alternatives
from ...pipeline.storage import KUTOTEN, get_characters, offsets_of, set_records
from .corrections import give, given_only, unread
from .passages import passages

ALTERNATIVES = 5
# How many of the model's marks are tried as partners for half a series, and how many at once.
_NEAREST_MARKS = 10
_MOST_PARTNERS = 3


@dataclass
class Reader:
    nlp: Language

    def open(self, characters: Sequence[Character]) -> list[Character]:
        """A pasted text with all its kunten taken as given, and the rest filled in. Saved work stays as it is."""
        if _has_been_read(characters):
            return list(characters)
        return self.read(get_characters(make_doc(self.nlp, characters)))

    def read(self, characters: Sequence[Character]) -> list[Character]:
        """The text read afresh around what is given. A passage whose marks are half entered stays as it is."""
        try:
            read = get_characters(self._run(characters))
        except MarkError:
            parts = passages(characters)
            if len(parts) == 1:
                return list(characters)
            return [character for passage in parts for character in self.read(passage.characters)]
        return [replace(new, given=old.given) for old, new in zip(characters, read, strict=True)]

    def alternatives(self, sentence: Sequence[Character]) -> list[Alternative]:
        """The likeliest readings, whatever marks are given: taking one replaces them."""
        return alternatives(self.nlp, self._run(unread(sentence)), ALTERNATIVES)

    def _run(self, characters: Sequence[Character]) -> Doc:
        doc = make_doc(self.nlp, _with_partners(characters))
        if not _has_been_read(characters):
            return self.nlp(doc)
        # Punctuation was chosen with the whole line in view, and must not shift under a correction.
        supplied = zip(offsets_of(characters), characters, strict=False)
        set_records(doc, KUTOTEN, ((offset, {"kutoten": c.kutoten}) for offset, c in supplied if c.kutoten))
        return self.nlp(doc, disable=["kanbun_punctuator"])


def _has_been_read(characters: Sequence[Character]) -> bool:
    return any(
        character.confidence < 1 or character.kana_confidence < 1 or (character.kutoten and not character.given)
        for character in characters
    )


def _with_partners(characters: Sequence[Character]) -> list[Character]:
    """What is given, and as few of the model's marks as complete it: a 一 that is moved keeps its 二.

    RAISES (MarkError): If none do.
    """
    given = list(map(given_only, characters))
    errors = find_errors(given, partial=True)
    if not errors:
        return given
    if len(passages(characters)) == 1:
        for partners in _partner_sets(characters, errors[0].index):
            completed = given.copy()
            for index in partners:
                shown = characters[index]
                completed[index] = give(given[index], kaeriten=shown.kaeriten, tateten=shown.tateten)
            if not find_errors(completed, partial=True):
                return completed
    raise errors[0]


def _partner_sets(characters: Sequence[Character], near: int) -> Iterator[Sequence[int]]:
    predicted = [i for i, c in enumerate(characters) if c.kaeriten and "kaeriten" not in c.given]
    in_series = sorted((i for i in predicted if characters[i].kaeriten != RE), key=lambda index: abs(index - near))
    for count in range(1, _MOST_PARTNERS + 1):
        yield from combinations(in_series[:_NEAREST_MARKS], count)
    yield predicted
