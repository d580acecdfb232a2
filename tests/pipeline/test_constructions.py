import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_kanbun.kundoku.alignment import align
from spacy_kanbun.pipeline.storage import pin_characters

TEXT, READING = "伯楽不常有。", "伯楽は常には有らず。"


@pytest.fixture(scope="module")
def finder():
    nlp = spacy.blank("xx")
    nlp.add_pipe("kanbun_constructions")
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("ja_kanbun")


def marked(nlp, words, reading=READING):
    doc = Doc(nlp.vocab, words=list(words), spaces=[False] * len(words))
    pin_characters(doc, align(doc.text, reading))
    return doc


def described(doc):
    return [(s.label_, s.id_, s.text, s._.explanation, s._.explanation_en) for s in doc.spans["constructions"]]


def test_a_span_has_its_label_form_and_explanations(finder):
    [(label, form, text, japanese, english)] = described(finder(marked(finder, TEXT)))
    assert (label, form, text) == ("部分否定", "不常", "不常有")
    assert "いつも" in japanese
    assert "not always" in english


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["伯楽", "不", "常有", "。"], "不常有"),
        (["伯", "楽不", "常", "有。"], "楽不常有。"),
        (["伯", "\U000e0100", "楽", "不", "常", "有", "\U000e0100", "。"], "不常有\U000e0100"),
    ],
)
def test_any_tokenization(finder, words, text):
    doc = finder(marked(finder, words))
    assert [span.text for span in doc.spans["constructions"]] == [text]


def test_other_spans_have_no_explanation(finder):
    assert finder(marked(finder, TEXT))[:2]._.explanation == ""


def test_an_empty_doc(finder):
    assert described(finder("")) == []


def test_explanations_survive_docbin_and_a_new_vocab(finder):
    doc = finder(marked(finder, TEXT))
    [loaded] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("xx").vocab)
    assert described(loaded) == described(doc)


def test_explanations_survive_joining(finder):
    docs = [finder(marked(finder, TEXT)), finder(marked(finder, "未見海。", "未だ海を見ず。"))]
    assert described(Doc.from_docs(docs)) == described(docs[0]) + described(docs[1])


def test_explanations_survive_two_processes(nlp):
    docs = list(nlp.pipe(["不読書。"] * 4, n_process=2, batch_size=1))
    assert [described(doc) for doc in docs] == [described(nlp("不読書。"))] * 4
    assert [span.label_ for span in docs[0].spans["constructions"]] == ["否定"]


@pytest.mark.parametrize("style", ["school", "modern"])
def test_the_trained_pipeline_in_both_styles(style):
    nlp = spacy.load("ja_kanbun", config={"components": {"kanbun_okurigana": {"style": style}}})
    doc = nlp("未見海。其色如玉。")
    assert {("再読文字", "未見海"), ("比況", "如玉")} <= {
        (span.label_, span.text) for span in doc.spans["constructions"]
    }


def test_labels_follow_a_correction(nlp):
    doc = nlp("勿言。")
    doc[0]._.okurigana = "カレ"
    assert [span.label_ for span in nlp(doc).spans["constructions"]] == ["禁止"]
    doc[0]._.okurigana = "シ"
    assert [span.label_ for span in nlp(doc).spans["constructions"]] == ["否定"]
