"""Aligning a kanbun sentence with its 書き下し文, which yields its marks and okurigana."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .automaton import transduce
from .forms import fold
from .function_words import AUXILIARIES, KANA_FORMS, OWN_KANA, SECOND_READINGS, SILENT_COSTS, TAKE_NO_PARTICLE
from .kana import is_hiragana, to_hiragana, to_katakana
from .kunten import PAUSES, REPEAT_MARKS, Character, is_readable, split_characters, unmarked
from .nesting import NotExpressibleError, with_order

MAX_LENGTH = 1000
BEAM_WIDTH = 24
_BRACES = re.compile(r"\{([^{}ぁ-ゖ]+)([ぁ-ゖ]+)\}")

# Costs that choose between alignments when a character occurs more than once.
_RETURN = 0.05
_COMPOUND = 0.4
_PASSES_OVER_TWIN = 0.25
_AUXILIARY_IN_PLACE = 1.0
_RETURN_WITHOUT_PARTICLE = 0.3
_PUNCTUATION_MISMATCH = 0.3
_RETURN_OVER_PUNCTUATION = 0.4
_RETURN_DISTANCE = 0.01
_SECOND_READING = -0.5
_LATER_KANA = -0.001
_LONGER_KANA = -0.02


class AlignmentError(ValueError):
    """A reading that is not a 書き下し文 of the text."""


class _Anchor(NamedTuple):
    """A character that the reading names, with the kana that its braces give it, if any."""

    key: str
    stem: str


class _Step(NamedTuple):
    """A character of the text, read at `start:end` of the reading."""

    source: int
    start: int
    end: int
    stem: str


class _Path(NamedTuple):
    cost: float
    steps: tuple[_Step, ...]
    waiting: tuple[int, ...]
    furthest: int
    next_in_compound: int | None


def align(text: str, reading: str) -> list[Character]:
    """The characters of `text`, with the marks and okurigana that make them read as `reading`.

    A character written in kana may be left to be found (知らず), or named in braces (知ら{不ず}).

    RAISES (AlignmentError): If the kanji differ, or 返り点 cannot express their order.
    """
    characters = unmarked(text)
    if len(characters) > MAX_LENGTH or len(reading) > 10 * MAX_LENGTH:
        raise AlignmentError(f"The text is longer than {MAX_LENGTH} characters. Align a sentence at a time.")
    aligner = _Aligner(characters, reading)
    aligner.check_kanji()
    for path in aligner.search():
        try:
            marked = with_order(characters, [step.source for step in path.steps])
        except NotExpressibleError:
            continue
        aligner.write_kana(marked, path.steps)
        return marked
    raise AlignmentError("返り点 cannot express the order of this reading, or it leaves out a character.")


def _keys(chars: list[str]) -> list[str]:
    keys: list[str] = []
    for char in chars:
        keys.append(keys[-1] if char in REPEAT_MARKS and keys else fold(char))
    return keys


class _Aligner:
    """A beam search along the reading, in which the skipped characters wait on a stack."""

    def __init__(self, characters: list[Character], reading: str) -> None:
        self.characters = characters
        self.keys = _keys([character.text for character in characters])
        self.readable = [is_readable(character.text) for character in characters]
        self.anchors: dict[int, _Anchor] = {}
        self.shown: dict[str, str] = {}
        self.pauses: set[int] = set()
        # The reading's kana, with one placeholder for each anchor.
        self.kana = ""
        parts = _BRACES.split(to_hiragana(unicodedata.normalize("NFC", reading)))
        for position in range(0, len(parts), 3):
            self._add_running_text(parts[position])
            if position + 1 < len(parts):
                self._add_braces(parts[position + 1], parts[position + 2])

    def _add_running_text(self, text: str) -> None:
        for char in split_characters(text):
            previous = self.anchors.get(len(self.kana) - 1)
            if char in REPEAT_MARKS and previous and previous.key * 2 in "".join(self.keys):
                self._add_anchor(previous.key, "")
            elif is_hiragana(char) or char in REPEAT_MARKS:
                self.kana += char
            elif is_readable(char):
                self._add_anchor(char, "")
            elif char in PAUSES:
                self.pauses.add(len(self.kana))

    def _add_braces(self, chars: str, kana: str) -> None:
        """{而已のみ} has a kana for each character; in {也哉や} the last takes it and the rest are silent."""
        if len(chars) == len(kana):
            for char, stem in zip(chars, kana, strict=True):
                self._add_anchor(char, stem)
        else:
            self._add_anchor(chars[-1], kana)

    def _add_anchor(self, char: str, stem: str) -> None:
        self.anchors[len(self.kana)] = _Anchor(fold(char), stem)
        self.shown[fold(char)] = char
        self.kana += "＊"

    def check_kanji(self) -> None:
        written = Counter(key for key, readable in zip(self.keys, self.readable, strict=True) if readable)
        read = Counter(anchor.key for anchor in self.anchors.values())
        second = Counter(a.key for a in self.anchors.values() if a.stem and a.key in SECOND_READINGS)
        for key in read - second - written:
            raise AlignmentError(f"The reading has {self.shown[key]} more often than the text does.")
        for key in written - read:
            if key not in KANA_FORMS and key not in SILENT_COSTS:
                raise AlignmentError(f"The reading leaves out {self.characters[self.keys.index(key)].text}.")
        self.unwritten = set(written - read)

    def search(self) -> list[_Path]:
        """Complete alignments, best first."""
        beams: dict[int, list[_Path]] = {0: [_Path(0.0, (), (), -1, None)]}
        for position in range(len(self.kana)):
            for path in sorted(beams.pop(position, []))[:BEAM_WIDTH]:
                if position not in self.anchors and path.steps:
                    beams.setdefault(position + 1, []).append(path)
                for step in self._steps(path, position):
                    if longer := self._extend(path, step):
                        beams.setdefault(step.end, []).append(longer)
        finished = []
        for path in beams.get(len(self.kana), []):
            rest = [*path.waiting, *range(path.furthest + 1, len(self.keys))]
            cost = self._cost_of_dropping(path, rest)
            if cost is not None and path.steps and path.next_in_compound is None:
                finished.append(path._replace(cost=path.cost + cost))
        return sorted(finished)

    def _steps(self, path: _Path, position: int) -> Iterator[_Step]:
        if anchor := self.anchors.get(position):
            for index in (*path.waiting, *range(path.furthest + 1, len(self.keys))):
                if self.keys[index] == anchor.key and (anchor.stem or not _is_begun(path, index)):
                    yield _Step(index, position, position + 1, anchor.stem)
            return
        if (before := self.anchors.get(position - 1)) and (before.key, self.kana[position]) in OWN_KANA:
            return
        upcoming = []
        for index in range(path.furthest + 1, len(self.keys)):
            upcoming.append(index)
            if self.readable[index] and self.keys[index] not in SILENT_COSTS:
                break
        for index in (*path.waiting, *upcoming):
            key = self.keys[index]
            begun = index <= path.furthest and key in SECOND_READINGS and _is_begun(path, index)
            if begun or key in self.unwritten:
                for form in (SECOND_READINGS if begun else KANA_FORMS).get(key, ()):
                    if form.returned_to == (index <= path.furthest) and (
                        match := form.pattern.match(self.kana, position)
                    ):
                        yield _Step(index, position, match.end(), match[0])

    def _extend(self, path: _Path, step: _Step) -> _Path | None:
        index = step.source
        if path.next_in_compound not in (None, index):
            return None
        cost = path.cost + (_LATER_KANA * step.start + _LONGER_KANA * len(step.stem) if step.stem else 0)
        steps = (*path.steps, step)
        if index > path.furthest:
            cost += self._cost_of_reading_in_place(path, step)
            skipped = range(path.furthest + 1, index)
            crosses = any(self.characters[i].text in PAUSES for i in skipped)
            cost += _PUNCTUATION_MISMATCH * (crosses != (step.start in self.pauses))
            waiting = (*path.waiting, *(i for i in skipped if self.readable[i]))
            cost += _RETURN * (len(waiting) - len(path.waiting))
            if self.keys[index] in SECOND_READINGS and not step.stem:
                waiting += (index,)
            return _Path(cost, steps, waiting, index, None)

        place = path.waiting.index(index)
        below, above = path.waiting[:place], path.waiting[place + 1 :]
        passed = self.characters[index : path.furthest]
        cost += _RETURN_DISTANCE * len(passed) + _RETURN_OVER_PUNCTUATION * sum(c.text in PAUSES for c in passed)
        if _is_begun(path, index):
            cost += _SECOND_READING
        elif not step.stem and path.next_in_compound is None:
            cost += _RETURN_WITHOUT_PARTICLE * (not self._may_return(step))
        dropped = self._cost_of_dropping(path, above)
        if dropped is not None and not self._compound_goes_on(step, above):
            return _Path(cost + dropped, steps, below, path.furthest, None)
        if above[0] == index + 1:
            return _Path(cost + _COMPOUND, steps, below + above, path.furthest, index + 1)
        return None

    def _may_return(self, step: _Step) -> bool:
        """Whether the kana before this step would lead into a return: 瑟を鼓す and 師無し do, 吾が老 does not."""
        before = self.kana[step.start - 1]
        return before not in "のが" and (before != "＊" or self.keys[step.source] in TAKE_NO_PARTICLE)

    def _cost_of_reading_in_place(self, path: _Path, step: _Step) -> float:
        key = self.keys[step.source]
        if key in AUXILIARIES and step.stem:
            return _AUXILIARY_IN_PLACE
        # In 鼓瑟鼓琴 the first 鼓 is due, and in 使使 the first is the auxiliary.
        twin_waits = any(self.keys[index] == key for index in path.waiting[-2:]) and self._may_return(step)
        twin_follows = key in AUXILIARIES and self.keys[step.source + 1 : step.source + 2] == [key]
        return _PASSES_OVER_TWIN * (twin_waits or twin_follows)

    def _compound_goes_on(self, step: _Step, above: tuple[int, ...]) -> bool:
        """Whether a character that could be dropped is instead read next, as in 賜与."""
        anchor = self.anchors.get(step.end)
        return bool(above and above[0] == step.source + 1 and anchor and anchor == (self.keys[above[0]], ""))

    def _cost_of_dropping(self, path: _Path, indices: list[int] | tuple[int, ...]) -> float | None:
        cost = 0.0
        for index in indices:
            if not self.readable[index] or (self.keys[index] in SECOND_READINGS and _is_begun(path, index)):
                continue
            if self.keys[index] not in SILENT_COSTS or self.keys[index] not in self.unwritten:
                return None
            cost += SILENT_COSTS[self.keys[index]]
        return cost

    def write_kana(self, marked: list[Character], steps: tuple[_Step, ...]) -> None:
        met = [index for index in transduce(marked) if not marked[index].silent]
        before_punctuation = {a for a, b in zip(met, met[1:], strict=False) if not self.readable[b]} | {met[-1]}
        ends = [step.start for step in steps[1:]] + [len(self.kana)]
        begun = set()
        for step, end in zip(steps, ends, strict=True):
            character = marked[step.source]
            okurigana = to_katakana(self.kana[step.end : end])
            if step.source in begun:
                character.second_reading = step.stem + okurigana
            else:
                character.okurigana, character.furigana, character.in_kana = okurigana, step.stem, bool(step.stem)
            character.pause = end in self.pauses and step.source not in before_punctuation
            begun.add(step.source)


def _is_begun(path: _Path, index: int) -> bool:
    """Whether the character has had its first reading."""
    return index <= path.furthest and any(step.source == index for step in path.steps)
