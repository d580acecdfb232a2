"""GiNZA, esupar, the adaptation workflow and rule mining, for real but on a tiny BERT with random weights."""

import gzip
import json

import pytest
import spacy
from spacy.cli import app
from typer.testing import CliRunner

import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.historical.rules import Rules

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

TREES = [
    "国/NOUN/3/obj を/ADP/1/case 思う/VERB/0/root",
    "学者/NOUN/3/nsubj が/ADP/1/case いる/VERB/0/root",
    "爾の/DET/2/det 国/NOUN/4/obj を/ADP/2/case 思う/VERB/0/root",
]
OLD = "國を思ふ\n\n 學者がゐる"
OLD_PARSE = [("國", "NOUN", "思ふ"), ("を", "ADP", "國"), ("思ふ", "VERB", "思ふ")]
OLD_PARSE += [("學者", "NOUN", "ゐる"), ("が", "ADP", "學者"), ("ゐる", "VERB", "ゐる")]


def conllu(trees):
    for tree in trees:
        words = [word.split("/") for word in tree.split()]
        yield "# text = " + "".join(form for form, *_ in words)
        for number, (form, pos, head, dep) in enumerate(words, 1):
            yield f"{number}\t{form}\t{form}\t{pos}\t_\t_\t{head}\t{dep}\t_\tSpaceAfter=No"
        yield ""


def run(*arguments, exit_code=0):
    result = CliRunner().invoke(app, ["kanbun", *map(str, arguments)])
    assert result.exit_code == exit_code, (result.output, result.exception)
    return result.output


