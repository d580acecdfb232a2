import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, Token

from spacy_kanbun.historical.rules import Rules

pytest.importorskip("sudachipy")

OLD, NEW = "學問を勸むるヿを思つてゐる。", "学問を勧むることを思っている。"
NAME = "kanbun_normalizer"


@Language.component("test_witness")
def witness(doc):
    doc.user_data["seen"] = doc.text
    return doc


def pipeline(lang="ja", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("test_witness")
    nlp.add_pipe(NAME, config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture
def rule_file(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("學問 → 勉強", encoding="utf-8")
    return path


def test_earlier_components_see_the_normalised_text(nlp):
    doc = nlp(OLD)
    assert (doc.text, doc._.normalized, doc.user_data["seen"]) == (OLD, NEW, NEW)
    assert [(t.text, t._.normalized, t.lemma_) for t in doc[-4:-1]] == [
        ("思つ", "思っ", "思う"),
        ("て", "て", "て"),
        ("ゐる", "いる", "いる"),
    ]
    assert doc[:2]._.normalized == "学問を"
    assert doc._.normalizations == Rules().apply(OLD).edits
    assert doc[0]._.normalizations == [(0, 1, "学", "old kanji: 學 → 学")]


def test_later_components_see_the_original():
    nlp = spacy.blank("ja")
    nlp.add_pipe("test_witness")
    nlp.add_pipe(NAME, first=True)
    doc = nlp(OLD)
    assert (doc.text, doc.user_data["seen"], doc[-2].lemma_) == (OLD, OLD, "いる")


def test_the_text_is_kept_however_the_component_is_turned_off():
    nlp = pipeline()
    docs = [nlp(OLD, disable=[NAME]), *nlp.pipe([OLD], disable=[NAME]), *nlp.pipe([OLD], disable=[NAME], n_process=2)]
    docs += [doc for doc, _ in nlp.pipe([(OLD, 1)], as_tuples=True, disable=[NAME])]
    with nlp.select_pipes(disable=[NAME]):
        docs.append(nlp(OLD))
    nlp.remove_pipe(NAME)
    docs.append(nlp(OLD))
    assert {(doc.text, doc.user_data["seen"]) for doc in docs} == {(OLD, OLD)}
    nlp.add_pipe(NAME, name="again")
    assert nlp(OLD).user_data["seen"] == NEW


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*"學ヿゝゐつた思𬼂ハヲ人。…㍿ \t\n\r　\xa0\u2028\ufe00\ue000", "／＼", "ｶﾞ"]), max_size=12)
)
def test_any_text_comes_back(nlp, parts):
    text = "".join(parts)
    doc = nlp(text)
    assert doc.text == text
    assert doc._.normalized == doc.user_data["seen"] == "".join(t._.normalized + t.whitespace_ for t in doc)


def test_paragraphs_are_kept(nlp):
    assert [token.text for token in nlp("國高\n\n月小\n") if token.is_space] == ["\n\n", "\n"]


def test_text_past_sudachis_limit(nlp):
    nlp_with_sentences = pipeline()
    nlp_with_sentences.add_pipe("sentencizer", first=True)
    doc = nlp_with_sentences("王好馬。" * 5000 + "國")
    assert [sentence.start_char for sentence in doc.sents] == list(range(0, 20001, 4))
    assert not nlp("學" * 4000).has_annotation("SENT_START")
    assert nlp("\ufdfa" * 2500).text == "\ufdfa" * 2500


def test_contexts_and_processes(nlp):
    results = list(nlp.pipe([(OLD, 1), ("", 2), ("國", 3)], as_tuples=True, n_process=2))
    assert [(doc.text, doc._.normalized, n) for doc, n in results] == [(OLD, NEW, 1), ("", "", 2), ("國", "国", 3)]


def test_annotations_made_before_it_are_moved(nlp):
    for owner in (Doc, Span, Token):
        owner.set_extension("test_note", default=None, force=True)
    doc = nlp.make_doc("いろ／″＼のヿは學問")
    doc._.test_note, doc[-1]._.test_note, doc[-2:]._.test_note = "doc", "token", "span"
    doc.ents, doc.spans["mine"], doc.cats = [Span(doc, len(doc) - 1, len(doc), "X")], [doc[-2:]], {"old": 1}
    doc = nlp(doc)
    assert (doc._.test_note, doc[-1]._.test_note, doc[-2:]._.test_note) == ("doc", "token", "span")
    assert (doc.ents[0].text, doc.spans["mine"][0].text, doc.cats) == ("學問", "は學問", {"old": 1})


def test_a_ready_made_doc_keeps_its_tokens(nlp):
    doc = nlp(nlp(Doc(nlp.vocab, ["學問", "の", "ヿ"], [False] * 3)))
    assert [(token.text, token._.normalized) for token in doc] == [("學問", "学問"), ("の", "の"), ("ヿ", "こと")]


def test_results_survive_saving_and_joining(nlp):
    saved = DocBin(docs=[nlp("いろ／＼"), nlp("ヿ國")], store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(saved).get_docs(nlp.vocab))
    for doc in docs:
        del doc.user_data["seen"]
    joined = Doc.from_docs(docs)
    assert joined._.normalized == "いろいろ こと国"
    assert [edit[:3] for edit in joined._.normalizations] == [(2, 4, "いろ"), (5, 6, "こと"), (6, 7, "国")]


def test_the_users_rules_are_saved_with_the_pipeline(rule_file, tmp_path):
    nlp = pipeline(rules=str(rule_file))
    nlp.to_disk(tmp_path / "saved")
    pickled = pickle.dumps(nlp)
    rule_file.unlink()
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickled)):
        doc = copy("學問の國")
        assert (doc.text, doc.user_data["seen"]) == ("學問の國", "勉強の国")


def test_settings():
    assert pipeline(classical=True)(OLD).user_data["seen"] == "学問を勧むることを思つてゐる。"
    doc = pipeline(wrap_tokenizer=False)(OLD)
    assert (doc.user_data["seen"], doc._.normalized) == (OLD, NEW)


def test_a_tokenizer_that_drops_spaces_and_splits_a_ligature():
    nlp = spacy.blank("xx")
    nlp.tokenizer = lambda text: Doc(nlp.vocab, words := list("".join(text.split())), [False] * len(words))
    nlp.add_pipe(NAME)
    assert [token.text for token in nlp("國 ヿ\nを")] == ["國", " ", "ヿ", "\n", "を"]


def test_the_wrapped_tokenizer_can_still_be_changed():
    nlp = pipeline("xx")
    nlp.tokenizer.add_special_case("国語", [{"ORTH": "国"}, {"ORTH": "語"}])
    assert [token.text for token in nlp("國語")] == ["國", "語"]
