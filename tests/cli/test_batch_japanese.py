"""`batch --japanese` and `batch --translate`, which must write what `parse` and `read` do."""

import json

import pytest
from pyarrow import parquet
from spacy.cli import app
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_kanbun.cli  # noqa: F401

JAPANESE = [{"text": "竹を取りけり。\n月を見ず。", "work": "竹取物語"}, {"text": ""}, {"text": "學問を好む"}]
KANBUN = [{"text": "不入虎穴、不得虎子。"}, {"text": "入[二]穴"}, {"text": "読書"}]


def run(*args):
    return CliRunner().invoke(app, ["kanbun", *map(str, args)], catch_exceptions=False)


@pytest.fixture
def batch(tmp_path):
    def run_batch(rows, suffix, *options):
        corpus, output = tmp_path / "corpus.jsonl", tmp_path / f"out{suffix}"
        corpus.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        result = run("batch", corpus, "--output", output, "--workers", 1, *options)
        if result.exit_code:
            return result.stderr
        if suffix == ".jsonl":
            return list(map(json.loads, output.read_bytes().splitlines()))
        return parquet.read_table(output).to_pylist() if suffix == ".parquet" else DocBin().from_disk(output)

    return run_batch


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
@pytest.mark.parametrize("options", [[], ["--senses", "--translate"]])
def test_japanese_records_are_those_of_parse(batch, suffix, options):
    for row, record in zip(JAPANESE, batch(JAPANESE, suffix, "--japanese", *options), strict=True):
        expected = json.loads(run("parse", "--text", json.dumps(row), "--to", "jsonl", *options).stdout)
        del expected["version"]
        assert {name: record[name] for name in expected} == expected


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_translations_are_those_of_read_and_a_bad_record_costs_no_other(batch, suffix):
    for row, record in zip(KANBUN[::2], batch(KANBUN, suffix, "--translate"), strict=True):
        expected = json.loads(run("read", "--text", row["text"], "--to", "jsonl", "--translate").stdout)
        assert (record["modern"], record["japanese"]) == (expected["modern"], expected["japanese"])


def test_a_docbin_keeps_the_translation(batch, japanese, shipped):
    *_, doc = batch(JAPANESE, ".spacy", "--japanese", "--translate").get_docs(japanese.vocab)
    assert doc._.modern == japanese(doc.text)._.modern != ""
    *_, doc = batch(KANBUN, ".spacy", "--translate").get_docs(shipped.vocab)
    assert doc.user_data["kanbun_translation"]["modern"] == spacy_kanbun.translate("読書")._.modern


def test_options_for_the_other_kind_of_text_are_refused(batch):
    assert "--style is for kanbun" in batch(JAPANESE, ".jsonl", "--japanese", "--style", "modern")
    assert "--work needs --japanese" in batch(KANBUN, ".jsonl", "--work", "論語")


@pytest.mark.usefixtures("without_the_extra")
@pytest.mark.parametrize("option", ["--japanese", "--translate"])
def test_without_the_extra(batch, option):
    assert "[historical]" in batch(KANBUN, ".jsonl", option)


def test_the_settings_of_parse(batch, tmp_path):
    rules = tmp_path / "rules.txt"
    rules.write_text("學問 → 勉学", encoding="utf-8")
    options = ["--rules", rules, "--granularity", "middle", "--conventions", "gsd", "--classical"]
    [record] = batch([{"text": "學問に思ふ"}], ".jsonl", "--japanese", *options)
    expected = json.loads(run("parse", "--text", "學問に思ふ", "--to", "jsonl", *options).stdout)
    del expected["version"]
    assert {name: record[name] for name in expected} == expected
    assert record["normalized"] == "勉学に思ふ"
    assert "--rules needs --japanese" in batch(KANBUN, ".jsonl", "--rules", rules)
    assert "Choose from fine, middle" in batch(JAPANESE, ".jsonl", "--japanese", "--granularity", "coarse")


def test_a_job_does_not_resume_with_other_rules(tmp_path):
    (tmp_path / "corpus.txt").write_text("學問を好む", encoding="utf-8")
    rules = tmp_path / "rules.txt"
    command = ["batch", tmp_path / "corpus.txt", "-o", tmp_path / "out", "--japanese", "--rules", rules, "--workers", 1]
    rules.write_text("學問 → 勉学", encoding="utf-8")
    assert run(*command).exit_code == run(*command).exit_code == 0
    rules.write_text("學問 → 学び", encoding="utf-8")
    assert "differs in: rules" in run(*command).stderr
