"""The kinds of text that a stage can be confined to. Each function gives the stretches of its kind."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

Stretches = Iterable[tuple[int, int]]


class Draft(NamedTuple):
    """A text part of the way through the stages.

    origins (Sequence[int]): The offset in `original` of each offset in `text`.
    fired (Sequence[int]): The offsets in `original` at which rules have fired so far.
    """

    text: str
    original: str
    origins: Sequence[int]
    fired: Sequence[int]


_KANJI = "[々〆㐀-鿿\U00020000-\U000323af]"
_WITHOUT_HIRAGANA = re.compile("[^ぁ-ゖ「」『』]{3,}")
# Katakana doing the work of particles and endings. 霞ヶ関, 竹ノ塚, 米ドル and ハ長調 are not enough.
_KATAKANA_GRAMMAR = re.compile(
    f"""(?<={_KANJI})(?:
        [ァ-ヴ]{{0,3}}ヲ(?!タ[^ルリマ])
      | (?: [カキルシ]?ナ[リル] | [シリヒレキケヘ]?[タケ][リル] | セリ | (?<=[云言謂思])ヘリ
          | [スセ]ラ?ル | シテ | [ルキ]コト | ニ[ハモテ] | ト[スハ] | アリ | ナシ
          | [ァ-ヴ]{{0,3}}(?:[ベヘ](?:シ|キ|カラ[ズス])|[ラセ]ズ|[アナ]ラス) )
        (?=[ハニガノトモヤ]?(?:[^ァ-ヴー]|$))(?<!カナル)
      | (?:[ハニガモテシ]|ズ)(?:{_KANJI}(?<![長短]調)(?![長短]?調)|[、。])
      | ノ{_KANJI}+[ハニガノトモ](?![ァ-ヴー])
      | [ハニガトモ](?:アリ|アラ[ズスサザ]|ナシ|シテ|コレ|ソノ)
    )""",
    re.VERBOSE,
)
# Half a sign each, if they differ.
_LONE_KATAKANA = re.compile(
    f"(?<={_KANJI})[ァ-ヴ](?![ァ-ヴー])|(?<=[ァ-ヴ])(?:ヲ|[ニノハ](?={_KANJI})|ナリ(?=[、。])|ケリ|タリ(?=[、。]))"
)
_HIRAGANA = re.compile("[ぁ-ゖ]")
_KATAKANA = re.compile("[ァ-ヴ]")
_LINE = re.compile("[^\n\r]+")
_VOICED_OR_SMALL = re.compile("[がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽっゃゅょ]")
_SMALL = re.compile("[っゃゅょ]")
_MODERN_KANA = re.compile(
    "よう[になだで]|[てで]い[たるまな]|とい[うわ]|[だあ]ろう|そう[だでなにいし]|[思云言][ういわえ]|[考答教]え"
)


def katakana_text(draft: Draft) -> Stretches:
    """Stretches without hiragana in which katakana carry the grammar."""
    if not _KATAKANA.search(draft.text):
        return ()
    return (run.span() for run in _WITHOUT_HIRAGANA.finditer(draft.text) if _is_katakana_text(run))


def _is_katakana_text(run: re.Match[str]) -> bool:
    signs = len(_KATAKANA_GRAMMAR.findall(run[0])) + len(set(_LONE_KATAKANA.findall(run[0]))) // 2
    # One sign could be a name, where the stretch is a piece of a sentence in hiragana.
    around = run.string[run.start() - 1 : run.start()] + run.string[run.end() : run.end() + 1]
    return signs > bool(_HIRAGANA.search(around))


def unvoiced_text(draft: Draft) -> Stretches:
    """Lines whose hiragana have no voicing mark at all."""
    return (line.span() for line in _LINE.finditer(draft.text) if not _VOICED_OR_SMALL.search(line[0]))


def old_text(draft: Draft) -> Stretches:
    """Lines on which earlier rules fired more often than today's kana occur. One with neither goes with the rest."""
    if not draft.fired:
        return ()
    fired = sorted(draft.fired)
    lines = []
    for line in _LINE.finditer(draft.text):
        start, end = draft.origins[line.start()], draft.origins[line.end()]
        # Some writers put small kana into historical spelling, so they count for two at most.
        modern = len(_MODERN_KANA.findall(draft.original, start, end)) + min(
            len(_SMALL.findall(draft.original, start, end)), 2
        )
        lines.append((line.span(), bisect_left(fired, end) - bisect_left(fired, start), modern))
    is_mostly_old = 2 * sum(old > modern for _, old, modern in lines) > sum(bool(old or new) for _, old, new in lines)
    return [span for span, old, modern in lines if old > modern or (is_mostly_old and old == modern)]


def old_text_without_small_kana(draft: Draft) -> Stretches:
    """Old lines in which っ, ゃ, ゅ and ょ are written at full size."""
    original, origins = draft.original, draft.origins
    return [(start, end) for start, end in old_text(draft) if not _SMALL.search(original, origins[start], origins[end])]


SCOPES: dict[str, Callable[[Draft], Stretches]] = {
    "any text": lambda draft: ((0, len(draft.text)),),
    "katakana text": katakana_text,
    "unvoiced text": unvoiced_text,
    "old text": old_text,
    "old text without small kana": old_text_without_small_kana,
}
