import json

import pytest
from spacy.cli import app
from typer.testing import CliRunner

import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.training.corpora import labels

ROWS = [{"text": "不読書。", "reading": "書を読ま{不ず}。"}, {"text": "王好馬。", "reading": "王馬を好む。"}]


@pytest.fixture
def evaluate(tmp_path):
    def run(name, content, *options, **files):
        (tmp_path / name).write_text(content, encoding="utf-8")
        for option, text in files.items():
            (tmp_path / option).write_text(text, encoding="utf-8")
            options += (f"--{option}", str(tmp_path / option))
        result = CliRunner().invoke(
            app, ["kanbun", "evaluate", str(tmp_path / name), "-o", str(tmp_path / "out.json"), *options]
        )
        return json.loads((tmp_path / "out.json").read_text()) if result.exit_code == 0 else result.output

    return run


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_right_readings_score_full_marks(evaluate):
    scores = evaluate("test.jsonl", jsonl(ROWS))
    for name in ("BLEU", "chrF", "ROUGE-L", "RIBES", "Kendall's tau", "PMR", "exact order", "exact text", "pass rate"):
        assert scores[name] == 100
    assert scores["suspect okurigana"] == 0


def test_an_outside_system_is_scored_on_every_sentence(evaluate):
    scores = evaluate("test.jsonl", jsonl(ROWS), system="書を読まず。\n女王は牛を好む。\n")
    assert (scores["pass rate"], scores["exact text"], scores["exact order"]) == (50, 50, 50)
    # The rejected sentence counts as read straight through: two of its four places, and one of six pairs, are wrong.
    assert (scores["PMR"], scores["Kendall's tau"]) == (75, 83.33)


def test_an_outside_system_may_give_marks(evaluate):
    scores = evaluate("test.jsonl", jsonl(ROWS), "--from", "brackets", system="不[レ]読[レ]書。\n王好[二]馬。\n")
    assert (scores["pass rate"], scores["exact order"]) == (50, 50)


def test_output_of_the_wrong_length_is_refused(evaluate):
    assert "has 1 lines" in evaluate("test.jsonl", jsonl(ROWS), system="書を読まず。\n")


def test_published_marks_give_the_reference_order(evaluate):
    characters = [{"character": c, "position": mark} for c, mark in zip("志於学", ["二", "一レ", ""], strict=True)]
    row = {"japanese": "志於学", "japanese_translation": "学に志す", "characters": characters}
    scores = evaluate("test.jsonl", jsonl([row]), system="学に志す\n")
    assert (scores["exact order"], scores["PMR"]) == (100, 33.33)


def test_words_are_scored_as_in_evahan(evaluate):
    gold = "諸侯/n 從/v 之/r 。/w\n"
    assert evaluate("test.txt", gold, system="諸侯/n 從/n 之/r 。/w\n") == {"words_f": 100, "words_pos_f": 75}
    assert evaluate("test.txt", gold, baseline="諸侯/n 從之/v\n") == {"words_f": 57.14}
    assert evaluate("test.txt", gold) == {"words_f": 100, "words_pos_f": 100}


def test_syntax_is_scored_against_conllu(evaluate):
    rows = ["1 王 _ NOUN _ _ 2 nsubj _ _", "2 読 _ VERB _ _ 0 root _ _", "3 書 _ NOUN _ _ 2 obl _ _"]
    scores = evaluate("test.conllu", "\n".join(rows).replace(" ", "\t") + "\n\n")
    assert scores == {"upos_f": 100, "uas_f": 100, "las_f": 66.67}


def test_labels_hold_no_text_and_join_any_character_form(tmp_path):
    row = labels.to_row("不読書。", "書を読ま{不ず}。")
    assert not set(row) & set("不読書")
    (tmp_path / "labels.tsv").write_text(row + "\n", encoding="utf-8")
    assert list(labels.labelled([tmp_path / "labels.tsv"], ["王来。不讀書。"])) == [("不讀書。", "書を讀ま{不ず}。")]
