import gzip
import json
import random
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import spacy
from spacy.cli import app
from typer.testing import CliRunner

import ja_kanbun
import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.historical import lexicon_file, wlsp

# Invented rows: no real lexicon gives these words these codes or names. No classical text has 電卓.
TABLE = """\
lemma	lForm	pos	codes	lemma_id
電卓	デンタク	名詞-普通名詞-一般	1.4599;1.5598	1
ランプ-lamp	ランプ	名詞-普通名詞-一般	1.4599;2.9999	2
ばかり	バカリ	助詞-副助詞	1.4599	3
			1.4599	4
"""
CATEGORIES = (
    "code\tclass\tdivision\tsection\tarticle\tentries\n1.4599\t体\t甲\t中の名\t細の名\t1\n1.5598\t体\t甲\t乙\t丙\t1\n"
)
RECORDS = [
    ("A", "1.4599,01,01,01", "電卓", "でんたく"),
    ("A", "1.4599,01,01,02", "－君", "くん"),
    ("A", "1.4599,01,01,03", "おうむ", "おうむ"),
    ("A", "1.4599,01,99,99", "＊", "＊"),
    ("B", "2.4599,01,01,01", "あう", "あう"),
    ("1", "2.4599,01,01,01", "逢う", "あう"),
    ("A", "1.5598,01,01,01", "髙麗狸貉", "こまだぬき"),
]
DATABASE = "".join(
    f"00000{n},0000{n},{kind},体,甲,中の名,細の名,{place},{word}（注）,{word},{kana},{kana[::-1]}\r\n"
    for n, (kind, place, word, kana) in enumerate(RECORDS)
)
RELEASE = {
    wlsp.DATABASE: DATABASE.encode("cp932"),
    wlsp.MODERN_IDS: "BunruiNo\tLemmaID\n1.4599,体-甲-中の名-細の名,1.4599-01-01-01\t77\n".encode(),
    wlsp.HISTORICAL_IDS: b"BunruiNo\tLemmaID\r\n15598\t77\r\n15598\t78\r\n",
}
FROM_RELEASE = {
    "鸚鵡": ["1.4599"],
    "電卓": ["1.5598", "1.4599"],
    "君": ["1.4599"],
    "会う": ["2.4599"],
    "髙麗狸貉": ["1.5598"],
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv(lexicon_file.FOLDER_VARIABLE, str(tmp_path / "my 漢文"))


@pytest.fixture
def tables(tmp_path):
    folder = tmp_path / "data/japanese/wlsp"
    folder.mkdir(parents=True)
    (folder / "lexicon-modern.tsv.gz").write_bytes(gzip.compress(TABLE.encode()))
    (folder / "categories.tsv").write_text(CATEGORIES, encoding="utf-8")
    return folder


@pytest.fixture
def clones(tmp_path):
    for name, data in RELEASE.items():
        (folder := tmp_path / "clones" / wlsp.FOLDERS[name]).mkdir(parents=True)
        (folder / name).write_bytes(data)
    return tmp_path / "clones"


@pytest.fixture
def server(clones, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=clones)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(wlsp, "SOURCE", f"http://127.0.0.1:{http.server_port}")
        yield
        http.shutdown()


def add(*arguments):
    return CliRunner().invoke(app, ["kanbun", "add-lexicon", *map(str, arguments)], catch_exceptions=False)


def load(**settings):
    return ja_kanbun.load_historical(exclude=["kanbun_translator"], config={"components": {"kanbun_senses": settings}})


def sense(nlp):
    doc = nlp("電卓を見る。")
    assert doc[0].text == "電卓"
    return doc[0]._.wlsp, doc[0]._.wlsp_label, doc[0]._.wlsp_is_guess


def test_one_command_adds_it_and_another_takes_it_away(tables):
    before = sense(load())
    assert "CC BY-NC-SA 3.0" in add(tables).output
    assert sense(load()) == ("1.4599", "細の名", False) != before
    assert sense(load(granularity="middle")) == ("1.45", "中の名", False)
    assert sense(load(lexicon=False)) == before
    assert "Removed" in add("--remove").output
    assert sense(load()) == before
    assert "no lexicon" in add("--remove").output


@pytest.mark.parametrize("levels_up", [0, 1, 3])
def test_tables_are_found_from_above(tables, levels_up):
    add([tables, *tables.parents][levels_up])
    assert lexicon_file.load(True).codes == {"電卓": ["1.4599", "1.5598"], "ランプ": ["1.4599"]}


def test_a_saved_pipeline_does_not_hold_it(tables, tmp_path):
    add(tables)
    nlp = load()
    assert sense(nlp)[1] == "細の名"
    nlp.to_disk(tmp_path / "saved")
    assert "細の名".encode() not in nlp.to_bytes()
    add("--remove")
    assert sense(spacy.load(tmp_path / "saved"))[0] != "1.4599"


def test_the_setting_names_another_file(tables, tmp_path):
    add(tables, "--output", tmp_path / "other.json")
    assert not lexicon_file.default_path().exists()
    assert sense(load(lexicon=str(tmp_path / "other.json")))[0] == "1.4599"
    with pytest.raises(ValueError, match="no lexicon file"):
        sense(load(lexicon=str(tmp_path / "missing.json")))


def test_headwords_become_lexemes_and_get_their_classical_senses_first(clones):
    add(clones)
    assert lexicon_file.load(True).codes == FROM_RELEASE


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig"])
def test_the_database_alone_is_enough(tmp_path, encoding):
    (tmp_path / wlsp.DATABASE).write_bytes(DATABASE.encode(encoding))
    add(tmp_path)
    assert lexicon_file.load(True).codes == FROM_RELEASE | {"電卓": ["1.4599"]}


def test_it_is_downloaded_and_a_failure_keeps_the_old_one(server, clones):
    assert "non-commercial" in add().output
    (clones / wlsp.FOLDERS[wlsp.MODERN_IDS] / wlsp.MODERN_IDS).unlink()
    result = add()
    assert result.exit_code == 2 and f"{wlsp.MODERN_IDS} could not be downloaded" in result.output
    assert lexicon_file.load(True).codes == FROM_RELEASE


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("notes.txt", b"", "Neither bunruidb.txt"),
        ("bunruidb.txt", b"<html>\n", "line 1"),
        ("bunruidb.txt", b"", "no words"),
        ("lexicon-a.tsv", TABLE.encode(), "categories.tsv is missing"),
    ],
)
def test_a_wrong_folder_is_refused(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    result = add(tmp_path)
    assert result.exit_code == 2 and message in result.output
    assert not lexicon_file.default_path().exists()


def test_damaged_sources_never_give_a_traceback(tables, clones):
    rng = random.Random(0)
    database = clones / wlsp.FOLDERS[wlsp.DATABASE] / wlsp.DATABASE
    for path in (tables / "lexicon-modern.tsv.gz", tables / "categories.tsv", database):
        whole = path.read_bytes()
        for _ in range(30):
            start = rng.randrange(len(whole))
            path.write_bytes(whole[:start] + whole[start + rng.randrange(1, 200) :])
            try:
                assert wlsp.read_folder(path.parent).codes
            except ValueError as error:
                assert str(path.parent) in str(error)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"format": "ja-kanbun lexicon", "version": 2}), "version 2")],
)
def test_an_unreadable_file_is_named(tmp_path, text, message):
    (tmp_path / "lexicon.json").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        lexicon_file.load(str(tmp_path / "lexicon.json"))
