"""`parse`, and `read --translate`, which must say what the Python pipelines say."""

import json
import re
import subprocess
import sys

import conllu
import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.cli import app
from typer.testing import CliRunner

import ja_kanbun
import spacy_kanbun
import spacy_kanbun.cli
from spacy_kanbun.ml.japanese.senses import SenseChooser
from spacy_kanbun.ml.japanese.translator import Translator

LINE = "今は昔、竹取の翁といふ者ありけり。學問を好まず。"
TEXT = f"\n　{LINE}\n\n \n月 を\t見る。 花咲く \n\n"
KANBUN = "不入虎穴、不得虎子。"


def run(*args, input=None, status=0):
    result = CliRunner().invoke(app, ["kanbun", *map(str, args)], input=input, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result.stderr if status else result.stdout


def unescape(value):
    named = {"s": " ", "t": "\t", "n": "\n", "r": "\r", "p": "|", "\\": "\\"}
    return re.sub(r"\\(u....|.)", lambda match: named.get(match[1]) or chr(int(match[1][1:], 16)), value)


def text_of(output):
    """The text that the CoNLL-U describes, once each sentence is seen to be one tree."""
    text = ""
    for block in filter(None, output.split("\n\n")):
        rows = [row.split("\t") for row in block.split("\n") if not row.startswith("# ")]
        assert all(len(row) == 10 and all(row) for row in rows)
        assert [row[7] for row in rows if row[6] == "0"] == ["root"]
        for row in rows:
            above = row
            for _ in rows:
                above = rows[int(above[6]) - 1] if above[6] != "0" else above
            assert above[6] == "0"
            misc = {key: unescape(value) for key, value in (item.split("=") for item in row[9].split("|"))}
            text += misc.get("SpacesBefore", "") + misc.get("Form", row[1])
            text += "" if "SpaceAfter" in misc else misc.get("SpacesAfter", " ")
    return text


def test_conllu_says_what_python_says(japanese):
    doc = japanese.make_doc(LINE)
    doc._.work = "竹取物語"
    doc = japanese(doc)
    sentences = conllu.parse(run("parse", "--text", LINE, "--senses", "--translate", "--work", "竹取物語"))
    assert len(sentences) == 2
    for written, sentence in zip(sentences, doc.sents, strict=True):
        assert [written.metadata[key] for key in ("text", "work", "modern")] == [
            sentence.text,
            "竹取物語",
            sentence._.modern,
        ]
        assert [(w["form"], w["lemma"], w["upos"], w["xpos"], w["head"]) for w in written] == [
            (t.text, t.lemma_, t.pos_, t.tag_, 0 if t.head == t else t.head.i - sentence.start + 1) for t in sentence
        ]
        assert [(w["misc"]["Norm"], w["misc"]["Lexeme"], w["misc"].get("WLSP", "")) for w in written] == [
            (t._.normalized, t.norm_, t._.wlsp) for t in sentence
        ]
    assert sentences[1][0]["misc"]["Norm"] == "学問"


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*"月を見。「」ゝ|=\\_#a 　\t\n\x0c\x1c\x85\u2028\u200b\x01ヿ𠮷", "葛\U000e0100"])))
def test_conllu_keeps_the_exact_text(pieces):
    text = f"{''.join(pieces[:3])}花{''.join(pieces[3:])}\n"
    assert text_of(run("parse", "--text", text)) == text


