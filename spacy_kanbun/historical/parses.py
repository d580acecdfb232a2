"""What a parser outside spaCy says about a sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class ParsedWord(NamedTuple):
    """Offsets are in the sentence. `head` is a word's index there; the root is its own head."""

    start: int
    end: int
    pos: str
    head: int
    dep: str
    lemma: str = ""
    tag: str = ""


Parse = Callable[[Sequence[str]], Sequence[Sequence[ParsedWord]]]
