"""What having the package installed does, and does not do, wherever it lies."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def python(*arguments, **variables):
    result = subprocess.run([sys.executable, *arguments], capture_output=True, env=os.environ | variables)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result.stdout.decode()


def test_spacys_own_commands_import_none_of_ours():
    code = "import atexit, sys; from spacy.cli import setup_cli; atexit.register(lambda: print(*sys.modules))"
    modules = python("-c", f"{code}; setup_cli()", "info", "--silent").split()
    assert {name for name in modules if name.startswith("spacy_kanbun.")} == {"spacy_kanbun.cli"}


def test_another_pipeline_gets_none_of_our_code_or_attributes():
    code = "import spacy, sys; from spacy.tokens import Doc, Token; spacy.blank('en')('text')"
    code += "; Doc.set_extension('work', default=1); Token.set_extension('confidence', default=1); print(*sys.modules)"
    modules = python("-c", code).split()
    assert {name for name in modules if name.startswith("spacy_kanbun.")} == {"spacy_kanbun.factories"}


def test_the_help_starts_with_the_everyday_commands():
    words = python("-X", "utf8", "-m", "spacy", "kanbun", "--help").split()
    assert words[words.index("Commands:") + 1] == "read" and "fetch" in words


@pytest.fixture
def under_kanji(tmp_path):
    """The variables of a process that finds the libraries with data files in a folder with spaces and kanji."""
    folder = tmp_path / "国語 の 授業"
    for name in ("opencc", "unidic_lite"):
        link = shutil.copy if sys.platform == "win32" else os.symlink
        shutil.copytree(Path(find_spec(name).origin).parent, folder / name, copy_function=link)
    return C_LOCALE | {"PYTHONPATH": str(folder)}


def test_reading_in_the_c_locale(under_kanji, tmp_path):
    page = tmp_path / "論語 1.html"
    python("-m", "spacy", "kanbun", "read", "--text", "不読書", "--title", "学而", "--output", page, **under_kanji)
    assert "<title>学而" in page.read_text(encoding="utf-8")


def test_japanese_in_the_c_locale(under_kanji):
    assert "\t竹\t" in python("-m", "spacy", "kanbun", "parse", "--text", "竹を取る", **under_kanji)


def test_aligning_in_the_c_locale():
    arguments = ["align", "--text", "読書", "--reading", "書を読む"]
    assert python("-m", "spacy", "kanbun", *arguments, **C_LOCALE) == "読ム[レ]書ヲ\n"


def test_parquet_in_the_c_locale(tmp_path):
    files = [tmp_path / name for name in ("漢文.txt", "読み.parquet", "再び.jsonl")]
    files[0].write_text("不読書", encoding="utf-8")
    for source, output in pairwise(files):
        python("-m", "spacy", "kanbun", "batch", source, "--output", output, "--workers", "1", **C_LOCALE)
    assert json.loads(files[-1].read_bytes())["kakikudashi"] == "書を読まず"