def test_the_official_reader_takes_it(tmp_path):
    udeval = pytest.importorskip("udtools.udeval")
    run("parse", "--text", TEXT, "--senses", "--translate", "--output", tmp_path / "out.conllu")
    assert "".join(udeval.load_conllu_file(str(tmp_path / "out.conllu")).characters) == "".join(TEXT.split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_files_as_they_are_saved(tmp_path, encoding):
    (tmp_path / "in.txt").write_text(TEXT, encoding=encoding, newline="\r\n")
    assert text_of(run("parse", tmp_path / "in.txt")) == TEXT


@pytest.mark.parametrize(("to", "attribute"), [("normalized", "normalized"), ("translation", "modern")])
def test_a_line_for_each_line(japanese, to, attribute):
    expected = [japanese(line)._.get(attribute) for line in TEXT.split("\n")]
    assert run("parse", "--to", to, input=TEXT).split("\n") == expected
    assert run("parse", "--to", to, input="") == ""


def test_jsonl_says_what_python_says_and_is_read_back(japanese):
    output = run("parse", "--to", "jsonl", "--senses", "--translate", input=TEXT)
    for row, line in zip(output.splitlines(), TEXT.splitlines(), strict=True):
        record, doc = json.loads(row), japanese(line)
        assert (record["version"], record["text"], record["modern"]) == (1, line, doc._.modern)
        assert [(t["start"], t["lemma"], t["head"], t["wlsp"]) for t in record["tokens"]] == [
            (t.idx, t.lemma_, t.head.i, t._.wlsp) for t in doc
        ]
        assert [(s["start"], s["modern"]) for s in record["sentences"]] == [(s.start, s._.modern) for s in doc.sents]
    assert run("parse", "--to", "jsonl", "--senses", "--translate", input=output) == output
    assert "Japanese text" in run("read", input=output, status=1)


def test_senses_and_translation_run_only_when_asked_for(monkeypatch):
    monkeypatch.setattr(Translator, "__call__", None)
    assert "WLSP=" in run("parse", "--text", LINE, "--senses")
    monkeypatch.setattr(SenseChooser, "__call__", None)
    assert not re.search("WLSP|modern", run("parse", "--text", LINE))


def test_settings_reach_the_components(tmp_path):
    codes = re.findall(r"WLSP=([^|\n]+)", run("parse", "--text", LINE, "--granularity", "middle"))
    assert {len(code) for code in codes} == {4}
    gsd = ja_kanbun.load_historical(config={"components.kanbun_analyser.conventions": "gsd"})
    words = [
        word for sentence in conllu.parse(run("parse", "--text", LINE, "--conventions", "gsd")) for word in sentence
    ]
    assert [word["deprel"] for word in words] == [token.dep_.lower() for token in gsd(LINE)]
    (tmp_path / "rules.txt").write_text("學問 → 勉強\n", encoding="utf-8")
    assert run("parse", "--text", "學問と國", "--to", "normalized", "--rules", tmp_path / "rules.txt") == "勉強と国\n"
    assert run("parse", "--text", "國を思ふ", "--to", "normalized", "--classical") == "国を思ふ\n"


def test_another_parser_reads_through_the_normaliser():
    pytest.importorskip("ja_ginza")
    output = run("parse", "--model", "ja_ginza", "--senses", "--translate", input=TEXT)
    assert text_of(output) == TEXT
    assert re.search(r"\t學問\t学問\tNOUN\t.*Norm=学問.*WLSP=1", output)


def test_lines_are_answered_as_they_arrive():
    command = [sys.executable, "-m", "spacy", "kanbun", "parse"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("月を見る。\n".encode())
        process.stdin.flush()
        assert "# text = 月を見る。\n".encode() in [process.stdout.readline() for _ in range(3)]
        process.communicate()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["parse", "--to", "aozora"], "Choose from conllu"),
        (["parse", "--output", "out.xml"], "Choose from conllu"),
        (["parse", "--to", "normalized", "--translate"], "With --translate"),
        (["parse", "--to", "translation", "--senses"], "With --senses"),
        (["parse", "--granularity", "coarse"], "fine, middle"),
        (["parse", "--to", "html", "--layers", "kaeriten"], "is for kanbun"),
        (["parse", "--title", "題"], "is for handouts"),
        (["parse", "--model", "blank:xx"], "no dependency parser"),
        (["parse", "--rules", "no-such-file"], "no-such-file"),
        (["read", "--translate", "--to", "aozora"], "With --translate, --to cannot be 'aozora'"),
    ],
)
def test_bad_options(args, message):
    assert message in run(*args, "--text", "読書", status=2)


def test_bad_input(tmp_path):
    assert "Line 2 cannot be read" in run("parse", input='{"text": "月"}\n{"text": 1}\n', status=2)
    assert "notation conllu" in run("parse", input=run("parse", "--text", "月"), status=2)
    assert "Line 1 has over" in run("parse", "--text", "あ" * 1_000_001, status=2)
    assert "at most 30,000" in run("parse", "--to", "html", "--text", "あ" * 30_001, status=2)
    (path := tmp_path / "in.txt").write_text(LINE, encoding="utf-8")
    assert "overwrite" in run("parse", path, "--output", path, status=2)


@pytest.mark.parametrize(
    ("args", "headings"),
    [
        (["parse", "--text", LINE], []),
        (["parse", "--text", LINE, "--senses", "--translate"], ["語釈", "現代語訳"]),
        (["parse", "--text", LINE, "--blanks", "glosses"], ["語釈"]),
        (["read", "--text", KANBUN, "--translate"], ["書き下し文", "語釈", "現代語訳"]),
        (["read", "--text", KANBUN, "--translate", "--layers", "kundoku"], ["現代語訳"]),
    ],
)
def test_handouts_have_the_parts_that_are_asked_for(args, headings):
    assert re.findall("【(.*?)】", re.sub("<[^>]*>", "", run(*args, "--to", "html"))) == headings


def test_read_gives_the_reading_a_tab_and_the_translation():
    doc = spacy_kanbun.translate(KANBUN)
    first, blank, with_tab = run("read", "--translate", input=f"{KANBUN}\n\n読書。\t不知。\n").splitlines()
    assert (first, blank, with_tab.count("\t")) == (f"{doc.text}\t{doc._.modern}", "", 1)
    assert "虎の穴" in doc._.modern


def test_translated_jsonl_links_words_to_kanji_and_is_read_back():
    doc = spacy_kanbun.translate(KANBUN)
    output = run("read", "--translate", "--to", "jsonl", "--text", KANBUN)
    record = json.loads(output)
    assert record["modern"] == doc._.modern
    assert [(t["text"], t["wlsp"], t["kanbun_indices"]) for t in record["japanese"]["tokens"]] == [
        (t.text, t._.wlsp, t._.kanbun_indices) for t in doc
    ]
    assert spacy_kanbun.read(spacy.load("ja_kanbun"), output)._.kakikudashi == f"{doc.text}\n"
    assert run("parse", "--to", "translation", input=output) == f"{doc._.modern}\n"


@pytest.mark.usefixtures("without_the_extra")
def test_without_the_extra():
    for args in (["parse"], ["read", "--translate"], ["read", "--to", "html", "--layers", "glosses"]):
        assert "[historical]" in run(*args, "--text", "読書", status=2)
    assert run("read", "--text", "読書") == "書を読む\n"
    assert run("parse", "--text", "學問", "--to", "normalized") == "学問\n"
