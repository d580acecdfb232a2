"""What the network learns from: a folded sentence with the annotation of any of its tasks."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NotRequired, TypedDict

from ..kundoku.automaton import reading_order
from ..kundoku.kana import split_second_reading, to_hiragana
from ..kundoku.kunten import Character
from ..kundoku.nesting import waits_from_order
from ..kundoku.segments import PUNCTUATION_KEYS, STOP, Segment, segments
from ..kundoku.styles import Kana, Style

UNLABELLED = -100
NO_KANA = Kana("", "")
# A quotation's closing と is the label of the 。 after it, so that labels do not come in pairs.
CLOSING_TO = Kana("", "と")


class Kind(IntEnum):
    """How a character is read. SECOND is the role of a 再読文字 when it is returned to."""

    IN_PLACE = 0
    SILENT = 1
    RETURNED_TO = 2
    TWICE = 3
    JOINED = 4
    SECOND = 5


class Sample(TypedDict):
    """A training sentence. Lists have an item a character; `labels` and `pauses` have one a step."""

    text: str
    kinds: NotRequired[list[int]]
    waits: NotRequired[list[int]]
    labels: NotRequired[list[str | None]]
    pauses: NotRequired[list[int]]
    style: NotRequired[Style]
    kutoten: NotRequired[str]
    words: NotRequired[list[str]]
    pos: NotRequired[list[str]]
    heads: NotRequired[list[int]]
    deps: NotRequired[list[str]]
    masked: NotRequired[bool]


def steps_of(kinds: Sequence[int], waits: Sequence[int]) -> list[tuple[int, int]]:
    """Each position and its role, as they are read. Punctuation is a step too; a 置き字 is not."""
    steps = []
    last_of_unit = 0
    for position in reversed(range(len(kinds))):
        kind = kinds[position]
        if kind != Kind.JOINED:
            last_of_unit = position
        if kind == Kind.TWICE:
            steps.append((position, -position, position, kind))
            kind = Kind.SECOND
        if kind != Kind.SILENT:
            steps.append((waits[position], -last_of_unit, position, kind))
    return [step[2:] for step in sorted(steps)]


def characters_of(segment: Segment, characters: Sequence[Character]) -> list[Character]:
    """The segment's characters, with a stand-in for each punctuation mark."""
    return [
        Character(key) if key in PUNCTUATION_KEYS else characters[index]
        for key, index in zip(segment.keys, segment.indices, strict=True)
    ]


def structure_of(characters: Sequence[Character]) -> tuple[list[int], list[int]]:
    """The kinds and waits of marked characters."""
    waits, joined = waits_from_order(reading_order(characters), len(characters))
    kinds = [
        Kind.SILENT if character.silent
        else Kind.IN_PLACE if waits[position] == position
        else Kind.JOINED if joined[position]
        else Kind.TWICE if character.read_twice
        else Kind.RETURNED_TO
        for position, character in enumerate(characters)
    ]  # fmt: skip
    return list(map(int, kinds)), waits


def tied_to_previous(characters: Sequence[Character]) -> list[bool]:
    """For `segments`: the characters that lie within a return or a compound. Empty if there are none."""
    if not any(character.kaeriten or character.tateten for character in characters):
        return []
    marks_alone = [Character(c.text, c.kaeriten, c.tateten) for c in characters]
    waits, _ = waits_from_order(reading_order(marks_alone), len(characters))
    tied = []
    reach = -1
    for index, end in enumerate(waits):
        tied.append(index <= reach)
        reach = max(reach, end, index + characters[index].tateten)
    return tied


def kana_of(character: Character, role: int) -> Kana:
    """The kana that a character has in one of its steps."""
    if role == Kind.SECOND:
        return Kana(*map(to_hiragana, split_second_reading(character.second_reading)))
    return Kana(to_hiragana(character.furigana) if character.in_kana else "", to_hiragana(character.okurigana))


def has_kana(characters: Sequence[Character]) -> bool:
    """Whether a text's okurigana are annotated, and not just its marks."""
    return any(character.okurigana or character.in_kana or "okurigana" in character.given for character in characters)


def reading_samples(characters: Sequence[Character], style: Style = "school", *, kana: bool) -> Iterator[Sample]:
    """A sample for each sentence of a marked text. Without `kana` they teach order only."""
    for segment in segments(characters, tied_to_previous(characters)):
        members = characters_of(segment, characters)
        kinds, waits = structure_of(members)
        sample: Sample = {"text": segment.keys, "kinds": kinds, "waits": waits}
        if kana:
            steps = steps_of(kinds, waits)
            labels = [kana_of(members[position], role) for position, role in steps]
            if len(labels) > 1 and segment.keys[-1] == STOP and _closes_quotation(labels[-2].okurigana):
                labels[-2:] = [Kana(labels[-2].stem, labels[-2].okurigana[:-1]), CLOSING_TO]
            sample["labels"] = [step.label for step in labels]
            sample["pauses"] = [i for i, (p, role) in enumerate(steps) if members[p].pause and role != Kind.TWICE]
            sample["style"] = style
        yield sample


def _closes_quotation(okurigana: str) -> bool:
    return okurigana.endswith("と") and not okurigana.endswith("こと")
