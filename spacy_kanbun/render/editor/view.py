"""What the page is told about a passage."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...kundoku.automaton import MarkError, find_errors
from ...kundoku.constructions import find_constructions
from ...kundoku.kunten import Character, is_readable
from ..cells import Typesetter
from ..columns import break_line
from ..markup import flowing_column_html
from ..pages import STYLES, printed_notes
from ..prose import Word, prose_cells
from ..reading import lines, order_numbers
from .corrections import given_only
from .passages import Passage

# In ems of the kanji: twelve of them and their headroom. The page's style sheet has the same figure.
COLUMN_LENGTH = 25
DOUBTFUL_MARKS = 0.8
DOUBTFUL_KANA = 0.5
_SHOWN_FIELDS = (
    *("text", "kaeriten", "tateten", "silent", "twice", "in_kana"),
    *("okurigana", "furigana", "second_reading", "kutoten"),
)


def passage_view(passage: Passage) -> dict[str, Any]:
    """How to show a passage. Indices count from its start."""
    characters = passage.characters
    problem = _problem(characters)
    numbers = {} if problem else order_numbers(characters)
    words = [] if problem else passage.words()
    notes = printed_notes(characters)
    typesetter = Typesetter(characters, numbers, {index: number for number, index in enumerate(notes, 1)})
    cells = [cell for line in lines(characters) for cell in typesetter.cells(line)]
    kanbun = "".join(flowing_column_html("kanbun", column.runs()) for column in break_line(cells, COLUMN_LENGTH))
    return {
        "record": passage.record,
        "html": kanbun + prose_html("kakikudashi", words),
        "reading": "".join(word.text for word in words),
        "characters": [
            _character_view(character, numbers.get(index, []), notes.get(index, ""))
            for index, character in enumerate(characters)
        ],
        "constructions": [
            {"start": start, "end": end, "label": rule.label, "form": rule.form, "ja": rule.ja, "en": rule.en}
            for start, end, rule in ([] if problem else find_constructions(characters))
        ],
        "problem": problem and {"index": problem.index, "message": f"{problem.cause}. {problem.mend}."},
    }


def prose_html(part: str, words: Sequence[Word]) -> str:
    columns = break_line(prose_cells(words), COLUMN_LENGTH / STYLES[part].size - 1)
    return "".join(flowing_column_html(part, column.runs()) for column in columns)


def _problem(characters: Sequence[Character]) -> MarkError | None:
    """What is wrong with the marks on show. A fault in the user's own comes first, as the rest will follow."""
    errors = find_errors(characters)
    return (find_errors(list(map(given_only, characters)), partial=True) or errors)[0] if errors else None


def _character_view(character: Character, order: list[int], note: str) -> dict[str, Any]:
    doubt = ""
    if character.confidence < DOUBTFUL_MARKS and not character.given & {"kaeriten", "silent"}:
        doubt = "marks"
    elif character.kana_confidence < DOUBTFUL_KANA and "okurigana" not in character.given and not character.silent:
        doubt = "kana"
    character = replace(character, twice=character.read_twice)
    return {
        **{field: getattr(character, field) for field in _SHOWN_FIELDS},
        "readable": is_readable(character.text),
        "given": sorted(character.given - {"notes"}),
        "doubt": doubt,
        "order": order,
        "note": note,
    }
