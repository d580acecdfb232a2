import json
import re
import subprocess
import sys

import pytest
from spacy.cli import app
from typer.testing import CliRunner

import spacy_kanbun.cli  # noqa: F401


def read(*args, input=None):
    return CliRunner().invoke(app, ["kanbun", "read", *map(str, args)], input=input, catch_exceptions=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\n", "\n"),
        ("読ム[レ]書ヲ。\r\n\r\n \n不知。", "書を読む。\n\n \n知らず。\n"),
        ("読ム[レ]書ヲ。\n" * 200, "書を読む。\n" * 200),
    ],
    ids=["empty", "blank", "mixed", "several batches"],
)
def test_one_line_for_each_line(text, expected):
    result = read(input=text)
    assert (result.exit_code, result.stdout, result.stderr) == (0, expected, "")


@pytest.mark.parametrize("text", ["入[二]虎穴[一]。", "入㆓虎穴㆒。", "入［＃二］虎穴［＃一］。", "入＿二虎穴＿一。"])
def test_marks_are_never_read_as_kanji(text):
    assert re.fullmatch("虎[ぁ-ん]*穴[ぁ-ん]*入[ぁ-ん]*。\n", read("--text", text).stdout)


def test_lines_before_an_invalid_one_are_answered():
    result = read(input="読ム[レ]書ヲ。\n入[二]穴\n")
    assert (result.exit_code, result.stdout) == (1, "書を読む。\n")
    assert "line 2, column 1" in result.stderr


def test_a_private_use_character_is_kept_and_placed():
    result = read(input="山高。\n王見\ue000。\n")
    assert "\ue000" in result.stdout
    assert result.stderr.startswith("Warning: Line 2, character 3 (U+E000)")


def test_kunten_that_no_reading_can_keep_are_placed():
    result = read(input="読ム[レ]書ヲ。\n未‹ず›\n")
    assert result.stdout == "書を読む。\n"
    assert "Line 2" in result.stderr


def test_style():
    assert read("-t", "不可学ブ。").stdout == "学ぶべからず。\n"
    assert read("-t", "不可学ブ。", "--style", "modern").stdout == "学ぶ可からず。\n"


def test_furigana():
    assert read("-t", "読ム[レ]書ヲ。", "--furigana", "all").stdout == "書（しよ）を読（よ）む。\n"
    assert read("-t", "不知。", "--furigana", "none", "--to", "brackets").stdout == "不[レ]知ラ。\n"
    assert read("-t", "不知。", "--to", "brackets").stdout == "不(ず)[レ]知(し)ラ。\n"


def test_a_dictionary_applies_and_is_never_overwritten(tmp_path):
    dictionary = tmp_path / "house.txt"
    dictionary.write_text("読書\t読書す\n", encoding="utf-8")
    assert read("-t", "読書。", "--dictionary", dictionary).stdout.startswith("読書")
    assert read("-t", "読書。", "--dictionary", dictionary, "-o", dictionary).exit_code == 2


def test_alternatives_follow_their_line():
    best, *others = read("-t", "王使人問疾。", "--alternatives", 2).stdout.splitlines()
    record = json.loads(read("-t", "王使人問疾。", "--alternatives", 2, "--to", "jsonl").stdout)
    assert 1 <= len(others) <= 2
    assert [other.split("\t")[2] for other in others] == [other["kakikudashi"] for other in record["alternatives"]]
    assert best == record["kakikudashi"]


def test_a_handout(tmp_path):
    assert read("-t", "読ム[レ]書ヲ。", "-o", tmp_path / "sheet.docx", "--blanks", "kakikudashi").exit_code == 0
    assert (tmp_path / "sheet.docx").read_bytes().startswith(b"PK")


def test_a_line_is_answered_before_the_next_arrives():
    command = [sys.executable, "-m", "spacy", "kanbun", "read"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("読ム[レ]書ヲ。\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "書を読む。\n"


def test_japanese_is_pointed_to_parse():
    assert "`parse`" in read("--text", "野山にまじりて竹を取りつつ").stderr
    assert read("--text", "学びて時に習ふ[レ]之を").stderr == ""
