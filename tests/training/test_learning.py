import copy

import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_kanbun
from spacy_kanbun.pipeline.network import find_network
from spacy_kanbun.training.distillation import label_readings

pytest.importorskip("torch")

READINGS = {
    "不読書。": "書を読まず。",
    "未見虎穴。": "未だ虎穴を見ず。",
    "王教育之。": "王之を教育す。",
    "志於学。": "学に志す。",
}
SMALL = {
    "@architectures": "spacy-kanbun.Network.v1",
    "head_width": 32,
    "kana_depth": 1,
    "encoder": {
        "@architectures": "spacy-kanbun.LSTMEncoder.v1",
        "character_width": 16,
        "pair_width": 4,
        "width": 32,
        "depth": 1,
    },
}


def overfit(model):
    fix_random_seed(0)
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": {"@tokenizers": "spacy-kanbun.CharacterTokenizer.v1"}}})
    nlp.add_pipe("kanbun_network", config={"model": copy.deepcopy(model)})
    for name in ("kanbun_kaeriten", "kanbun_reorderer", "kanbun_okurigana"):
        nlp.add_pipe(name)
    examples = [
        Example(nlp.make_doc(text), spacy_kanbun.align(nlp, text, reading)) for text, reading in READINGS.items()
    ]
    nlp.initialize(lambda: examples * 3)
    optimizer = Adam(0.01)
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    return nlp, examples


def assert_learned_and_saved(nlp, folder):
    nlp.to_disk(folder)
    for pipeline in (nlp, spacy.load(folder)):
        assert [doc._.kakikudashi for doc in pipeline.pipe(READINGS)] == list(READINGS.values())
        assert [pipeline(text)._.kakikudashi for text in READINGS] == list(READINGS.values())


@pytest.mark.parametrize("settings", [{}, {"marks": "tags"}, {"auxiliary": ["pos", "arc"]}])
def test_a_few_sentences_are_learned_saved_and_scored(settings, tmp_path):
    nlp, examples = overfit(SMALL | settings)
    assert_learned_and_saved(nlp, tmp_path)
    scores = nlp.evaluate(examples)
    assert [scores[name] for name in ("kaeriten_f", "order_exact", "kakikudashi_exact")] == [1, 1, 1]


def test_an_adapted_transformer_learns_and_labels(tmp_path):
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("spacy_transformers")
    from spacy_kanbun.training.adapt_encoder import adapt_encoder

    vocabulary = {
        piece: row
        for row, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"不读书未见穴王教育之志于学。"])
    }
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(tmp_path / "tiny")
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(
        tmp_path / "tiny"
    )
    adapt_encoder(
        str(tmp_path / "tiny"), ["不读书未见虎穴王教育之志于学。"] * 9, tmp_path / "adapted", steps=2, layers=1
    )
    assert "虎" in transformers.AutoTokenizer.from_pretrained(tmp_path / "adapted").get_vocab()

    encoder = {
        "@architectures": "spacy-transformers.TransformerModel.v3",
        "name": str(tmp_path / "adapted"),
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
    }
    nlp, _ = overfit(SMALL | {"encoder": encoder, "encoder_rate": 0.3})
    assert_learned_and_saved(nlp, tmp_path / "teacher")
    [sample] = label_readings([find_network(nlp)], ["不读书。"], "school")
    assert (sample["waits"], sample["labels"]) == ([2, 2, 2, 3], ["|を", "|ま", "ず|", "|"])
