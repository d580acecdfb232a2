"""Rules, and one pass of a stage's rules over a text."""

import re
import unicodedata
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from .offsets import Change
from .scopes import SCOPES, Draft

_VOICING_MARK = "\u3099"
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_LONGEST_REPEAT = 4


def _voiced(text: str) -> str:
    return unicodedata.normalize("NFC", text[0] + _VOICING_MARK)[0] + text[1:]


def _repeat(length: int, voiced: bool) -> Callable[[str, str], str]:
    def repeat(mark: str, before: str) -> str:
        repeated = before[-length:]
        if len(repeated) < length or not repeated.isalpha():
            return mark
        return _voiced(repeated) if voiced else repeated

    return repeat


# Replacements that are computed from the matched text and from what has been written before it.
FUNCTIONS: dict[str, Callable[[str, str], str]] = {
    "{nothing}": lambda matched, before: "",
    "{same}": lambda matched, before: matched,
    "{hiragana}": lambda matched, before: matched.translate(_TO_HIRAGANA),
    "{voiced}": lambda matched, before: _voiced(matched),
    "{standard form}": lambda matched, before: unicodedata.normalize("NFKC", matched),
    **{f"{{repeat {n}}}": _repeat(n, voiced=False) for n in range(1, _LONGEST_REPEAT + 1)},
    **{f"{{repeat {n} voiced}}": _repeat(n, voiced=True) for n in range(1, _LONGEST_REPEAT + 1)},
}


@dataclass(frozen=True)
class Rule:
    """One rule of a rule file.

    name (str): Its stage and the rule as written.
    initials (str): The characters that a match can start with.
    second (str): The character that always comes next in the match, if there is one.
    pattern (str): A regular expression without groups for the match in its context.
    replacement (str): Text, or a key of `FUNCTIONS`.
    """

    name: str
    initials: str
    second: str
    pattern: str
    replacement: str


@dataclass
class Stage:
    """Rules that are applied in one pass from left to right. At each place the first that fits fires.

    classical (bool): Whether the stage leaves classical spelling and grammar alone.
    is_sign_of_age (bool): Whether a line on which it fires is likely to be old.
    runs_last (bool): Whether a stage of the user's waits until the shipped ones have run.
    scope (str): The kind of text it acts on, a key of `SCOPES`.
    """

    name: str
    classical: bool = True
    is_sign_of_age: bool = True
    runs_last: bool = False
    scope: str = "any text"
    rules: list[Rule] = field(default_factory=list)

    @cached_property
    def _by_initial(self) -> dict[str, list[Rule]]:
        by_initial: dict[str, list[Rule]] = {}
        for rule in self.rules:
            for initial in rule.initials:
                by_initial.setdefault(initial, []).append(rule)
        return by_initial

    @cached_property
    def _initials(self) -> re.Pattern[str]:
        """Finds the places worth trying. Most common kana start a rule only before one or two others."""
        seconds = {initial: {rule.second for rule in rules} for initial, rules in self._by_initial.items()}
        paired = {initial: after for initial, after in seconds.items() if "" not in after}
        checks = [f"(?<={re.escape(initial)})(?={character_set(''.join(after))})" for initial, after in paired.items()]
        unpaired = [f"(?<!{character_set(''.join(paired))})"] if paired else []
        return re.compile(f"{character_set(''.join(seconds))}(?:{'|'.join(unpaired + checks)})")

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        return {}

    def _compile(self, initial: str) -> re.Pattern[str]:
        # The number of the empty group that matched tells which rule it was.
        pattern = self._patterns[initial] = re.compile("|".join(f"{r.pattern}()" for r in self._by_initial[initial]))
        return pattern

    def find(self, draft: Draft, settled: Container[int] = ()) -> list[Change]:
        """Where rules fire, including those that keep what they match.

        settled (Container[int]): Offsets of characters that no rule may touch.
        """
        text = draft.text
        if not self._initials.search(text):
            return []
        # A line break on each side lets a context treat the ends of the text as those of a line.
        padded, patterns, by_initial = f"\n{text}\n", self._patterns, self._by_initial
        changes: list[Change] = []
        done = 0
        for first, last in SCOPES[self.scope](draft):
            for candidate in self._initials.finditer(padded, first + 1, last + 2):
                initial, start = candidate[0], candidate.start() - 1
                if not done <= start < last:
                    continue
                match = (patterns.get(initial) or self._compile(initial)).match(padded, start + 1)
                if not match:
                    continue
                end = match.end() - 1
                if end > len(text) or (settled and any(at in settled for at in range(start, end))):
                    continue
                rule = by_initial[initial][(match.lastindex or 0) - 1]
                replacement = rule.replacement
                if replacement in FUNCTIONS:
                    before = _written_before(text, start, changes) if "repeat" in replacement else ""
                    replacement = FUNCTIONS[replacement](match[0], before)
                changes.append((start, end, replacement, rule.name))
                done = end
        return changes


def _written_before(text: str, at: int, changes: list[Change]) -> str:
    """The last few characters of the output, so that a mark can repeat what another mark stood for."""
    before = ""
    for start, end, replacement, _ in reversed(changes[-_LONGEST_REPEAT:]):
        if at - end >= _LONGEST_REPEAT:
            break
        before, at = replacement + text[end:at] + before, start
    return text[max(at - _LONGEST_REPEAT, 0) : at] + before


@lru_cache(maxsize=1000)
def character_set(characters: str) -> str:
    """A regular expression for any one of the characters, in ranges since long lists are slow outside the BMP."""
    ranges: list[list[int]] = []
    for code in sorted(map(ord, characters)):
        if ranges and code <= ranges[-1][1] + 1:
            ranges[-1][1] = code
        else:
            ranges.append([code, code])
    return "[" + "".join(f"\\U{low:08x}-\\U{high:08x}" for low, high in ranges) + "]"
