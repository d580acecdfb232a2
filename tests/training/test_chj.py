import random
from pathlib import Path

import pytest
from spacy.cli import app
from typer.testing import CliRunner

import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.training.historical.chj import read_chj

# Invented rows.
SAMPLE = "20-竹取0900_00001"
SENTENCES = [[("童", "1.2050"), ("、", ""), ("笑ふ", "2.3030"), ("。", "")], [("人", "1.2000"), ("も", ""), ("。", "")]]
EXPECTED = [
    ("竹取物語", "童、笑ふ。", {(0, 1): "1.2050", (2, 4): "2.3030"}),
    ("竹取物語", "人も。", {(0, 1): "1.2000"}),
]


def rows(sentences=SENTENCES, sample=SAMPLE, masked=False):
    start = 10
    for sentence in sentences:
        for place, (word, code) in enumerate(sentence):
            shown = "〓" if masked else word
            yield [sample, "I" if place else "B", shown, shown, code, sample, str(start), *[""] * 10]
            start += 10 * len(word)


def text_rows(sentences=SENTENCES):
    return [["サンプル ID", "開始位置", "連番", "キー"], *([row[5], row[6], "0", row[2]] for row in rows(sentences))]


def write(path, table, delimiter="\t", encoding="utf-8", quote=""):
    lines = (delimiter.join(f"{quote}{cell}{quote}" for cell in row) + "\r\n" for row in table)
    path.write_bytes("".join(lines).encode(encoding))
    return path


def read(*paths):
    return [sentence[:3] for sentence in read_chj(paths)]


@pytest.mark.parametrize("saved", [{}, {"encoding": "utf-16", "quote": '"'}, {"encoding": "cp932", "delimiter": ","}])
def test_masked_labels_are_joined_with_the_text(tmp_path, saved):
    write(tmp_path / "labels.txt", rows(masked=True))
    header, *words = text_rows()
    write(tmp_path / "words.csv", [header, *reversed(words), *words], **saved)
    write(tmp_path / "readme.txt", [["About these files"]])
    assert read(tmp_path) == EXPECTED


def test_a_sheet_that_a_spreadsheet_saved(tmp_path):
    header = ["meta", "boundary", "orthToken", "lemma", "wlsp", "pSampleID", "pStart"]
    table = [[*row[:4], row[4].rstrip("0"), *row[5:]] for row in rows()]
    assert read(write(tmp_path / "a.csv", [header, *table], ",", "utf-8-sig")) == EXPECTED


def test_the_papers_layout_is_split_at_full_stops(tmp_path):
    table = [["pSampleID", "pStart", "orthToken", "lemma", "Concept ID"], *(row[5:7] + row[2:5] for row in rows())]
    assert read(write(tmp_path / "a.tsv", table)) == EXPECTED


def test_a_sentence_whose_words_are_divided_differently_is_left_out(tmp_path):
    write(tmp_path / "labels.txt", rows(masked=True))
    write(tmp_path / "words.txt", text_rows([[(char, "") for char in "童、笑ふ。人も。"]]))
    with pytest.warns(UserWarning, match="1 of CHJ-WLSP's 2"):
        assert read(tmp_path) == EXPECTED[1:]


@pytest.mark.parametrize(
    ("table", "message"), [(list(rows(masked=True)), "masked"), (text_rows(), "no labels"), ([["a"]], "not a table")]
)
def test_what_is_lacking_is_named(tmp_path, table, message):
    with pytest.raises(ValueError, match=message):
        read(write(tmp_path / "a.txt", table))


def test_random_sentences_come_back_with_a_dev_share_and_the_test_work_apart(tmp_path):
    rng = random.Random(0)
    words = [("花", "1.5410"), ("咲き", "2.5701"), ("𠮷野", "1.2590"), ('"', ""), (",", ""), ("　", "")]
    sentences = [[words[0], *rng.choices(words, k=rng.randrange(3, 9))] for _ in range(300)]
    found = read_chj([write(tmp_path / "a.txt", rows(sentences))])
    for sentence, labelled in zip(sentences, found, strict=True):
        assert labelled.text == "".join(word for word, _ in sentence)
        assert [(labelled.text[a:b], code) for (a, b), code in labelled.senses.items()] == [w for w in sentence if w[1]]
    assert 10 < [labelled.split for labelled in found].count("dev") < 50
    assert {s.split for s in read_chj([write(tmp_path / "b.txt", rows(sample="20-土佐0934_00001"))])} == {"test"}


def test_the_command_trains_on_them(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    given = []
    monkeypatch.setattr("spacy_kanbun.training.historical.recipes.train", lambda *_, more: given.extend(more))
    config = Path(__file__).parents[2] / "configs/historical/senses.cfg"
    rest = list(map(str, [config, tmp_path, tmp_path / "out", "--chj", write(tmp_path / "a.txt", rows())]))
    assert CliRunner().invoke(app, ["kanbun", "train-historical", "senses", *rest]).exit_code == 0
    assert [sentence[:3] for sentence in given] == EXPECTED
    assert "must be senses" in CliRunner().invoke(app, ["kanbun", "train-historical", "analyser", *rest]).output
