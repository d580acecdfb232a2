"""`spacy kanbun fetch`, on small files written after each source's format."""

import gzip
import json
import random
import re
import zipfile
from pathlib import Path

import httpx2
import pytest
import srsly
from spacy.cli import app
from typer.testing import CliRunner
from weasel.util import load_project_config

import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.kundoku.decoding import lines_of
from spacy_kanbun.training.corpora import download, labels
from spacy_kanbun.training.corpora.build import CorpusBuilder
from spacy_kanbun.training.corpora.download_layout import target_of
from spacy_kanbun.training.corpora.files import rows_of

POEMS = ",poetry_id,hakubun,kakikudashi,reading_order_ja\n"
TREE = "1\t讀\t讀\tVERB\t_\t_\t0\troot\t_\t_\n2\t書\t書\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
TLS = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>凡例</p></teiHeader><text><body><div>
<head><seg>《學而》</seg></head><p/>
<p><seg>子曰<c n="："/>
   </seg><seg><c n="「"/>學而時習之<note>注</note><c n="，"/>不亦說乎<c n="？"/><c n="」"/></seg>
   <seg>有朋自遠方來<c n="，"/>不亦樂乎<c n="？"/></seg><seg>溫故，知新</seg></p>
</div></body></text></TEI>"""
KANRIPO = """# -*- mode: mandoku-view -*-
#+TITLE: 史記
<pb:KR2a0001_tls_100-1a>¶
** 1 本紀

　　¶
項籍者，¶
<pb:KR2a0001_tls_100-2a>¶
下相人(也)〔也〕；¶
字羽。

