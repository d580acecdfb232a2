"""A marked text being read: the characters found so far, where each stood, and what was wrong."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property

from ..kundoku.automaton import find_errors
from ..kundoku.forms import fold
from ..kundoku.function_words import SECOND_READINGS
from ..kundoku.kunten import LINE_BREAKS, Character, Note, is_readable, split_characters
from ..kundoku.marks import MARKS, RE
from .signs import FROM_KANBUN_BLOCK

# A note that opens a line has no character to follow. The next one keeps it, under a kind with this prefix.
LEADING = "leading "

_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_LOOSE_KANA = re.compile("[ｦ-ﾟ]+|[ぁ-ヿ][\u3099\u309a]")


class NotationError(ValueError):
    """A marked text that cannot be read, or whose marks are invalid.

    line (int): From 1.
    column (int): In characters of the source, from 1.
    cause (str): What is wrong.
    mend (str): The likely correction.
    """

    def __init__(self, line: int, column: int, cause: str, mend: str) -> None:
        super().__init__(line, column, cause, mend)
        self.line = line
        self.column = column
        self.cause = cause
        self.mend = mend

    def __str__(self) -> str:
        return f"At line {self.line}, column {self.column}: {self.cause}. {self.mend}."


class Source:
    """Collects what a reader finds.

    text (str): The marked text.
    first_line (int): The number of its first line, if it is part of a file.
    characters (list[Character]): What has been read.
    offsets (list[int]): Where in `text` each character stands.
    skipped (set[str]): Markup that has no place in the kunten model, by name.
    faults (list[NotationError]): Syntax that could not be read.
    """

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.text = text
        self.first_line = first_line
        self.characters: list[Character] = []
        self.offsets: list[int] = []
        self.skipped: set[str] = set()
        self.faults: list[NotationError] = []
        self._leading_notes: list[Note] = []
        self._left_rubies: list[Character] = []
        self._last_base = (0, -1)

    def add_text(self, text: str, offset: int) -> None:
        characters = self.characters
        first = len(characters)
        if len(text) == 1 and text < "\ufe00":
            characters.append(Character(text))
            self.offsets.append(offset)
        elif _SELECTOR.search(text):
            self._add_text_with_selectors(text, offset)
        else:
            characters.extend(map(Character, text))
            self.offsets.extend(range(offset, offset + len(text)))
        if self._leading_notes and len(characters) > first:
            characters[first].notes = tuple(Note(LEADING + kind, text) for kind, text in self._leading_notes)
            self._leading_notes.clear()

    def _add_text_with_selectors(self, text: str, offset: int) -> None:
        for char in split_characters(text):
            if self.characters and _SELECTOR.match(char):
                self.characters[-1].text += char
            else:
                self.characters.append(Character(char))
                self.offsets.append(offset)
            offset += len(char)

    @property
    def at_line_start(self) -> bool:
        return not self.characters or self.characters[-1].text == "\n"

    def base_index(self) -> int:
        """The last character of the line that is read, or -1. Print lets kunten stand after punctuation."""
        characters = self.characters
        searched, base = self._last_base
        for index in range(len(characters) - 1, searched - 1, -1):
            text = characters[index].text
            if is_readable(text) or text in LINE_BREAKS:
                base = -1 if text in LINE_BREAKS else index
                break
        self._last_base = (len(characters), base)
        return base

    def base(self, what: str, offset: int) -> Character:
        """The character that kunten at `offset` belong to. If there is none, a fault and a stand-in."""
        if self.characters and is_readable((last := self.characters[-1]).text):
            return last
        if (index := self.base_index()) >= 0:
            return self.characters[index]
        self.add_fault(offset, f"{what} has no character before it", "Put it after its kanji")
        return Character("")

    def add_kaeriten(self, sign: str, offset: int, character: Character | None = None) -> None:
        character = character or self.base("A 返り点", offset)
        if sign not in MARKS:
            sign = sign.strip().translate(FROM_KANBUN_BLOCK)
            if "㆐" in sign:
                character.tateten, sign = True, sign.replace("㆐", "")
        sign = character.kaeriten + sign
        character.kaeriten = sign[::-1] if len(sign) == 2 and sign[0] == RE else sign

    def add_okurigana(self, kana: str, offset: int) -> None:
        self.base("Okurigana", offset).okurigana += composed_kana(kana)

    def add_furigana(self, kana: str, start: int, offset: int) -> None:
        """Set furigana over the characters from `start` to the last."""
        if not 0 <= start < len(self.characters):
            self.add_fault(offset, "Furigana has no character before it", "Put it after its kanji")
        elif (first := self.characters[start]).furigana:
            self.add_fault(offset, f"{first.text} has furigana twice", "Keep one")
        elif kana:
            first.furigana, first.ruby_span = composed_kana(kana), len(self.characters) - start

    def add_second_reading(self, kana: str, offset: int) -> None:
        self.base("A second reading", offset).second_reading += composed_kana(kana)

    def add_left_ruby(self, kana: str, offset: int) -> None:
        """Add a second reading, or a mere gloss if the character turns out not to be returned to."""
        self.add_second_reading(kana, offset)
        if (index := self.base_index()) >= 0:
            self._left_rubies.append(self.characters[index])

    def add_note(self, kind: str, text: str) -> None:
        if self.at_line_start:
            self._leading_notes.append(Note(kind, text))
        else:
            self.characters[-1].notes += (Note(kind, text),)

    def add_fault(self, offset: int, cause: str, mend: str) -> None:
        self.faults.append(self.error_at(offset, cause, mend))

    def finish(self) -> None:
        """Settle what depended on the text that followed."""
        for character in self._left_rubies:
            mark = MARKS.get(character.kaeriten)
            returned_to = mark and (mark.re or mark.stop) and not character.tateten
            if character.second_reading and not returned_to and fold(character.text) not in SECOND_READINGS:
                character.notes += (Note("left", character.second_reading),)
                character.second_reading = ""
        if self._leading_notes and self.characters:
            self.characters[-1].notes += tuple(self._leading_notes)
        elif self._leading_notes:
            self.add_fault(0, "There is a note but no text", "Add the text that it belongs to")

    def errors(self, *, partial: bool = False) -> list[NotationError]:
        """Every fault of syntax and every invalid mark, in the order of the source.

        partial (bool): Allow a 再読文字 that has no mark yet, as a model will add it.
        """
        invalid = [
            self.error_at(self.offsets[error.index], error.cause, error.mend)
            for error in find_errors(self.characters, partial=partial)
        ]
        return sorted(self.faults + invalid, key=lambda error: (error.line, error.column))

    def require_valid(self, *, partial: bool = False) -> list[Character]:
        """The characters.

        RAISES (NotationError): The first fault of syntax, or else the first invalid mark.
        """
        for error in self.faults or self.errors(partial=partial):
            raise error
        return self.characters

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def error_at(self, offset: int, cause: str, mend: str) -> NotationError:
        line = bisect_right(self.line_starts, offset) - 1
        return NotationError(self.first_line + line, offset - self.line_starts[line] + 1, cause, mend)


def composed_kana(kana: str) -> str:
    """Half-width and decomposed kana in their usual form. NFKC on the whole would also expand ヿ."""
    if _LOOSE_KANA.search(kana):
        return _LOOSE_KANA.sub(lambda match: unicodedata.normalize("NFKC", match[0]), kana)
    return kana
