"""Characters that a 書き下し文 may write in kana, read twice, or leave out.

After the school rules for 書き下し文. Tables are keyed by `forms.fold`.
"""

import re
from typing import NamedTuple

from .forms import fold


class KanaForm(NamedTuple):
    """How a character appears in kana.

    pattern (re.Pattern): Matches the part that its furigana would show; inflection stays outside.
    returned_to (bool): It is read after what follows it, as auxiliaries are.
    """

    pattern: re.Pattern[str]
    returned_to: bool


def _table(*rows: tuple[str, str, bool]) -> dict[str, list[KanaForm]]:
    table: dict[str, list[KanaForm]] = {}
    for chars, pattern, returned_to in rows:
        for char in chars:
            table.setdefault(fold(char), []).append(KanaForm(re.compile(pattern), returned_to))
    return table


_NEGATIVE = "(?<!ん)ず|ざ(?=[らりるれ])"
_BESHI = "べ(?=[しきくけか])"
_GOTOSHI = "ごと(?=[しきく])"

KANA_FORMS = _table(
    ("不弗", _NEGATIVE + "|じ", True),
    ("可", _BESHI, True),
    ("使令教遣俾", "し(?=[むめ])", True),
    ("見被", "ら(?=[るれ])|(?<!ら)[るれ]", True),
    ("如若猶", _GOTOSHI, True),
    ("為", "た(?=[らりるれ])", True),
    ("与", "(?<![こん])と", True),
    ("自従与由", "よ(?=り)", True),
    ("無莫勿毋", "な(?=[しきくけか])", True),
    ("有在", "あ(?=[らりるれ])", True),
    ("之", "の|が", False),
    ("者", "は|ば", False),
    ("也", "なり|な(?=[るれ])", False),
    ("乎哉夫矣与", "かな(?=と?(?![ぁ-ん]))", False),
    ("乎哉也邪耶与歟", "[やか](?=と?(?![ぁ-ん]))", False),
    ("乎也", "よ(?!り)", False),
    ("耳爾已", "のみ", False),
    ("而", "の(?=み)", False),
    ("已", "(?<=の)み", False),
)

# In kana, these are always read after what follows them.
AUXILIARIES = frozenset(key for key, forms in KANA_FORMS.items() if all(form.returned_to for form in forms))

SECOND_READINGS = _table(
    ("未", _NEGATIVE + "|じ", True),
    ("盍蓋", _NEGATIVE, True),
    ("将且", "(?<=[んむ]と)[すしせ]", True),
    ("当応宜須合", _BESHI, True),
    ("猶由", _GOTOSHI, True),
)

# These follow the word they are returned to from with no particle between: 朋有り.
TAKE_NO_PARTICLE = frozenset(map(fold, "有無莫多少"))

# Kana that belong to the kanji before them, though they look like a function word.
OWN_KANA = frozenset((fold(word[0]), word[1]) for word in ["必ず", "其の", "吾が", "我が"])

# What it costs an alignment to leave each one unread: the usual 置き字 are cheap.
SILENT_COSTS = {
    **dict.fromkeys(map(fold, "而於于矣焉兮"), 0.1),
    **dict.fromkeys(map(fold, "乎也"), 0.8),
    **dict.fromkeys(map(fold, "哉之者与邪耶歟耳已夫"), 1.5),
}
