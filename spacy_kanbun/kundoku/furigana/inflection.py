"""The okurigana that each class of word can take. All kana here are full-size hiragana."""

import re
from functools import cache
from typing import NamedTuple

from .spelling import modern_ending, school_kana

# What can follow a noun: nothing, a particle, なり, たり, or a verb that the text does not write.
NOUN_TAIL = re.compile(
    "$|[はもかやぞよへ]$|[をにとのが]|[はかやぞよわ]と|かな$|より|すら|だに|こそ|まで|ごと|[たなあ][らりるれ]|な[しくきかど]|も[てつ]|ども"
)
# The forms of す and ず, which make a verb of a character's 音.
SURU_TAIL = re.compile("(?!すら)[せしすぜじず]")
# These begin like the particle が or like す, but only a verb or an adjective of its own has them: 肥がる, 豊しく.
FALSE_TAIL = re.compile("が[らりるれ]|し(?:[くうとまみむめ]|か[らりるれ]|けれ)")


class Form(NamedTuple):
    """A way for okurigana to begin.

    kana (str): The inflected ending.
    tail (re.Pattern): Must match what follows it.
    when_alone (str): A condition for when nothing follows it and it could be something else.
    """

    kana: str
    tail: re.Pattern[str]
    when_alone: str = ""

    def begins(self, okurigana: str) -> bool:
        return okurigana.startswith(self.kana) and self.tail.match(okurigana, len(self.kana)) is not None


_ANYTHING = re.compile("")
_AFTER_IRREALIS = re.compile("$|[んむばずざじぬでくるれすせ]|し[むめ]|ま[しくほ]|ら[るれ]")
_AFTER_BARE_STEM = re.compile("$|[てんむばずざじよきつぬ]|し(?!て)|た[らりるれま]|ら[るれ]|け[りるれん]")
# 尽くる is not ことごとく, 如して not もし, and 将たり not はた.
_AFTER_FIXED = {
    "く": re.compile("(?![るれ]|こと|べ)"),
    "し": re.compile("$|[くも]"),
    "た": re.compile("(?![らりるれ])"),
}
_BEFORE_TE = re.compile("[てでただ]")
_NOT_ATTRIBUTIVE = re.compile("(?![るれ])")
_AFTER_SE_OF_YODAN = re.compile("$|[ばりるどと]")
_AFTER_SHI_OF_KU = re.compile("(?![くきけてうむめた]|か[らりるれ])")
_AFTER_SHI_OF_SHIKU = re.compile("(?![てた])")

# For each 終止形: the 未然形 of 四段, the other forms of 四段 and 二段, and the 音便 before て.
_VERB_ROWS = {
    "く": ("か", "きくけ", "い"),
    "ぐ": ("が", "ぎぐげ", "い"),
    "つ": ("た", "ちつて", ""),
    "づ": ("", "ぢづで", ""),
    "ぬ": ("", "ぬね", ""),
    "ふ": ("は", "ひふへ", "つ"),
    "ぶ": ("ば", "びぶべ", "ん"),
    "む": ("ま", "みむめ", "ん"),
    "ゆ": ("", "いゆえ", ""),
    "る": ("ら", "りるれ", "つ"),
    "う": ("", "うゑ", ""),
}


def _last_kana(final: str, word_class: str) -> list[Form]:
    """What the last kana of the 終止形 turns into."""
    if word_class == "ku":
        forms = ["く", "き", "けれ", "けん", "から", "かり", "かる", "かれ", "いかな", "さ"]
        return [Form("し", _AFTER_SHI_OF_KU), Form("う", SURU_TAIL), *(Form(form, _ANYTHING) for form in forms)]
    if word_class == "shiku":
        return [Form(final, _AFTER_SHI_OF_SHIKU)]
    if word_class == "ichidan":
        return [Form("", _ANYTHING)]
    if word_class == "suru":
        return [Form(form, _ANYTHING) for form in ("せしす" if final == "す" else "ぜじず")]
    if final == "す":
        imperative = Form("せ", _AFTER_SE_OF_YODAN, "affirmed")
        return [Form("さ", _ANYTHING), Form("し", _ANYTHING), Form("す", _NOT_ATTRIBUTIVE), imperative]
    irrealis, others, euphonic = _VERB_ROWS[final]
    return [
        *(Form(form, _AFTER_IRREALIS, "negated") for form in irrealis),
        *(Form(form, _ANYTHING) for form in others),
        *(Form(form, _BEFORE_TE) for form in euphonic),
    ]


@cache
def forms_of(ending: str, word_class: str) -> tuple[Form, ...]:
    """Every form of an ending, in historical and in modern kana."""
    if word_class == "stem":
        return (Form("", _AFTER_BARE_STEM, "negated"),)
    if word_class == "fixed":
        forms = [Form(ending, _AFTER_FIXED.get(ending, _ANYTHING))]
    else:
        forms = [form._replace(kana=ending[:-1] + form.kana) for form in _last_kana(ending[-1], word_class)]
    spellings = (
        Form(school_kana(spelt), form.tail, form.when_alone)
        for form in forms
        for spelt in (form.kana, modern_ending(form.kana))
    )
    return tuple(dict.fromkeys(spellings))
