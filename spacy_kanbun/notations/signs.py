"""Signs that several notations share. Names ending in _CLASS go between the brackets of a pattern."""

from ..kundoku.marks import RE, SERIES

_BLOCK_MARKS = "㆑㆒㆓㆔㆕㆖㆗㆘㆙㆚㆛㆜㆝㆞㆟"
_PLAIN_MARKS = "レ一二三四上中下甲乙丙丁天地人"

TATETEN = "㆐"
FROM_KANBUN_BLOCK = str.maketrans(_BLOCK_MARKS + "ﾚ", _PLAIN_MARKS + RE)
TO_KANBUN_BLOCK = str.maketrans(_PLAIN_MARKS, _BLOCK_MARKS)

BLOCK_CLASS = "㆐-㆟"
# ニ is a slip for 二. It is taken as a mark so that it is reported, not read as text.
MARK_CLASS = RE + "".join(SERIES) + "㆑-㆟ﾚニ"
KATAKANA_CLASS = "ァ-ヺヽ-ヿｦ-ｯｱ-ﾟ\u3099-゜"
KANA_CLASS = "ぁ-ゖゝ-ゟ" + KATAKANA_CLASS
KANJI_CLASS = "\u2e80-\u2fdf々〇〻\u3400-\u4dbf\u4e00-\u9fff\ue000-\ufaff\ufe00-\ufe0f\U00020000-\U0010ffff"