def parse_of(doc):
    return [(token.text, token.pos_, token.head.text) for token in doc if not token.is_space]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    works = [{"work": f"作品{n}", "text": "その国を思う。学者がいる。爾の国を思う。\n" * 5} for n in range(12)]
    files = {
        "raw/aozora.jsonl.gz": map(json.dumps, works),
        "ud/ja_gsd-ud-train.conllu.gz": conllu(TREES),
        "ud/ja_modern-dev.conllu.gz": conllu(["國/NOUN/3/obj を/ADP/1/case 思ふ/VERB/0/root"]),
    }
    for name, lines in files.items():
        (path := folder / "japanese" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode()))
    return folder


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"国を思う学者がいるのそ", *(f"##{c}" for c in "ういる")]
    transformers.BertTokenizer(
        {t: i for i, t in enumerate(tokens)}, do_lower_case=False, model_max_length=128
    ).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
    transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def adapted(data, bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    run("tune-encoder", data, folder, "--encoder", bert, "--layers", 1, "--passes", 5)
    run(
        "train-parser",
        folder / "tuned",
        data / "japanese/ud/ja_gsd-ud-train.conllu.gz",
        folder / "parser",
        "--epochs",
        200,
    )
    return folder


@pytest.fixture(scope="module")
def ginza_nlp():
    pytest.importorskip("ginza")
    nlp = spacy.load("ja_ginza")
    nlp.add_pipe("kanbun_normalizer")
    return nlp


def test_ginza_parses_old_text_as_it_does_the_modern(ginza_nlp):
    import ginza

    old, new = (
        ginza_nlp("福澤諭吉は東京で學問のヿを思つてゐる。"),
        ginza_nlp("福沢諭吉は東京で学問のことを思っている。"),
    )
    assert [(t.lemma_, t.pos_, t.dep_, t.head.i) for t in old] == [(t.lemma_, t.pos_, t.dep_, t.head.i) for t in new]
    assert [entity.text for entity in old.ents] == ["福澤諭吉", "東京"]
    assert [span.text for span in ginza.bunsetu_spans(old)] == [
        "福澤諭吉は",
        "東京で",
        "學問の",
        "ヿを",
        "思つてゐる。",
    ]


def test_ginzas_indices_follow_merged_tokens(ginza_nlp):
    import ginza

    component = ginza_nlp.get_pipe("kanbun_normalizer")
    component.rules = Rules([("mine", "〆 → 本を")])
    doc = ginza_nlp("學生が〆讀み、先生が來る。")
    component.rules = Rules()
    assert [span.text for span in ginza.bunsetu_spans(doc)] == ["學生が", "〆", "讀み、", "先生が", "來る。"]
    assert [token.text for token in ginza.bunsetu_head_tokens(doc)] == ["學生", "〆", "讀み", "先生", "來る"]
    assert sorted(token.i for clause in ginza.clauses(doc) for token in clause) == list(range(len(doc)))


@pytest.mark.parametrize("first", [False, True])
def test_ginza_splits_compounds_in_long_text(ginza_nlp, first):
    nlp = spacy.blank("ja", vocab=ginza_nlp.vocab, config={"nlp": {"tokenizer": {"split_mode": "C"}}})
    nlp.add_pipe("compound_splitter", config={"split_mode": "A"})
    nlp.add_pipe("kanbun_normalizer", **{"first" if first else "last": True})
    assert [token.text for token in nlp("山。" * 1000 + "國會議事堂")[-3:]] == ["國會", "議事", "堂"]


def test_esupar(bert, tmp_path):
    pytest.importorskip("esupar")
    from esupar.supar import BiaffineDependencyParser
    from esupar.train import UPOSDataset

    treebank = tmp_path / "train.conllu"
    treebank.write_text("\n".join(conllu(TREES[:2] * 2)) + "\n", encoding="utf-8")
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert)
    tokenizer.save_pretrained(tmp_path)
    tags = UPOSDataset(treebank, tokenizer)
    labels = {"label2id": tags.label2id, "id2label": dict(enumerate(tags.label2id))}
    tagger = transformers.AutoModelForTokenClassification.from_pretrained(bert, **labels)
    batch = transformers.DataCollatorForTokenClassification(tokenizer)([tags[0], tags[1]])
    optimizer = torch.optim.Adam(tagger.parameters(), 3e-3)
    for _ in range(60):
        tagger(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    tagger.save_pretrained(tmp_path)
    settings = {
        **dict.fromkeys(["train", "dev", "test"], str(treebank)),
        **{"path": str(tmp_path / "supar.model"), "bert": str(bert), "feat": ["bert"], "encoder": "lstm", "embed": ""},
        **{"n_lstm_hidden": 32, "n_lstm_layers": 1, "n_arc_mlp": 32, "n_rel_mlp": 16, "build": True, "buckets": 1},
        **{"lr": 0.02, "mu": 0.9, "nu": 0.9, "eps": 1e-12, "weight_decay": 0, "decay": 0.75, "decay_steps": 5000},
        **{"epochs": 20, "checkpoint": False, "verbose": False},
    }
    BiaffineDependencyParser.build(**settings).train(**settings)

    nlp = spacy.blank("xx")
    nlp.add_pipe("kanbun_esupar", config={"model": str(tmp_path)})
    nlp.add_pipe("kanbun_normalizer")
    doc = nlp(OLD)
    assert (doc.text, parse_of(doc), len(list(doc.sents))) == (OLD, OLD_PARSE, 2)
    for text in ["", " ", "\u200b", "國\u200bを 思ふ\ue000", "國を思ふ。" * 5]:
        assert nlp(text).text == text


def test_the_adapted_parser_learns_and_is_scored(adapted, data):
    nlp = spacy.blank("xx")
    nlp.add_pipe("kanbun_bert_parser", config={"model": str(adapted / "parser")})
    nlp.add_pipe("kanbun_normalizer")
    (doc, context), _ = nlp.pipe([(OLD, 1), (" ", 2)], as_tuples=True)
    assert (doc.text, parse_of(doc), context) == (OLD, OLD_PARSE, 1)
    assert "with the shipped rules: Words 100.0, UPOS 100.0" in run("evaluate-parser", adapted / "parser", data)
    untuned, tuned = (transformers.AutoModel.from_pretrained(adapted / name) for name in ("untuned", "tuned"))
    assert not torch.equal(untuned.embeddings.word_embeddings.weight, tuned.embeddings.word_embeddings.weight)


@pytest.mark.parametrize("word_pieces", [False, True])
def test_mined_rules_bring_ginza_to_agree(adapted, bert, ginza_nlp, tmp_path, monkeypatch, word_pieces):
    monkeypatch.setattr(spacy, "load", lambda *_, **__: ginza_nlp)
    corpus, mined = tmp_path / "corpus.txt", tmp_path / "mined.txt"
    corpus.write_text("爾の國を思ふ\n學者がゐる\n" * 2, encoding="utf-8")
    encoder = bert if word_pieces else adapted / "tuned"
    run("mine-rules", tmp_path, "--adapted", adapted / "parser", "--encoder", encoder, "--predictions", 20, "-o", mined)
    assert "DET det; flagged 2 times" in mined.read_text(encoding="utf-8")
    assert "【爾の】国を思う" in mined.read_text(encoding="utf-8")
    assert Rules.load(mined).apply("爾の國").text == "その国"


def test_mine_rules_refuses_bad_input(tmp_path):
    corpus = tmp_path / "corpus.txt"
    assert "no text" in run("mine-rules", tmp_path, exit_code=2)
    corpus.write_text("國", encoding="utf-8")
    assert "overwrite" in run("mine-rules", corpus, "-o", corpus, exit_code=2)
    assert "no dependency parser" in run("mine-rules", corpus, "--adapted", "blank:xx", exit_code=2)
