"""Writing marked characters out as 書き下し文."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .automaton import transduce
from .kana import to_hiragana
from .kunten import BRACKETS, COMMAS, SENTENCE_ENDS, Character

_PUNCTUATION = COMMAS | SENTENCE_ENDS
_CLOSERS = frozenset(BRACKETS.values())
_FINAL_PARTICLE = re.compile("(?:(?<!こ)と|を|に|の|は|より)$")


@dataclass(slots=True)
class Piece:
    """A stretch of the 書き下し文 and the character it comes from.

    index (int): The character's place in the text.
    base (str): The character as the text has it; empty if it is written in kana.
    kana (str): What follows the base: kana, and any punctuation that the text lacks.
    """

    index: int
    base: str
    kana: str


def kakikudashi(characters: Sequence[Character]) -> str:
    """The 書き下し文 of marked characters."""
    return "".join([piece.base + piece.kana for piece in pieces(characters)])


def pieces(characters: Sequence[Character]) -> list[Piece]:
    """The 書き下し文 piece by piece, for showing furigana or linking it to the text."""
    result: list[Piece] = []
    begun: set[int] = set()
    openers: list[int] = []
    kutoten = ""
    furthest = -1
    for index in transduce(characters):
        character = characters[index]
        if index > furthest:
            # Added punctuation stands where its character does, after any returns.
            if kutoten and result:
                result[-1].kana = result[-1].kana.removesuffix("、") + kutoten
            furthest, kutoten = index, character.kutoten
        if character.silent:
            continue
        if index in begun:
            piece = Piece(index, "", to_hiragana(character.second_reading))
        elif character.in_kana:
            piece = Piece(index, "", to_hiragana(character.furigana + character.okurigana))
        else:
            piece = Piece(index, character.text, character.okurigana and to_hiragana(character.okurigana))
        if character.read_twice and index not in begun:
            begun.add(index)
        elif character.pause:
            piece.kana += "、"

        if character.text in BRACKETS:
            openers.append(index)
        elif character.text in _CLOSERS and result:
            _close_bracket(result, openers.pop() if openers else -1, piece, characters)
            continue
        elif character.text in _PUNCTUATION and result:
            result[-1].kana = result[-1].kana.removesuffix("、")
        result.append(piece)
    if kutoten and result:
        result[-1].kana = result[-1].kana.removesuffix("、") + kutoten
    return result


def _close_bracket(result: list[Piece], opener: int, closer: Piece, characters: Sequence[Character]) -> None:
    """Close a bracket before what is read from outside it, and move a final particle out of it."""
    end = len(result)
    while result[end - 1].index < opener:
        end -= 1
    last = end - 1
    while last > 0 and result[last].base in _PUNCTUATION:
        last -= 1
    ends_sentence = result[end - 1].base in SENTENCE_ENDS
    particle = _FINAL_PARTICLE.search(result[last].kana)
    if particle and (particle[0] == "と" or last == end - 1):
        result[last].kana = result[last].kana[: particle.start()]
        following = characters[closer.index + 1].text if closer.index + 1 < len(characters) else ""
        stop = "。" if ends_sentence and following not in _PUNCTUATION and following not in _CLOSERS else ""
        closer.kana = particle[0] + stop + closer.kana
    result.insert(end, closer)
