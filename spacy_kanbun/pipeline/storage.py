"""Where a Doc keeps its kunten.

Each character has up to one small dict a layer in `doc.user_data`, keyed like a token extension
by its offset in the text. That form survives DocBin, multiprocessing and `Doc.from_docs`, and
does not depend on the tokenizer.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, fields
from itertools import accumulate
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..kundoku.kunten import Character, Note, plain_text, unmarked

DICTIONARY, GIVEN = "kanbun_dictionary", "kanbun_given"
KUTOTEN, MARKS, KANA = "kanbun_kutoten", "kanbun_marks", "kanbun_kana"
PINNED = (DICTIONARY, GIVEN)
PREDICTED = (KUTOTEN, MARKS, KANA)
# Later layers win. Predictions come last because they may complete what is given: レ becomes 一レ.
LAYERS = PINNED + PREDICTED
BEFORE_MARKS, BEFORE_KANA = LAYERS[:-2], LAYERS[:-1]

_DEFAULTS = {f.name: f.default for f in fields(Character) if f.default is not MISSING and f.name != "given"}
_VALUES, _DEFAULT_VALUES = attrgetter(*_DEFAULTS), tuple(_DEFAULTS.values())
_HANDED_ON: "WeakKeyDictionary[Doc, tuple[tuple, list[Character]]]" = WeakKeyDictionary()
_OWN_STARTS = ("._.", "kanbun_sentences", 0, None)
_NOT_PINNABLE = ("confidence", "kana_confidence")


def offsets_of(characters: Sequence[Character], start: int = 0) -> list[int]:
    """Where each character starts in the text, and last where the text ends."""
    return list(accumulate([len(character.text) for character in characters], initial=start))


def get_characters(source: Doc | Span, layers: Sequence[str] = LAYERS) -> list[Character]:
    """The characters of a Doc or Span with all that is known of them. Changing them does not change the Doc."""
    if isinstance(source, Span):
        return characters_at(source.doc, source.text, source.start_char, layers)
    state, characters = _HANDED_ON.pop(source, ((), []))
    return characters if state == _state(source, layers) else characters_at(source, source.text, 0, layers)


def hand_on(doc: Doc, layers: Sequence[str], characters: list[Character]) -> None:
    """Spare the next `get_characters` for these layers its work. The caller must not use the list again."""
    _HANDED_ON[doc] = (_state(doc, layers), characters)


def _state(doc: Doc, layers: Sequence[str]) -> tuple:
    """Changes if the Doc is filled or emptied behind this module's back."""
    return len(doc), id(doc.user_data), len(doc.user_data), *layers


def _records(doc: Doc) -> dict[Any, Any]:
    return doc.user_data


def characters_at(doc: Doc, text: str, start: int, layers: Sequence[str] = LAYERS) -> list[Character]:
    """`get_characters` for the stretch of the Doc that has this text and start."""
    characters = unmarked(text)
    if not doc.user_data:
        return characters
    offsets = range(start, start + len(text)) if len(characters) == len(text) else offsets_of(characters, start)[:-1]
    lookup = _records(doc).get
    for layer in layers:
        pinned = layer in PINNED
        for character, offset in zip(characters, offsets, strict=True):
            if record := lookup(("._.", layer, offset, None)):
                for field, value in record.items():
                    setattr(character, field, value)
                if pinned:
                    character.given = character.given.union(record)
                    character.notes = tuple(Note(*note) for note in character.notes)
    return characters


def record_at(doc: Doc, layer: str, offset: int, default: Any = None) -> Any:
    return _records(doc).get(("._.", layer, offset, None), default)


def set_records(doc: Doc, layer: str, records: Iterable[tuple[int, Any]]) -> None:
    """Replace a whole layer with records for the characters at these offsets. Empty ones are left out."""
    _HANDED_ON.pop(doc, None)
    data = _records(doc)
    for key in [key for key in data if type(key) is tuple and len(key) == 4 and key[1] == layer]:
        del data[key]
    for offset, record in records:
        if record:
            data["._.", layer, offset, None] = record


def set_column(doc: Doc, field: str, values: Mapping[int, Any], layer: str = GIVEN) -> None:
    """Set one field of the characters at these offsets, in place of any prediction for it."""
    _HANDED_ON.pop(doc, None)
    data = _records(doc)
    outdated = {field, "in_kana"} if field == "furigana" else {field}
    for offset, value in values.items():
        # Records are replaced, never changed, since copies of a Doc may share them.
        key = ("._.", layer, offset, None)
        data[key] = {**data.get(key, {}), field: value}
        for later in PREDICTED:
            if later != layer and outdated & (record := data.get(("._.", later, offset, None), {})).keys():
                data["._.", later, offset, None] = {name: kept for name, kept in record.items() if name not in outdated}


def clear_marks(doc: Doc, offsets: Iterable[int], confidence: float) -> None:
    """Drop the predicted marks of the characters at these offsets."""
    for offset in offsets:
        _HANDED_ON.pop(doc, None)
        _records(doc)["._.", MARKS, offset, None] = {"confidence": confidence}


def claim_sentence_starts(doc: Doc) -> bool:
    """Whether the sentence starts are the punctuator's to replace: it set them, or there are none yet."""
    data = _records(doc)
    is_own = data[_OWN_STARTS] = data.get(_OWN_STARTS) or not doc.has_annotation("SENT_START")
    return is_own


def as_doc(span: Span) -> Doc:
    """A Doc of the span with its own kunten. `Span.as_doc` can only copy those of the whole Doc, or none."""
    doc, source = span.as_doc(), _records(span.doc)
    for layer in LAYERS:
        found = (
            (at - span.start_char, source.get(("._.", layer, at, None))) for at in range(span.start_char, span.end_char)
        )
        set_records(doc, layer, found)
    return doc


def pin_characters(doc: Doc, characters: Sequence[Character]) -> None:
    """Store as the user's word each field that is not at its default, or that `Character.given` names."""
    offsets = offsets_of(characters)
    if plain_text(list(characters)) != doc.text:
        raise ValueError("These characters are not the text of this Doc.")
    set_records(doc, GIVEN, zip(offsets, map(_pinned_fields, characters), strict=False))


def _pinned_fields(character: Character) -> dict[str, Any]:
    if not character.given and _VALUES(character) == _DEFAULT_VALUES:
        return {}
    record = {
        field: value
        for field, default in _DEFAULTS.items()
        if ((value := getattr(character, field)) != default or field in character.given) and field not in _NOT_PINNABLE
    }
    if "notes" in record:
        record["notes"] = [list(note) for note in character.notes]
    return record
