"""Which form of a word each auxiliary may follow, in classical grammar."""

import re
from collections import defaultdict
from enum import StrEnum
from functools import cache

from .styles import Kana


class Form(StrEnum):
    """What an auxiliary needs before it."""

    IRREALIS = "未然形"
    CONCLUSIVE = "終止形"
    ATTRIBUTIVE = "連体形"
    COMPARED = "の・が"
    INTENTION = "んと"


# The rows of the kana table that verbs inflect in, from the あ column to the え column.
_ROWS = ["かきくけ", "がぎぐげ", "さしすせ", "ざじずぜ", "たちつて", "だぢづで", "なにぬね"]
_ROWS += ["はひふへ", "ばびぶべ", "まみむめ", "らりるれ", "やいゆえ", "わゐうゑ"]
_A_COLUMN = {kana: row[0] for row in _ROWS for kana in row}
_U_COLUMN = "".join(row[2] for row in _ROWS)
_PARTICLE = re.compile(
    f"(?:[{_U_COLUMN}にとてをのんきれせぜけげへべめえねでり][はばがかや]|[にをとのもぞ]|[にとしじりきぎひびみち]て|ども?)$"
)
_NEGATED = re.compile("ざら$")
_ALWAYS_IRREALIS = re.compile("(?:[せぜ]|しめ|[かがさたなはばまら]れ)$")
_ATTRIBUTIVE_ONLY = re.compile(f"[{_U_COLUMN}]る$")
_UNFINISHED = re.compile("(?:(?<![づず])から|なら|たら|ざら|あら)$")
_FINISHED = re.compile("(?:なり|たり|べし|ごとし|らず|せず|しむ)$")


@cache
def form_before(kana: Kana, second_reading: bool) -> Form | None:
    """The form that must come before this step, if it is an auxiliary."""
    match kana.stem:
        case "す" | "し" | "せ" if second_reading:
            return Form.INTENTION
        case "ず" | "ざ" | "じ" | "し" | "る" | "れ" | "ら":
            return Form.IRREALIS
        case "べ":
            return Form.CONCLUSIVE
        case "ごと":
            return Form.COMPARED
        case "なり" | "な":
            return Form.ATTRIBUTIVE
    return None


def is_unfinished(kana: Kana) -> bool:
    """Whether the step can only be a 未然形, and so needs an auxiliary after it."""
    return bool(_UNFINISHED.search(kana.stem + kana.okurigana))


class Conjugations:
    """Judges forms by their ending, and by the forms that each character has been seen in.

    The ending alone cannot tell that 学び is no 未然形 while 恨み is one. Having seen 学ばず can.
    """

    def __init__(self) -> None:
        self.seen: dict[str, set[str]] = defaultdict(set)

    def observe(self, key: str, kana: Kana, form: Form) -> None:
        """Note that a character was read with these kana before an auxiliary that needs `form`."""
        if form in (Form.IRREALIS, Form.CONCLUSIVE) and not kana.stem:
            self.seen[f"{key}{form}"].add(kana.okurigana)

    def allows(self, key: str, kana: Kana, form: Form) -> bool:
        """Whether a character read with these kana is in the given form."""
        ending = kana.stem + kana.okurigana
        seen = self.seen.get(f"{key}{form}", set())
        match form:
            case Form.IRREALIS:
                return not _NEGATED.search(kana.okurigana) and _is_irrealis(ending, seen)
            case Form.CONCLUSIVE:
                if not ending or _ATTRIBUTIVE_ONLY.search(ending):
                    return ending in seen and not ending.endswith("する")
                return ending[-1] in _U_COLUMN and kana.stem not in ("ず", "べ", "ごと")
            case Form.ATTRIBUTIVE:
                plain_adjective = ending == "し" or (ending == "り" and key in "有在")
                return not (kana.stem == "ず" and ending == "ず" or plain_adjective or _FINISHED.search(ending))
            case Form.COMPARED:
                return ending.endswith(("の", "が", "き", *_U_COLUMN))
            case Form.INTENTION:
                return ending.endswith(("んと", "むと"))


def _is_irrealis(ending: str, seen: set[str]) -> bool:
    if not ending:
        return ending in seen
    if _PARTICLE.search(ending):
        return ending in seen and ending[-1] in _A_COLUMN.values()
    last = ending[-1]
    if last not in _A_COLUMN or last in _U_COLUMN or last == "し":
        return False
    if last == _A_COLUMN[last] or _ALWAYS_IRREALIS.search(ending) or ending in seen:
        return True
    is_yodan = ending[:-1] + _A_COLUMN[last] in seen
    return not is_yodan and last != "て"
