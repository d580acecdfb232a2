import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_kanbun
from spacy_kanbun.kundoku.forms import fold
from spacy_kanbun.kundoku.function_words import KANA_FORMS, SILENT_COSTS


@pytest.mark.parametrize(
    ("text", "marks", "reading"),
    [
        ("読書", "レ,", "書を読む"),
        ("不読書。", "レ,レ,,", "書を読まず。"),
        ("未見海。", "レ,レ,,", "未だ海を見ず。"),
        ("王使人救其民。", ",三,,二,,一,", "王人をして其の民を救はしむ。"),
    ],
)
def test_marks_and_reading(shipped, text, marks, reading):
    doc = shipped(text)
    assert ",".join(token._.kaeriten for token in doc) == marks
    assert doc._.kakikudashi == reading


def test_token_attributes(shipped):
    doc = shipped("未志於学。")
    assert doc._.reading_order == [0, 3, 1, 0]
    assert (doc[0]._.okurigana, doc[0]._.second_reading, doc[2]._.silent, doc[3]._.okurigana) == (
        "ダ",
        "ず",
        True,
        "ニ",
    )
    assert all(0.5 < token._.confidence <= 1 for token in doc)


def test_styles(shipped):
    modern = spacy.load("ja_kanbun", config={"components": {"kanbun_okurigana": {"style": "modern"}}})
    assert shipped("王曰、不可言。")._.kakikudashi == "王曰はく、言ふべからずと。"
    assert modern("王曰、不可言。")._.kakikudashi == "王曰く、言う可からず。"


def test_an_unknown_style_is_refused():
    with pytest.raises(ValueError, match="school.*modern"):
        spacy.load("ja_kanbun", config={"components": {"kanbun_okurigana": {"style": "old"}}})


def test_a_quotation_ends_in_one_to_outside_its_bracket(shipped):
    assert shipped("王曰、「吾読書。吾飲酒。」")._.kakikudashi == "王曰はく、「吾書を読む。吾酒を飲む。」と。"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ('王曰、"吾読書。"', '王曰はく、"吾書を読む。"と。'),
        ("王曰、「臣曰、『吾読書。』」", "王曰はく、「臣曰はく、『吾書を読む。』と。」と。"),
        ("王曰、「吾読書。\n吾飲酒。」", "王曰はく、「吾書を読む。\n吾酒を飲む。」と。"),
        ("読《論語》。", "《論語》を読む。"),
    ],
)
def test_quotations_and_titles(shipped, text, reading):
    assert shipped(text)._.kakikudashi == reading


@pytest.mark.parametrize("text", ["不知（一作智）其人。", "不知【注】其人", "不知……其人", "不知😀其人", "「不知」其人"])
def test_no_return_pulls_text_out_of_its_place(shipped, text):
    reading = shipped(text)._.kakikudashi
    assert reading.lstrip("「").startswith("知らず") and reading.index("知") < reading.index("其")


def test_speech_that_ends_within_a_sentence_is_closed_once(shipped):
    assert re.fullmatch("王曰はく、「.*」と、遂に酒を飲む。", shipped("王曰、「不可」、遂飲酒。")._.kakikudashi)


def test_letter_spacing_follows_its_character(shipped):
    assert shipped("不 読 書")._.kakikudashi == "書を読ま ず "


@pytest.mark.parametrize(
    ("text", "reading"), [("不读书", "书を读まず"), ("不讀書", "書を讀まず"), ("不読書", "書を読まず")]
)
def test_every_character_form_reads_alike_and_is_kept(shipped, text, reading):
    doc = shipped(text)
    assert [token._.kaeriten for token in doc] == ["レ", "レ", ""]
    assert doc._.kakikudashi == reading


def test_a_variation_selector_stays_with_its_character(shipped):
    doc = shipped("不読\U000e0100書")
    assert [token.text for token in doc] == ["不", "読\U000e0100", "書"]
    assert doc._.kakikudashi == "書を読\U000e0100まず"


@pytest.mark.parametrize("text", ["", " ", "\n", "Hello, world.", "3.14", "ひらがな", "私は学生です。", "。。", "😀"])
def test_what_is_not_kanbun_passes_through(shipped, text):
    assert shipped(text)._.kakikudashi == text


def test_foreign_text_keeps_its_place(shipped):
    assert shipped("1. 不読書。(abc) 不飲酒。")._.kakikudashi == "1. 書を読まず。(abc) 酒を飲まず。"


def test_a_private_use_character_is_an_unknown_word(shipped):
    with pytest.warns(UserWarning, match=r"Character 3 \(U\+E000\)"):
        assert "\ue000" in shipped("王見\ue000。")._.kakikudashi


def test_ascii_punctuation_parts_sentences(shipped):
    doc = shipped("王曰, 来! 汝知之乎?")
    assert [sentence.text for sentence in doc.sents] == ["王曰, 来! ", "汝知之乎?"]
    assert re.sub("[^,!?]", "", doc._.kakikudashi) == ",!?"


def test_line_breaks_are_kept(shipped):
    doc = shipped("山高\n\n月小\n")
    assert doc.text == "山高\n\n月小\n"
    assert re.fullmatch("山高.*\n\n月小.*\n", doc._.kakikudashi)


def test_a_repeated_character_is_a_noun_and_then_a_verb(shipped):
    assert shipped("兄兄弟弟")._.kakikudashi == "兄は兄たり、弟は弟たり"
    assert shipped("父父子子。")._.kakikudashi == "父は父たり、子は子たり。"
    forced = shipped(spacy_kanbun.align(shipped, "兄兄弟弟", "兄は兄たり、弟は弟たり"))
    assert forced._.kakikudashi == "兄は兄たり、弟は弟たり"


def test_five_thousand_sentences_keep_their_offsets(shipped):
    sentences = list(shipped("王好馬。" * 5000).sents)
    assert [sentence.start_char for sentence in sentences] == list(range(0, 20000, 4))
    assert sentences[-1]._.kakikudashi == "王馬を好む。"


def test_a_span_that_cuts_a_return_reads_its_own_characters(shipped):
    assert shipped("王不読書。")[2:3]._.kakikudashi == "読ま"


def test_results_do_not_depend_on_neighbours(shipped):
    texts = ["不入虎穴、不得虎子。", "王好馬", "楚人有鬻盾与矛者、誉之曰、吾盾之堅、莫能陥也。", ""]
    alone = [shipped(text)._.kakikudashi for text in texts]
    assert [doc._.kakikudashi for doc in shipped.pipe(texts * 30, batch_size=50)] == alone * 30


@pytest.mark.filterwarnings("ignore:.*private-use")
@given(
    st.text(
        st.sampled_from("不未将之也於而可使読書王有如々、。「」（）\n 　aあ1〓\ue000\ufe00")
        | st.characters(codec="utf-8"),
        max_size=30,
    )
)
@settings(max_examples=150, derandomize=True, deadline=None)
def test_no_character_is_lost_and_the_marks_are_valid(shipped, text):
    doc = shipped(text)
    assert doc.text == text
    reading = doc._.kakikudashi
    for character in doc._.kunten:
        if character.silent or character.in_kana:
            assert character.text[0] == "々" or fold(character.text) in KANA_FORMS | SILENT_COSTS
        else:
            assert character.text in reading
    assert "".join(sentence.text for sentence in doc.sents) == text
