"""Telling Japanese from kanbun."""

import re

from ...notations import NotationError, scan
from ...notations.detection import file_format
from ...notations.jsonl import JAPANESE

# Furigana, okurigana in a notation's brackets, and notes.
_BRACKETED = re.compile(r"[(（《〈{‹«\[［][^(（《〈{‹«\[［\n]*?[)）》〉}›»\]］]")
_HIRAGANA = re.compile("[ぁ-ゖ]")
# Without a mark to return by, an object stands before its verb only in Japanese.
_OBJECT_BEFORE_VERB = re.compile("ヲ[一-鿿]")
_LEAST_HIRAGANA = 0.2


def looks_japanese(text: str) -> bool:
    """Whether it is Japanese rather than kanbun: it has running kana and no 返り点, or it was saved as Japanese."""
    if notation := file_format(text):
        return notation == "jsonl" and bool(re.search(f'"kind": ?"{JAPANESE}"', text.lstrip().partition("\n")[0]))
    letters = _BRACKETED.sub("", text)
    has_hiragana = len(_HIRAGANA.findall(letters)) > _LEAST_HIRAGANA * sum(map(str.isalpha, letters))
    if not (has_hiragana or _OBJECT_BEFORE_VERB.search(letters)):
        return False
    try:
        return not any(character.kaeriten for character in scan(text).characters)
    except NotationError:
        return False
