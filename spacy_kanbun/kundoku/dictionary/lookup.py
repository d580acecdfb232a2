"""Finding a dictionary's entries in a text, without overriding the user."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..kunten import LINE_BREAKS, Character
from ..marks import MARKS, RE
from .entries import Entry, Pins, Wording, wordings

_ORDER_FIELDS = ("tateten", "silent", "compound", "kutoten")
_KANA_FIELDS = ("okurigana", "furigana", "ruby_span", "second_reading", "in_kana")


@dataclass(slots=True)
class _Node:
    entry: Entry | None = None
    children: dict[str, "_Node"] = field(default_factory=dict)


class Dictionary:
    """Entries by their phrase. A later entry replaces an earlier one for the same phrase, in any form."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries: dict[str, Entry] = {}
        self._root = _Node()
        self.update(entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __reduce__(self) -> tuple[type, tuple[list[Entry]]]:
        # The tree of a long phrase is too deep to pickle.
        return Dictionary, (list(self),)

    def update(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            node = self._root
            for key in entry.keys:
                node = node.children.get(key) or node.children.setdefault(key, _Node())
            node.entry = self._entries[entry.keys] = entry

    def pins(self, characters: Sequence[Character]) -> dict[int, Pins]:
        """The fields that the entries fix, by index. From the left, the longest entry that fits is taken.

        characters (Sequence[Character]): The text, with only what the user gave.
        """
        found: dict[int, Pins] = {}
        open_series = _open_series(characters)
        for wording in wordings(characters):
            free = 0
            for start, key in enumerate(wording.keys):
                if start < free or key not in self._root.children:
                    continue
                for entry in reversed(self._entries_at(wording, start)):
                    indices = wording.indices[start : start + len(entry.keys)]
                    if not _contradicts(entry, indices, characters, open_series[indices[0]]):
                        found.update(zip(indices, _around_given(entry, indices, characters), strict=True))
                        free = start + len(entry.keys)
                        break
        return found

    def _entries_at(self, wording: Wording, start: int) -> list[Entry]:
        """The entries whose phrase starts here, shortest first."""
        entries = []
        node: _Node | None = self._root
        commas = set()
        place = start
        while node and place < len(wording.keys):
            if place > start and place in wording.commas:
                commas.add(place - start)
            node = node.children.get(wording.keys[place])
            if node and node.entry and commas <= node.entry.commas:
                entries.append(node.entry)
            place += 1
        return entries


def _open_series(characters: Sequence[Character]) -> list[frozenset[str]]:
    """For each character, the series of given marks that have begun above it and not yet closed."""
    found = []
    waiting: frozenset[str] = frozenset()
    for character in characters:
        found.append(waiting)
        if mark := MARKS.get(character.kaeriten):
            waiting = waiting | {mark.series} if mark.stop else waiting - {mark.series}
        elif character.text in LINE_BREAKS:
            waiting = frozenset()
    return found


def _contradicts(entry: Entry, indices: list[int], characters: Sequence[Character], waiting: frozenset[str]) -> bool:
    """Whether the user has divided or ordered these characters otherwise than the entry does."""
    members = [characters[index] for index in indices]
    above = characters[indices[0] - 1] if indices[0] else Character("")
    if len(members) > 1 and (above.tateten or above.compound or above.ruby_span > 1):
        return True
    first = entry.pins[0]
    if above.kaeriten.endswith(RE) and (first.get("silent") or (first.get("compound") and not members[0].tateten)):
        return True
    for place, (character, pins) in enumerate(zip(members, entry.pins, strict=True)):
        mark = MARKS.get(pins.get("kaeriten", ""))
        if mark and mark.series in waiting and not character.kaeriten:
            return True
        if character.given and _orders_otherwise(character, pins):
            return True
        if pins.get("compound") and _divides(character, members[place + 1], place > 0 and members[place - 1].tateten):
            return True
    return False


def _orders_otherwise(character: Character, pins: Pins) -> bool:
    if pins.get("silent"):
        return not character.silent and not character.given.isdisjoint(("silent", "kaeriten", "tateten", *_KANA_FIELDS))
    twice, mark = pins.get("twice", character.read_twice), pins.get("kaeriten", character.kaeriten)
    if character.given & {"twice", "second_reading"} and character.read_twice != twice:
        return True
    # An outer return makes 一レ of the entry's レ.
    is_same_mark = character.kaeriten == mark or (mark == RE and character.kaeriten.endswith(RE))
    return ("kaeriten" in character.given and not is_same_mark) or _differs(character, pins, _ORDER_FIELDS)


def _differs(character: Character, pins: Pins, names: Sequence[str]) -> bool:
    return any(name in character.given and name in pins and getattr(character, name) != pins[name] for name in names)


def _divides(character: Character, following: Character, is_joined_above: bool) -> bool:
    """Whether what is given parts these two characters, which the entry has as one word."""
    if character.okurigana or character.pause:
        return True
    mark = MARKS.get(following.kaeriten)
    return not character.tateten and bool(character.kaeriten or is_joined_above or (mark and (mark.re or mark.stop)))


def _around_given(entry: Entry, indices: list[int], characters: Sequence[Character]) -> Iterator[Pins]:
    """The entry's pins without the fields that the user gave, or the kana that would clash with the user's."""
    span = characters[indices[0] : indices[-1] + 1]
    for index, pins in zip(indices, entry.pins, strict=True):
        character = characters[index]
        dropped = set(character.given)
        if pins.get("ruby_span", 1) > 1 and (len(span) > len(indices) or any("furigana" in c.given for c in span)):
            dropped |= {"furigana", "ruby_span"}
        elif _differs(character, pins, _KANA_FIELDS) or (pins.get("in_kana") and "okurigana" in character.given):
            dropped.update(_KANA_FIELDS)
        yield {name: value for name, value in pins.items() if name not in dropped}
