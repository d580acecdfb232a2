import conllu
import pytest
import spacy
from spacy.tokens import Doc

import spacy_kanbun
from spacy_kanbun.notations import LossWarning


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("ja_kanbun")


def test_given_kunten_are_kept_and_the_rest_filled_in(nlp):
    doc = spacy_kanbun.read(nlp, "不[レ]入ラバヤ[二]虎穴[一]", notation="brackets")
    assert doc.text == "不入虎穴"
    doc = nlp(doc)
    assert doc._.reading_order == [2, 3, 1, 0]
    assert doc[1]._.okurigana == "ラバヤ"
    assert doc[3]._.okurigana in ("ニ", "ヲ")


def test_a_second_reading_alone_gets_its_mark(nlp):
    doc = nlp(spacy_kanbun.read(nlp, "未‹ず›見"))
    assert doc._.reading_order == [0, 1, 0]


def test_invalid_marks_raise_with_their_position(nlp):
    with pytest.raises(ValueError, match="line 2, column 5"):
        spacy_kanbun.read(nlp, "山高\n不[レ]入[二]虎穴")


def test_notes_pass_through_the_pipeline(nlp):
    doc = nlp(spacy_kanbun.read(nlp, "王好《割書：去｜声》＿レ馬。"))
    assert doc.text == "王好馬。"
    assert "《割書：去｜声》" in spacy_kanbun.write(doc, "honkoku")


def test_losses_are_warned_of(nlp):
    with pytest.warns(LossWarning, match="okurigana"):
        assert spacy_kanbun.write(spacy_kanbun.read(nlp, "読ム[レ]書"), "unicode") == "読㆑書"
    with pytest.warns(LossWarning, match="persName"):
        spacy_kanbun.read(nlp, "<p><persName>孔子</persName>曰</p>")


def test_a_saved_reading_comes_back(nlp):
    doc = nlp("学而時習之不亦説乎\n\n未見海。")
    again = spacy_kanbun.read(nlp, spacy_kanbun.write(doc, "jsonl"))
    assert (again.text, again._.kakikudashi) == (doc.text, doc._.kakikudashi)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("未見海", "未だ海を見ず"),
        ("未見海", "未だ海を見ざるなり"),
        ("兄兄弟弟", "兄は兄たり、弟は弟たり"),
        ("読書見海", "読書し海を見る"),
        ("山高月小水落石出", "山高く、月小なり。水落ち石出づ。"),
    ],
)
def test_the_wanted_reading_survives_the_model(nlp, text, reading):
    doc = nlp(spacy_kanbun.align(nlp, text, reading))
    assert (doc.text, doc._.kakikudashi) == (text, reading)


def test_a_reading_of_another_text_is_refused(nlp):
    with pytest.raises(ValueError, match="山"):
        spacy_kanbun.align(nlp, "見海", "山を見る")


def test_conllu_carries_the_parse(nlp):
    doc = Doc(
        nlp.vocab,
        words=list("王 読書来"),
        spaces=[False] * 5,
        pos=["NOUN", "SPACE", "VERB", "NOUN", "VERB"],
        heads=[2, 0, 2, 2, 4],
        deps=["nsubj", "dep", "ROOT", "obj", "ROOT"],
    )
    sentences = conllu.parse(spacy_kanbun.write(doc, "conllu"))
    assert [[(t["form"], t["upos"], t["head"], t["deprel"]) for t in sentence] for sentence in sentences] == [
        [("王", "NOUN", 2, "nsubj"), ("読", "VERB", 0, "root"), ("書", "NOUN", 2, "obj")],
        [("来", "VERB", 0, "root")],
    ]
