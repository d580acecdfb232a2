import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
from spacy.tokens import Doc, DocBin

TEXTS = ["未見海。", "不読書。"]
READINGS = ["未だ海を見ず。", "書を読まず。"]
CORE = ["kanbun_kaeriten", "kanbun_reorderer", "kanbun_okurigana"]


def python(code, *arguments):
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code, *arguments], capture_output=True, check=True, encoding="utf-8"
    ).stdout


def test_every_entry_point_loads():
    points = distribution("ja-kanbun").entry_points
    assert {"spacy_factories", "spacy_architectures", "spacy_readers", "spacy_scorers", "spacy_cli"} <= points.groups
    assert all(point.load() for point in points)


def test_reading_does_not_use_the_torch_backend():
    code = "import sys, spacy; spacy.load('ja_kanbun')('読書'); print('spacy_kanbun.ml.torch_backend' in sys.modules)"
    assert python(code).strip() == "False"


def test_the_runtimes_telemetry_is_off_before_it_is_imported(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    code = "import os, sys, spacy; spacy.load('ja_kanbun')"
    code += "; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert python(code).split() == ["1", "False"]


def test_a_saved_pipeline_reads_alike(shipped, tmp_path):
    folder = tmp_path / "My Tools" / "漢文"
    folder.parent.mkdir()
    shipped.to_disk(folder)
    assert [doc._.kakikudashi for doc in spacy.load(folder).pipe(TEXTS)] == READINGS


def test_a_pipeline_survives_bytes(shipped):
    restored = spacy.util.load_model_from_config(shipped.config).from_bytes(shipped.to_bytes())
    assert restored(TEXTS[0])._.kakikudashi == READINGS[0]


def test_a_docbin_opens_in_a_new_process(shipped, tmp_path):
    DocBin(store_user_data=True, docs=shipped.pipe(TEXTS)).to_disk(tmp_path / "docs.spacy")
    code = "import spacy, spacy_kanbun.pipeline, sys; from spacy.tokens import DocBin; vocab = spacy.blank('xx').vocab"
    code += "\nfor doc in DocBin().from_disk(sys.argv[1]).get_docs(vocab): print(doc._.kakikudashi)"
    assert python(code, tmp_path / "docs.spacy").split() == READINGS


def test_two_processes_give_the_same_kunten(shipped):
    expected = [doc._.kunten for doc in shipped.pipe(TEXTS * 2, batch_size=1)]
    assert [doc._.kunten for doc in shipped.pipe(TEXTS * 2, n_process=2, batch_size=1)] == expected


def test_joined_docs_keep_their_readings(shipped):
    doc = Doc.from_docs(list(shipped.pipe(TEXTS)), ensure_whitespace=False)
    assert doc._.kakikudashi == "".join(READINGS)
    assert doc._.reading_order == [0, 2, 1, 0, 6, 5, 4]
    assert list(doc.sents)[1]._.as_kanbun_doc()._.kakikudashi == READINGS[1]


def test_sentences_can_be_split_and_joined_in_another_order(shipped):
    docs = [sentence._.as_kanbun_doc() for sentence in shipped("".join(TEXTS)).sents]
    assert Doc.from_docs(docs[::-1])._.kakikudashi == " ".join(READINGS[::-1])


def test_a_disabled_component_can_be_enabled_on_loading():
    assert spacy.load("ja_kanbun", enable=["kanbun_syntax"])("王読書")[1].dep_ == "ROOT"


def test_a_doc_filled_from_bytes_shows_its_new_kunten(shipped):
    assert shipped("").from_bytes(shipped(TEXTS[0]).to_bytes())._.kakikudashi == READINGS[0]


def test_marks_can_be_set_on_tokens_of_several_characters(shipped):
    doc = Doc(shipped.vocab, words=["教育", "英才", "。"], spaces=[False] * 3)
    doc[0]._.kaeriten, doc[1]._.kaeriten = "二", "一"
    assert shipped(doc)._.kakikudashi == "英才を教育す。"


@pytest.mark.parametrize("sourced", [False, True])
def test_components_work_in_another_pipeline(shipped, sourced, tmp_path):
    nlp = spacy.blank("en")
    for name in CORE:
        nlp.add_pipe(name, source=shipped if sourced else None)
    nlp.to_disk(tmp_path / "mine")
    for pipeline in (nlp, spacy.load(tmp_path / "mine")):
        assert pipeline("He wrote 不読書。")._.kakikudashi == "He wrote 書を読まず。"


def test_tokens_of_several_characters(shipped):
    doc = shipped(Doc(shipped.vocab, words=["不", "入", "虎穴", "。"], spaces=[False] * 4))
    assert [token._.kaeriten for token in doc] == ["レ", "二", "一", ""]
    assert doc._.reading_order == [2, 1, 0]


def test_merging_tokens_loses_nothing(shipped):
    doc = shipped("不入虎穴。")
    before = doc._.kakikudashi
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert (doc._.kakikudashi, doc._.reading_order) == (before, [2, 1, 0])
