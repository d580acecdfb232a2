import json
import os
import subprocess
import sys

import pytest
from spacy.cli import app
from typer.testing import CliRunner

import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.notations import READABLE, parse

MARKED = "不[レ]入ラ[二]虎穴ニ[一]。\n\n学ビテ而時ニ習フ[レ]之ヲ。\n"
READING = "虎穴に入らず。\n\n学びて時に之を習ふ。\n"


def run(*args, input=None):
    return CliRunner().invoke(app, ["kanbun", *map(str, args)], input=input, catch_exceptions=False)


@pytest.fixture
def marked(tmp_path):
    path = tmp_path / "漢 文.txt"
    path.write_text(MARKED, encoding="utf-8")
    return path


@pytest.mark.parametrize("notation", [name for name in READABLE if name not in ("plain", "unicode")])
def test_convert_there_and_back_without_naming_the_notation(marked, notation):
    there = run("convert", marked, "--to", notation)
    back = run("convert", input=there.stdout)
    assert (back.stdout, there.stderr, back.stderr) == (MARKED, "", "")


def test_convert_reports_losses_on_standard_error(marked):
    result = run("convert", marked, "--to", "unicode")
    assert result.stdout.startswith("不㆑入㆓虎穴㆒。\n")
    assert "cannot hold okurigana" in result.stderr


@pytest.mark.parametrize("notation", ["brackets", "jsonl", "tei"])
def test_convert_writes_out_the_reading_of_an_edition(marked, notation):
    saved = run("convert", marked, "--to", notation).stdout
    assert run("convert", "--to", "kakikudashi", input=saved).stdout == READING


def test_convert_keeps_invalid_marks_only_when_told():
    refused = run("convert", "--text", "山\n入[二]穴", "--to", "aozora")
    assert refused.exit_code == 1
    assert "line 2, column 1" in refused.stderr
    assert run("convert", "--text", "入[二]穴", "--to", "aozora", "--keep-invalid").stdout == "入［＃二］穴\n"


def test_the_suffix_of_the_output_names_the_format(marked, tmp_path):
    assert run("convert", marked, "-o", tmp_path / "out.html", "--title", "<論語>").exit_code == 0
    assert "&lt;論語&gt;" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(("newline", "copies"), [("\r\n", 1), ("\r", 1), ("\r\n", 1500)])
def test_files_as_people_save_them(tmp_path, encoding, newline, copies):
    text = ("\ufeff" if encoding == "utf-16-be" else "") + MARKED.replace("\n", newline) * copies
    (tmp_path / "in.txt").write_bytes(text.encode(encoding))
    assert run("convert", tmp_path / "in.txt").stdout == MARKED * copies


@pytest.mark.parametrize("encoding", ["euc-jp", "big5", "gbk", "utf-16-le"])
def test_another_encoding_must_be_named(encoding):
    data = "學而時習之，不亦樂乎。\n".encode(encoding)
    assert "--encoding" in run("convert", input=data).stderr
    assert run("convert", "--encoding", encoding, input=data).stdout == "學而時習之，不亦樂乎。\n"


@pytest.mark.parametrize("command", ["convert", "check", "align"])
def test_empty_input_gives_empty_output(command):
    result = run(command, input="")
    assert (result.exit_code, result.stdout) == (0, "")


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_the_input_is_never_overwritten(marked, tmp_path, link):
    output = tmp_path / "link.txt" if link else marked
    if link:
        try:
            link(marked, output)
        except OSError:
            pytest.skip("This system makes no such links.")
    result = run("convert", marked, "--to", "aozora", "-o", output)
    assert result.exit_code == 2
    assert marked.read_text(encoding="utf-8") == MARKED


