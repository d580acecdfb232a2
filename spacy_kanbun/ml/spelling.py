"""Writing decoded kana into the fields of characters, in either style."""

from collections.abc import Sequence
from typing import Any

from ..kundoku.conjugation import Form, form_before
from ..kundoku.kana import split_second_reading, to_hiragana, to_katakana
from ..kundoku.kunten import Character
from ..kundoku.segments import PUNCTUATION_KEYS
from ..kundoku.styles import Kana, Style, modernise
from .kana import Decoded, Request
from .samples import CLOSING_TO, NO_KANA, Kind


def styled(keys: str, steps: Sequence[tuple[int, int]], kana: Sequence[Kana], style: Style) -> list[Kana]:
    """School labels as this style writes them."""
    if style == "school":
        return list(kana)
    written = []
    for step, ((position, _), own) in enumerate(zip(steps, kana, strict=True)):
        if own != NO_KANA or keys[position] == "亦":
            following = kana[step + 1] if step + 1 < len(kana) else NO_KANA
            own = modernise(keys[position], own, form_before(following, False) == Form.IRREALIS)
        written.append(own)
    return written


def write_kana(members: Sequence[Character], request: Request, decoded: Decoded, style: Style) -> None:
    """Fill in the kana of a sentence's characters, leaving whatever is given."""
    written = styled(request.keys, request.steps, decoded.kana, style)
    columns: Any = (request.steps, written, decoded.kana, decoded.pauses, decoded.probabilities)
    for step, ((position, role), kana, school, pause, probability) in enumerate(zip(*columns, strict=True)):
        if request.keys[position] in PUNCTUATION_KEYS:
            continue
        character = members[position]
        okurigana = kana.okurigana
        if step + 2 == len(written) and written[-1] == CLOSING_TO and request.keys[-1] in PUNCTUATION_KEYS:
            okurigana += CLOSING_TO.okurigana
        if role == Kind.SECOND:
            _write_second_reading(character, kana.stem, okurigana)
        elif character.given:
            _write_around_given(character, kana, school.stem, okurigana)
        else:
            character.okurigana = okurigana and to_katakana(okurigana)
            character.furigana, character.in_kana = school.stem, bool(kana.stem)
        if step not in request.given:
            character.kana_confidence *= probability
        if pause and role != Kind.TWICE and not character.given & {"pause", "compound"} and not character.tateten:
            character.pause = (
                step + 1 < len(written) and request.keys[request.steps[step + 1][0]] not in PUNCTUATION_KEYS
            )


def _write_second_reading(character: Character, stem: str, okurigana: str) -> None:
    given_stem, given_okurigana = split_second_reading(character.second_reading)
    if not character.second_reading:
        character.second_reading = stem + to_katakana(okurigana)
    elif not given_stem and not to_hiragana(given_okurigana).startswith(stem):
        character.second_reading = stem + given_okurigana


def _write_around_given(character: Character, kana: Kana, stem: str, okurigana: str) -> None:
    given = character.given
    if "okurigana" not in given and not character.compound:
        character.okurigana = to_katakana(okurigana)
    if "in_kana" not in given:
        character.in_kana = bool(kana.stem) and to_hiragana(character.furigana) in ("", stem)
    # Older editions put the whole word in the okurigana: 不ズ, 也ナリ.
    is_spelled_out = "okurigana" in given and to_hiragana(character.okurigana) == stem + kana.okurigana
    if not character.furigana and not is_spelled_out and (character.in_kana or "furigana" not in given):
        character.furigana = stem
