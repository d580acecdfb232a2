"""One key for the traditional, simplified and Japanese forms of a character."""

import unicodedata
from functools import cache
from pathlib import Path

import opencc

from .native_paths import native_path

# Simplified Chinese merges each of these into a character that means something else in
# kanbun (雲 → 云, 鬚 → 須). They keep their own key; the network learns the merged use.
DISTINCT = frozenset("雲後裏幾髪徴乾幹闘醜複韆鞦鬚嚮鬆麹麺蔘硃鼕鹹瀋僕隻暦穫濛矇捲闢譭鬱築崑薑慄籲閤穀蒐")

# Variants that OpenCC's tables leave apart, as "variant, usual form" pairs.
_VARIANT_PAIRS = """
靑青 淸清 郞郎 飮飲 吿告 尙尚 屛屏 喩喻 顚顛 隷隸 鬪闘 鬥闘 鬬闘 鬭闘 裡裏 囘回 壻婿 姙妊 娛娯 娱娯 戱戯 駈駆
舉挙 举挙 鄉郷 乡郷 吴呉 卫衛 衞衛 联聯 聪聡 聰聡 邻隣 鄰隣 辩弁 馀余 绪緒 饼餅 妆粧 妝粧 涩渋 澀渋 泼溌 潑溌
颺揚 钜巨 锺鐘 迳径 讬託 谘諮 捨舎 汙汚 污汚 幷並 并並 併並 讃讚 疎疏 艸草 攷考 畱留 鼔鼓 恠怪 纒纏 嶋島 呑吞
嚢囊 朶朵 槩概 畊耕 廼迺 玆茲 姧奸 挍校 逹達 攺改 秇芸 傚効 儛舞 趍趨 讐讎 敍叙 敘叙 衆眾 羣群 畧略 峯峰 卻却
"""
_VARIANTS = {pair[0]: pair[1] for pair in _VARIANT_PAIRS.split()}


@cache
def _converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(native_path(Path(opencc.__file__).with_name("clib") / "share" / "opencc" / f"{name}.json"))


def _convert(char: str, *steps: str) -> str:
    for step in steps:
        char = _converter(step).convert(char)
    return char


@cache
def fold(char: str) -> str:
    """The key shared by all forms of a kanji, ignoring any variation selector after it."""
    char = unicodedata.normalize("NFKC", char[0])[0]
    if not is_kanji(char):
        return char
    char = _convert(_VARIANTS.get(char, char), "hk2t", "t2jp")
    char = _VARIANTS.get(char, char)
    return char if char in DISTINCT else _convert(char, "jp2t", "t2s")


def fold_text(text: str) -> str:
    """`fold` for each character of a text."""
    return "".join(map(fold, text))


@cache
def merge(key: str) -> str:
    """The key of what simplified Chinese writes for this key."""
    return fold(_convert(key, "jp2t", "t2s")) if key in DISTINCT else key


def is_kanji(char: str) -> bool:
    """Whether the character is a CJK ideograph, or a radical that stands for one."""
    return (
        "\u3400" <= char <= "\u4dbf"
        or "\u4e00" <= char < "\ua000"
        or "\uf900" <= char < "\ufb00"
        or "\u2e80" <= char < "\u2fe0"
        or "\U00020000" <= char < "\U00040000"
    )