　|¶
七月|起兵。|¶
"""
TANG = [
    {"paragraphs": ["國破山河在，城春草木深。", "感時花濺淚，恨別鳥驚心。（一作別）", "烽火□三月。"]},
    {"paragraphs": ["春眠不覺曉。"]},
    {"paragraphs": []},
]


def kundoku(*pairs):
    return json.dumps(
        [{"characters": [], "japanese": text, "japanese_translation": reading} for text, reading in pairs]
    )


SOURCES = {
    "tls/論語.xml": TLS,
    "kundoku/dev.json": kundoku(("読書。", "書を読む。"), ("有朋自遠方来。", "朋有り遠方より来る。")),
    "kundoku/test.json": kundoku(("有朋自遠方来、不亦楽乎。", "朋有り遠方より来る、亦た楽しからずや。")),
    "kundoku/train.json": kundoku(("登山。", "山に登る。")),
    "poems/train.csv": f"{POEMS}0,7,挙頭望山月,頭を挙げて山月を望む,21453\n1,8,国破山河在,国破れて山河在り,12345\n",
    "poems/test.csv": f"{POEMS}0,9,国破山河在,国破れて山河在り,12345\n",
    "kyoto/train.conllu": TREE,
    "evahan/train.zip": {"train.txt": "\ufeff王/n 來/v 。/w\r\n公/n 至/v\r\n", "__MACOSX/._train.txt": "x"},
    "evahan/test-a.txt": "公/n 歸/v\n",
    "kanripo/史記.zip": {"KR2a0001-0/KR2a0001_100.txt": KANRIPO, "KR2a0001-0/Readme.org": "目次"},
    "classical-modern/repository.zip": {
        "r-0/古文原文/吴子/图国/text.txt": "武侯问曰：“进兵之道何先？”\n\n 对曰： 先明四轻！ \n",
        "r-0/古文原文/红楼梦/一/text.txt": "此开卷第一回也。",
        "r-0/双语数据/吴子/图国/target.txt": "武侯问道。",
    },
    "chinese-poetry/repository.zip": {
        "r-0/全唐诗/poet.tang.0.json": json.dumps(TANG),
        "r-0/全唐诗/error/poet.tang.0.json": json.dumps(TANG),
    },
}


@pytest.fixture
def data(tmp_path):
    return tmp_path / "漢文 data"


@pytest.fixture
def fetch(tmp_path, data):
    def run(*options, changed=()):
        """A source that is None is declared, but is not at its address."""
        assets = []
        for number, (dest, content) in enumerate((SOURCES | dict(changed)).items()):
            source = tmp_path / f"source-{number}"
            source.unlink(missing_ok=True)
            if isinstance(content, dict):
                with zipfile.ZipFile(source, "w") as archive:
                    for name, text in content.items():
                        archive.writestr(name, text)
            elif content is not None:
                source.write_bytes(content.encode())
            assets.append({"dest": f"downloads/{dest}", "url": f"file://{source}", "extra": "train.json" in dest})
        srsly.write_yaml(tmp_path / "project.yml", {"assets": assets})
        return invoke(data, "--project", tmp_path, *options)

    return run


def invoke(*args):
    return CliRunner().invoke(app, ["kanbun", "fetch", *map(str, args)], catch_exceptions=False)


def rows(data, name):
    return list(rows_of(data / "kanbun" / f"{name}.jsonl.gz"))


def files(data):
    return {path.relative_to(data / "kanbun").as_posix() for path in data.glob("kanbun/*/*")}


def test_raw_text_is_normalised_and_free_of_test_sentences(fetch, data):
    result = fetch()
    assert (result.exit_code, "Left out" in result.stderr, (data / "INCOMPLETE.txt").exists()) == (0, False, False)
    assert [(row["work"], row["text"]) for row in rows(data, "raw/classics")] == [
        ("論語", "子曰、学而時習之、不亦説乎。温故、知新。"),
        ("史記", "項籍者、下相人也。字羽。"),
        ("呉子", "武侯問曰、進兵之道何先。"),
        ("呉子", "対曰、先明四軽。"),
        ("全唐詩", "城春草木深\n感時花濺涙\n恨別鳥驚心"),
    ]


def test_only_the_test_sets_keep_their_sentences(fetch, data):
    fetch()
    assert [row["japanese"] for row in rows(data, "human/kundoku-dev")] == ["読書。"]
    assert rows(data, "human/poems-train") == [
        {"poem": "7", "text": "挙頭望山月", "kakikudashi": "頭を挙げて山月を望む", "order": "21453"}
    ]
    assert len(rows(data, "human/kundoku-test")) == len(rows(data, "human/poems-test")) == 1


def test_treebank_and_words_are_unchanged(fetch, data):
    fetch()
    assert gzip.decompress((data / "kanbun/kyoto/train.conllu.gz").read_bytes()).decode() == TREE
    assert list(lines_of(data / "kanbun/evahan/train.txt.gz")) == ["王/n 來/v 。/w", "公/n 至/v"]


def test_the_corpus_builder_reads_the_folder_and_labels_join_it(fetch, data, tmp_path):
    fetch("--extra")
    builder = CorpusBuilder(data, tmp_path / "assets", tmp_path)
    for build in builder.parts.values():
        build()
    assert "登山。" in {row["text"] for row in rows_of(tmp_path / "human.jsonl")}
    assert len(list(rows_of(tmp_path / "syntax.jsonl"))) == 1
    pair = ("対曰、先明四軽。", "対へて曰はく、先づ四軽を明らかにす。")
    (tmp_path / "labels.tsv").write_text(labels.to_row(*pair), encoding="utf-8")
    assert list(labels.labelled([tmp_path / "labels.tsv"], (row["text"] for row in builder.passages))) == [pair]


def test_extra_assets_wait_to_be_asked_for(fetch, data):
    fetch()
    assert "human/kundoku-train.jsonl.gz" not in files(data)


def test_an_existing_folder_is_left_alone(fetch, data, tmp_path):
    data.mkdir()
    result = fetch()
    assert (result.exit_code, "already exists" in result.stderr) == (0, True)
    assert not list(data.iterdir()) and not (tmp_path / "downloads").exists()


@pytest.mark.parametrize(
    ("dest", "content"),
    [
        ("kyoto/train.conllu", None),
        ("kyoto/train.conllu", ""),
        ("tls/論語.xml", TLS[:-30]),
        ("kundoku/dev.json", '[{"japanese": "読書。"}]'),
        ("poems/train.csv", "<html>\n<body>"),
        ("evahan/train.zip", "no archive"),
        ("kanripo/史記.zip", {"r/other.txt": "項籍"}),
        ("unknown/file.txt", "読書"),
    ],
)
def test_what_fails_is_named_and_left_out(fetch, data, dest, content):
    result = fetch(changed={dest: content})
    assert result.exit_code == 0
    assert re.findall("Left out downloads/(.*?):", result.stderr) == [dest]
    assert dest in (data / "INCOMPLETE.txt").read_text(encoding="utf-8")
    assert "呉子" in {row["work"] for row in rows(data, "raw/classics")}
    assert "It is incomplete" in fetch().stderr


def test_without_a_test_set_nothing_that_could_overlap_it_is_kept(fetch, data):
    assert "the test sets are needed" in fetch(changed={"poems/test.csv": None}).stderr
    assert files(data) == {
        "human/kundoku-test.jsonl.gz",
        "kyoto/train.conllu.gz",
        "evahan/train.txt.gz",
        "evahan/test-a.txt.gz",
    }


def test_offline_each_host_is_tried_once_and_no_folder_is_made(fetch, data, monkeypatch):
    tried = []

    def refuse(url, _):
        tried.append(url)
        raise httpx2.ConnectTimeout("timed out")

    with monkeypatch.context() as patch:
        patch.setattr(download, "download_file", refuse)
        result = fetch()
    assert (result.exit_code, len(tried), data.exists()) == (0, 1, False)
    assert result.stderr.count("Left out") == len(SOURCES) - 1
    assert "Created" in fetch().stderr


def test_an_interruption_leaves_no_folder_and_keeps_the_downloads(fetch, data, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(download, "Overlap", interrupt)
        assert fetch().exit_code != 0
    assert not data.exists() and not list(tmp_path.glob(".kanbun-*"))
    assert fetch(changed=dict.fromkeys(SOURCES)).stderr == f"Created {data}.\n"


def test_wrong_paths_get_a_message(data, tmp_path):
    result = invoke(data, "--project", tmp_path)
    assert (result.exit_code, "no project.yml" in result.stderr) == (2, True)
    data.touch()
    assert "is a file" in invoke(data).stderr


def test_any_text_comes_out_as_kanji_and_single_stops(fetch, data):
    rng = random.Random(0)
    text = "".join(rng.choices("王学马，。、？：“”（）() a1□\n", k=5000))
    fetch(changed={"classical-modern/repository.zip": {"r/古文原文/三略/上/text.txt": text}})
    found = [row["text"] for row in rows(data, "raw/classics") if row["work"] == "三略"]
    assert len(found) > 100
    assert all(re.fullmatch("([王学馬]+[、。])*[王学馬]+。", passage) for passage in found)


def test_every_declared_asset_is_pinned_and_has_a_converter(tmp_path):
    (tmp_path / "project.yml").write_bytes((Path(__file__).parents[2] / "project.yml").read_bytes())
    assets = load_project_config(tmp_path)["assets"]
    assert all(re.fullmatch("https://.*/[0-9a-f]{40}(/.*)?", asset["url"]) for asset in assets)
    assert {target_of(Path(asset["dest"])) for asset in assets} >= set(download.TEST_SETS)
    assert [asset["dest"] for asset in assets if asset.get("extra")] == ["assets/downloads/kundoku/train.json"]
