"""The notation of the table's patterns, and the string that they are matched against.

A pattern is a series of steps, parted by spaces, over the characters in written order:

    不弗        one of these characters, in any of its forms;  * is any character
    不[返再]    … that is read in one of these ways: 直 in place, 返 returned to, 再 twice,
                置 not at all, 連 joined to the next by a 竪点; or that has 下 (or 中), 乙 (or 丙…)
    必<ず|しも>  … whose kana are these: a regular expression in hiragana, where … is any kana.
                They are the okurigana, after the furigana if it is written in kana, or else the
                second reading of a 再読文字. A と that closes a quotation may follow.
    見{…}       … the same, and it is written in kana
    如<!く>     … whose kana are not these;  如{!…} is not written in kana
    敢?         an optional step;  !不 is a step that must not come next
    …  ……       anything within the clause, or within the sentence
    、 。 ^ $    a comma, a full stop, the start and the end of a clause

Each character becomes a *cell*: its folded form, three letters for how it is read, and its kana.
A pattern is then a regular expression over the cells.
"""

import re
from functools import cached_property
from typing import NamedTuple

from ..forms import fold, merge
from ..kana import to_hiragana
from ..kunten import BRACKETS, COMMAS, LINE_BREAKS, SENTENCE_ENDS, is_kanbun, is_readable
from ..marks import MARKS, SERIES
from .table import Rule

# No step looks further than this many letters of cells, about 30 characters, which keeps time linear.
HORIZON = 160
HEAD_LENGTH = 4
KANA = "[ぁ-ゖ]"

_ROLES = {"直": "p", "返": "r", "再": "t", "置": "s", "連": "j"}
_OUTER_STOPS = {"下": "U", "乙": "V"}
_SERIES_LETTERS = {SERIES[1]: "U", SERIES[2]: "V"}
_IN_KANA = "K"
_NOT_KANA = re.compile("[^ぁ-ゖ]")
_SIGNS = {
    "…": f"[^、。]{{0,{HORIZON}}}?",
    "……": f"[^。]{{0,{HORIZON}}}?",
    "、": "、",
    "。": "(?:。|\\Z)",
    "^": "(?<![^、。])",
    "$": "(?![^、。])",
}
_STEP = re.compile(
    r"(?P<refused>!?)(?:(?P<sign>…+|[、。^$])|(?P<chars>\*|\w+)(?:\[(?P<roles>\w+)\])?"
    r"(?:(?P<bracket>[<{])(?P<unlike>!?)(?P<kana>.*)[>}])?)(?P<optional>\??)"
)


def cell(text: str, kaeriten: str, tateten: bool, silent: bool, twice: bool, in_kana: bool, kana: str) -> str:
    """A character as patterns see it. Punctuation is 、 or 。, and a bracket is nothing."""
    if not is_readable(text):
        if text in SENTENCE_ENDS or text in LINE_BREAKS:
            return "。"
        is_bracket = text in BRACKETS or text in BRACKETS.values()
        return "、" if text in COMMAS or not is_bracket and text.isspace() else ""
    mark = MARKS.get(kaeriten)
    returned_to = mark is not None and (mark.re or mark.stop > 0)
    role = "置" if silent else "再" if twice else "連" if tateten else "返" if returned_to else "直"
    return (
        (fold(text) if is_kanbun(text) else "〓")
        + _ROLES[role]
        + (_SERIES_LETTERS.get(mark.series, "-") if mark and mark.stop else "-")
        + (_IN_KANA if in_kana else "-")
        + _NOT_KANA.sub("", to_hiragana(kana))
    )


class _Step(NamedTuple):
    """keys (str): The folded characters that it names; empty for * and for signs.
    is_word (bool): It takes a character for its rule, as gaps, signs and a bare * do not.
    """

    regex: str
    keys: str
    is_word: bool
    is_optional: bool = False


def _parse_step(source: str) -> _Step:
    step = _STEP.fullmatch(source)
    if not step:
        raise ValueError(f"{source!r} is not a step of a pattern.")
    keys = ""
    if step["sign"]:
        regex = _SIGNS[step["sign"]]
    else:
        keys = "".join(fold(char) + merge(fold(char)) for char in step["chars"].strip("*"))
        regex = (f"[{keys}]" if keys else ".") + _how_read(step["roles"] or "") + _kana(step)
    if step["refused"]:
        return _Step(f"(?!{regex})", "", False)
    is_word = bool(keys or step["roles"] or step["bracket"])
    return _Step(f"({'' if is_word else '?:'}{regex}){step['optional']}", keys, is_word, bool(step["optional"]))


def _how_read(roles: str) -> str:
    if roles in _OUTER_STOPS:
        return "[a-z]" + _OUTER_STOPS[roles]
    return f"[{''.join(_ROLES[role] for role in roles) or 'a-z'}]."


def _kana(step: re.Match[str]) -> str:
    anything = f".{KANA}*+"
    if not step["bracket"]:
        return anything
    script = _IN_KANA if step["bracket"] == "{" else "."
    kana = step["kana"].replace("(", "(?:").replace("…", f"{KANA}*")
    wanted = f"{script}(?:{kana})と?(?!{KANA})"
    return f"(?!{wanted}){anything}" if step["unlike"] else wanted


def _next_keys(steps: list[_Step]) -> str:
    keys = ""
    for step in steps:
        if not step.keys:
            break
        keys += step.keys
        if not step.is_optional:
            return keys
    return ""


class Pattern:
    """One way to find a rule. Its regular expressions are compiled when first needed.

    named (list[bool]): For each of its words, whether it names its characters.
    next_keys (str): The characters that can follow its first word; empty if any can.
    """

    def __init__(self, rule: Rule, source: str) -> None:
        steps = [_parse_step(step) for step in source.split()]
        words = [step for step in steps if step.is_word]
        self.rule = rule
        self.source = "".join(step.regex for step in steps)
        self.first = words[0]
        self.is_one_word = len(steps) == 1
        self.named = [bool(word.keys) for word in words]
        self.next_keys = _next_keys(steps[steps.index(self.first) + 1 :])

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)

    @cached_property
    def first_word(self) -> re.Pattern[str]:
        return re.compile(self.first.regex)
