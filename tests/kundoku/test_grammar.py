import pytest

from spacy_kanbun.kundoku.conjugation import Conjugations, Form
from spacy_kanbun.kundoku.forms import fold, fold_text
from spacy_kanbun.kundoku.styles import Kana, modernise


@pytest.mark.parametrize(
    "forms", ["読讀读", "学學", "為爲为", "挙舉举擧", "青靑", "説說说", "神\ufa19", "従從从", "衛衞卫"]
)
def test_all_forms_of_a_character_share_a_key(forms):
    assert len(set(fold_text(forms))) == 1


@pytest.mark.parametrize("pair", ["云雲", "后後", "須鬚"])
def test_words_that_only_simplification_merges_stay_apart(pair):
    assert fold(pair[0]) != fold(pair[1])


@pytest.mark.parametrize(
    ("char", "school", "before_auxiliary", "modern"),
    [
        ("曰", "はく", False, "く"),
        ("言", "は", True, "わ"),
        ("吾", "は", False, "は"),
        ("思", "ふは", False, "うは"),
        ("願", "はくは", False, "わくは"),
        ("用", "ゐる", False, "うる"),
        ("亦", "", False, "た"),
        ("出", "づ", False, "づ"),
    ],
)
def test_modern_spelling(char, school, before_auxiliary, modern):
    assert modernise(fold(char), Kana("", school), before_auxiliary).okurigana == modern


@pytest.mark.parametrize(
    ("char", "okurigana", "form", "allowed"),
    [
        ("学", "ば", Form.IRREALIS, True),
        ("学", "び", Form.IRREALIS, False),
        ("学", "ぶ", Form.IRREALIS, False),
        ("学", "べば", Form.IRREALIS, False),
        ("学", "びて", Form.IRREALIS, False),
        ("学", "ばざら", Form.IRREALIS, False),
        ("学", "", Form.IRREALIS, False),
        ("得", "", Form.IRREALIS, True),
        ("恨", "み", Form.IRREALIS, True),
        ("愛", "せ", Form.IRREALIS, True),
        ("学", "ぶ", Form.CONCLUSIVE, True),
        ("学", "ば", Form.CONCLUSIVE, False),
        ("愛", "する", Form.CONCLUSIVE, False),
        ("高", "かる", Form.CONCLUSIVE, True),
        ("無", "し", Form.ATTRIBUTIVE, False),
        ("無", "き", Form.ATTRIBUTIVE, True),
        ("行", "かんと", Form.INTENTION, True),
        ("行", "く", Form.INTENTION, False),
    ],
)
def test_forms_before_auxiliaries(char, okurigana, form, allowed):
    conjugations = Conjugations()
    conjugations.observe("学", Kana("", "ば"), Form.IRREALIS)
    conjugations.observe("得", Kana("", ""), Form.IRREALIS)
    assert conjugations.allows(char, Kana("", okurigana), form) is allowed
