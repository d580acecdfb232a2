"""Each network learns a tiny corpus through the command line, and the pipeline loads the result."""

import gzip
import json
from pathlib import Path

import pytest
import spacy
from spacy.cli import app
from typer.testing import CliRunner

import ja_kanbun
import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.training.historical.corpora import Corpora, text_id
from spacy_kanbun.training.historical.parallel import pairs_of

CONFIGS = Path(__file__).parents[2] / "configs" / "historical"
NOUNS = {"花": "はな", "月": "つき", "山": "やま", "雪": "ゆき"}
ROWS = [
    "を\tを\tヲ\t助詞-格助詞\t\t",
    "見る\t見る\tミル\t動詞-一般\t文語上一段-マ行\t終止形-一般",
    "。\t。\t\t補助記号-句点\t\t",
]


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("古文")
    chapters = ["01 桐壺"] * 8 + ["04 夕顔"]
    rows = [
        f"{chapter}\t{'I' if place else 'B'}\t{row}"
        for chapter in chapters
        for noun in NOUNS
        for place, row in enumerate([f"{noun}\t{noun}\t\t名詞-普通名詞-一般\t\t", *ROWS])
    ]
    write(folder / "data/japanese/morphology/openchj-genji.tsv.gz", ["header", *rows])
    pairs = [("01 桐壺", f"{noun}を見る。", f"{noun}を眺める。") for noun in NOUNS] * 8
    pairs += [
        ("04 夕顔", "川を見る。", "川を眺める。"),
        ("05 若紫", "海を見る。", "海を見る。"),
        ("01 桐壺", "海を見る。", "海だ。"),
    ]
    keys = ("chapter", "classical", "modern")
    write(
        folder / "data/japanese/parallel/genji.jsonl.gz",
        (json.dumps(dict(zip(keys, pair, strict=True), work="源氏物語")) for pair in pairs),
    )
    write(folder / "assets/japanese/trees.tsv", (f"{text_id(noun + 'を見る。')}\t1N1k>1o 2V1_>1" for noun in NOUNS))
    codes = {"花": "2.3091", "雪": "2.3091", "月": "2.3066", "山": "2.3066"}
    write(
        folder / "assets/japanese/senses.tsv", (f"{text_id(n + 'を見る。')}\t2+2={code}" for n, code in codes.items())
    )
    return folder


def train(folder, part, steps, **model):
    arguments = [
        part,
        CONFIGS / f"{part}.cfg",
        folder / "data",
        folder / "weights" / part,
        "--assets",
        folder / "assets",
    ]
    arguments += ["--training.steps", steps, "--training.batch_size", 100, "--training.learn_rate", 0.01]
    arguments += ["--training.evaluations", 1, "--training.dropout", 0.0]
    arguments += [item for name, value in model.items() for item in (f"--model.{name}", value)]
    result = CliRunner().invoke(app, ["kanbun", "train-historical", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return str(folder / "weights" / part)


def load(name, **settings):
    return ja_kanbun.load_historical(enable=["kanbun_analyser", name], config={"components": {name: settings}})


def test_the_analyser_learns(folder):
    weights = train(folder, "analyser", 60, width=32, word_width=32, depth=1, parser_depth=1)
    doc = load("kanbun_analyser", weights=weights)("月を見る。")
    assert [(t.text, t.tag_, t.dep_) for t in doc][::2] == [
        ("月", "名詞-普通名詞-一般", "obj"),
        ("見る", "動詞-一般", "ROOT"),
    ]


@pytest.mark.parametrize("work_classifier", [0.0, 0.5])
def test_the_sense_tagger_learns(folder, work_classifier):
    (folder / "weights/senses/checkpoint.pt").unlink(missing_ok=True)
    weights = train(folder, "senses", 60, feature_width=16, width=16, work_classifier=work_classifier)
    nlp = load("kanbun_senses", weights=weights, least_examples=0)
    assert {nlp(f"{noun}を見る。")[2]._.wlsp for noun in NOUNS} <= {"2.3091", "2.3066"}


def test_the_translator_learns_and_copies_a_new_word(folder):
    weights = train(folder, "translator", 80, feature_width=32, width=32, depth=1, decoder_width=32)
    assert load("kanbun_translator", weights=weights)("森を見る。")._.modern == "森を眺める。"
    arguments = ["evaluate-historical", folder / "data", "--part", "translator", "--assets", folder / "assets"]
    (folder / "only").mkdir()
    Path(weights).rename(folder / "only/translator")
    result = CliRunner().invoke(app, ["kanbun", *map(str, arguments), "--weights", str(folder / "only")])
    assert "源氏物語, translated: character BLEU 100.0" in result.output


def test_a_t5_learns_and_is_saved_with_the_pipeline(folder):
    from tokenizers import Tokenizer, models, processors
    from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

    pieces = Tokenizer(models.BPE({"<pad>": 0, "</s>": 1, "<unk>": 2}, [], unk_token="<unk>"))
    pieces.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=pieces, **special).save_pretrained(folder / "tiny")
    sizes = {"d_model": 48, "d_kv": 12, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
    T5ForConditionalGeneration(T5Config(vocab_size=3, decoder_start_token_id=0, **sizes)).save_pretrained(
        folder / "tiny"
    )
    nlp = load("kanbun_translator", t5=train(folder, "t5", 150, name=folder / "tiny"))
    nlp.to_disk(folder / "saved")
    (folder / "weights/t5").rename(folder / "moved")
    assert spacy.load(folder / "saved")("月を見る。")._.modern == nlp("月を見る。")._.modern == "月を眺める。"


def test_test_chapters_never_reach_training(folder):
    pairs = pairs_of(Corpora(folder / "data", folder / "assets"))
    assert [pair.split for pair in pairs if pair.classical == "海を見る。"] == ["test"]