def test_a_failure_leaves_the_old_output(tmp_path):
    output = tmp_path / "out.txt"
    output.write_text("old", encoding="utf-8")
    assert run("convert", "-o", output, input=MARKED + "知[レ]\n").exit_code == 1
    assert [(path, path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()] == [(output, "old")]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["convert", "missing.txt"], "missing.txt"),
        (["convert", "."], "Error"),
        (["convert", "-t", "山", "-o", "missing/out.txt"], "out.txt"),
        (["convert", "-t", "山", "--to", "latex"], "gckanbun"),
        (["convert", "-t", "山", "--from", "kakikudashi"], "Choose from"),
        (["convert", "-t", "山", "--encoding", "base64"], "no encoding"),
        (["convert", "-t", "山", "--title", "題"], "for handouts"),
        (["convert", "-t", "不［＃レ］知", "--from", "brackets"], "aozora"),
        (["convert", "in.txt", "-t", "山"], "not both"),
        (["align", "-t", "山"], "--reading"),
        (["read", "-t", "山", "--style", "new"], "school, modern"),
        (["read", "-t", "山", "--model", "missing"], "cannot be loaded"),
        (["read", "-t", "山", "--model", "blank:xx"], "does not read kanbun"),
    ],
)
def test_mistakes_get_a_message(args, message):
    result = run(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_closed_pipe_ends_the_command_quietly(marked):
    marked.write_text(MARKED * 5000, encoding="utf-8")
    command = [sys.executable, "-m", "spacy", "kanbun", "convert", str(marked)]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        assert process.stdout.readline().decode() == MARKED.splitlines(keepends=True)[0]
        process.stdout.close()
        assert process.stderr.read() == b""


def test_check_lists_every_error_with_its_place(marked):
    assert run("check", marked).exit_code == 0
    result = run("check", input="入[二]虎穴\n不[レ]知\n\n見海[一]、知[レ]\n")
    assert result.exit_code == 1
    assert [line.split(" ")[0] for line in result.stdout.splitlines()] == [
        "<stdin>:1:1:",
        "<stdin>:4:2:",
        "<stdin>:4:7:",
    ]
    assert "Remove the レ" in result.stdout


@pytest.mark.parametrize(
    ("text", "reading", "marked"),
    [
        ("不入虎穴", "虎穴に入らず", "不(ず)[レ]入ラ[二]虎穴ニ[一]"),
        ("読書矣見海", "書《しよ》を読む。海を見る。", "読ム[レ]書ヲ矣。見ル[レ]海ヲ。"),
        ("読［＃レ］書。", "書を読む。", "読ム[レ]書ヲ。"),
    ],
)
def test_align_one_pair(text, reading, marked):
    assert run("align", "--text", text, "--reading", reading).stdout == marked + "\n"


@pytest.mark.parametrize(
    "pairs",
    [
        "\n読書\t書を読む\n見海\t山を見る\n",
        "白文,書き下し文\n読書,書を読む\n見海,山を見る\n",
        "| text | reading |\n| 読書 | 書を読む |\n| 見海 | 山を見る |\n",
        '```json\n{"kanbun": "読書", "kakikudashi": "書を読む"},\n{"text": "見海"\n```\n',
    ],
)
def test_align_reports_the_pairs_that_fail(pairs):
    result = run("align", input=pairs)
    assert (result.exit_code, result.stdout) == (0, "読ム[レ]書ヲ\n")
    assert result.stderr.startswith("<stdin>:3: ")
    assert "1 of 2" in result.stderr


def test_align_fails_if_no_pair_is_accepted():
    assert run("align", "--text", "見海", "--reading", "山を見る").exit_code == 1


def test_aligned_jsonl_keeps_the_rows_own_fields():
    output = run("align", "--to", "jsonl", input='{"id": 7, "text": "読書", "reading": "書を読む"}').stdout
    record = json.loads(output)
    assert (record["id"], record["kakikudashi"], record["reading_order"]) == (7, "書を読む", [1, 0])
    assert "kaeriten" in parse(output)[1].given


def test_the_examples_in_an_aozora_files_key_need_no_valid_marks():
    text = "-----\n【テキスト中に現れる記号について】\n\n［＃…］：返り点\n（例）有［＃二］\n-----\n読［＃レ］書\n"
    assert run("convert", input=text).stdout.endswith("\n読[レ]書\n")
    assert run("check", input=text + "（例）有［＃二］\n").stderr.startswith("1 error")


def test_a_tex_file_gets_latex(marked, tmp_path):
    run("convert", marked, "--output", tmp_path / "edition.tex")
    assert "\\返り{レ}" in (tmp_path / "edition.tex").read_text(encoding="utf-8")


def test_check_names_a_file_by_its_own_bytes(tmp_path):
    path = tmp_path / "誤り.txt".encode().decode("ascii" if os.name == "posix" else "utf-8", "surrogateescape")
    path.write_text("入[二]穴", encoding="utf-8")
    assert "誤り.txt:1:" in run("check", path).stdout
