"""Normalised text, and the way back from it to the original."""

from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple


class Edit(NamedTuple):
    """A rule fired on the original's characters from `start` to `end`, and wrote `replacement`."""

    start: int
    end: int
    replacement: str
    rule: str


@dataclass(frozen=True)
class Normalized:
    """A text after the rules.

    text (str): The normalised text.
    origins (Sequence[int]): The original offset for each offset in `text`, and for its end. They
        never decrease. Inside a replacement of another length they are the replacement's start.
    edits (list[Edit]): What fired, by position. Rules of two stages may have fired at one place.
    """

    text: str
    origins: Sequence[int]
    edits: list[Edit]

    def to_original(self, offset: int) -> int:
        """The offset in the original text of an offset in the normalised text."""
        if not 0 <= offset <= len(self.text):
            raise IndexError(f"Offset {offset} is outside the normalised text, which has {len(self.text)} characters.")
        return self.origins[offset]


Change = tuple[int, int, str, str]


def rewrite(text: str, origins: Sequence[int], changes: Sequence[Change]) -> tuple[str, Sequence[int]]:
    """Apply changes that are in order and do not overlap, and carry the origins along."""
    pieces: list[str] = []
    moved: list[int] = []
    written = mapped = 0
    for start, end, replacement, _ in changes:
        pieces += text[written:start], replacement
        written = end
        if len(replacement) != end - start:
            head, tail = _shared_ends(text[start:end], replacement)
            moved += origins[mapped : start + head]
            moved += [origins[start + head]] * (len(replacement) - head - tail)
            mapped = end - tail
    pieces.append(text[written:])
    if moved or mapped:
        moved += origins[mapped:]
        # What is deleted belongs to the character before it, or at the very start to the one after.
        if len(moved) > 1:
            moved[0] = 0
        origins = moved
    return "".join(pieces), origins


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    head = len(commonprefix((old, new)))
    tail = len(commonprefix((old[head:][::-1], new[head:][::-1])))
    if head + tail < len(old):
        return head, tail
    # What is inserted belongs to the matched character before it, if there is one.
    return (head - 1, tail) if head else (head, tail - 1)
