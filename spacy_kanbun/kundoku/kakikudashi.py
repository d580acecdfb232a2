"""Writing marked characters out as 書き下し文."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .automaton import transduce
from .kana import to_hiragana
from .kunten import BRACKETS, CLOSERS, PUNCTUATION, SENTENCE_ENDS, Character, is_kanbun, is_readable, paired_texts

_SIGNS = frozenset([*PUNCTUATION, *BRACKETS, *CLOSERS])
_FINAL_PARTICLE = re.compile("(?:(?<!こ)と|を|に|(?<!も)の|は|より)$")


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
    texts = paired_texts(characters)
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
        elif character.in_kana and (character.furigana or character.okurigana):
            piece = Piece(index, "", to_hiragana(character.furigana + character.okurigana))
        else:
            piece = Piece(index, character.text, character.okurigana and to_hiragana(character.okurigana))
        if (character.twice or character.second_reading) and index not in begun:
            begun.add(index)
        elif character.pause:
            piece.kana += "、"

        if texts[index] not in _SIGNS:
            result.append(piece)
            continue
        if texts[index] in BRACKETS:
            openers.append(index)
        elif texts[index] in CLOSERS and result:
            _close_bracket(result, openers.pop() if openers else -1, piece, texts)
            continue
        elif character.text in PUNCTUATION and result:
            result[-1].kana = result[-1].kana.removesuffix("、")
        result.append(piece)
    if kutoten and result:
        result[-1].kana = result[-1].kana.removesuffix("、") + kutoten
    return (
        _with_spaces_in_place(result, characters)
        if " " in (bases := {p.base for p in result}) or "\u3000" in bases
        else result
    )


def _with_spaces_in_place(result: list[Piece], characters: Sequence[Character]) -> list[Piece]:
    """Letter spacing that a return has left at the front goes back behind the character that it follows."""
    spaces = {
        piece.index - 1: piece
        for piece in result
        if piece.base in (" ", "\u3000")
        and piece.index
        and is_kanbun((before := characters[piece.index - 1]).text)
        and (before.kaeriten[-1:] not in ("", "一", "上", "甲", "天"))
    }
    moved = {space.index for space in spaces.values()}
    last_piece = {piece.index: piece for piece in result}
    placed = []
    for piece in result:
        if piece.index not in moved:
            placed.append(piece)
            if piece.index in spaces and last_piece[piece.index] is piece:
                placed.append(spaces[piece.index])
    return placed


def _close_bracket(result: list[Piece], opener: int, closer: Piece, texts: Sequence[str]) -> None:
    """Close a bracket before what is read from outside it, and move a final particle out of it."""
    end = len(result)
    while result[end - 1].index < opener:
        end -= 1
    last = end - 1
    while last > 0 and result[last].base in PUNCTUATION:
        last -= 1
    ends_sentence = result[end - 1].base in SENTENCE_ENDS
    following = texts[closer.index + 1] if closer.index + 1 < len(texts) else " "
    stop = "。" if ends_sentence and following not in PUNCTUATION else ""
    particle = _FINAL_PARTICLE.search(result[last].kana)
    if texts[result[last].index] in CLOSERS and result[last].kana == "と。":
        # Speech that ends in quoted speech closes both.
        closer.kana = "と" + "。" * (following not in PUNCTUATION)
    elif particle and (particle[0] == "と" or (last == end - 1 and (end < len(result) or is_readable(following)))):
        result[last].kana = result[last].kana[: particle.start()]
        closer.kana = particle[0] + stop + closer.kana
    result.insert(end, closer)
