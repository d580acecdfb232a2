import gzip
import json
import os
import random
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

import psutil
import pyarrow as pa
import pytest
from pyarrow import parquet
from spacy.cli import app
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_kanbun
import spacy_kanbun.cli  # noqa: F401
from spacy_kanbun.pipeline.reorderer import Reorderer

TEXTS = ["学而時習之、不亦説乎。", "未見海", "不[レ]入[二]虎穴[一]", "山高\n\n月小", "", "王好馬王好馬不知其味也"]
COMMAND = [sys.executable, "-m", "spacy", "kanbun", "batch"]


def batch(*args):
    arguments = ["kanbun", "batch", "--workers", "1", *map(str, args)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def corpus():
    return write_rows(Path("漢 文.jsonl"), [{"id": number, "text": text} for number, text in enumerate(TEXTS)])


@pytest.fixture
def long_corpus():
    """Every seventh record is bad."""
    rows = [{"id": n, "text": "入[二]穴" if n % 7 == 3 else TEXTS[n % len(TEXTS)]} for n in range(200)]
    return write_rows(Path("long.jsonl"), rows)


def test_records_keep_their_order_and_fields_and_read_as_in_python(corpus, shipped):
    assert batch(corpus, "-o", "out.jsonl", "--part-size", 20).exit_code == 0
    rows = rows_of(Path("out.jsonl"))
    docs = [shipped(spacy_kanbun.read(shipped, text)) for text in TEXTS]
    assert [(row["source"], row["line"], row["meta"]) for row in rows] == [
        (corpus.name, number + 1, {"id": number}) for number in range(len(TEXTS))
    ]
    assert [(row["text"], row["kakikudashi"]) for row in rows] == [(doc.text, doc._.kakikudashi) for doc in docs]
    assert {"start": 0, "end": 4, "label": "否定"} in rows[2]["constructions"]
    again = spacy_kanbun.read(shipped, Path("out.jsonl").read_text(encoding="utf-8"))
    assert again._.kakikudashi == "\n".join(doc._.kakikudashi for doc in docs)
    assert sorted(path.name for path in Path().iterdir()) == ["out.jsonl", corpus.name]


@pytest.mark.parametrize("output", [["out.parquet"], ["out", "--to", "parquet"]])
def test_parquet_holds_what_jsonl_does(corpus, output):
    write_rows(Path("notes.jsonl"), [{"text": "王好《割書：去｜声》＿レ馬"}])
    for target in (["out.jsonl"], output):
        assert batch(corpus, "notes.jsonl", "--analyse", "--part-size", 20, "-o", *target).exit_code == 0
    found = [
        {name: value for name, value in row.items() if value is not None}
        | {"version": 1, "meta": json.loads(row["meta"])}
        for row in parquet.read_table(output[0]).to_pylist()
    ]
    assert found == rows_of(Path("out.jsonl"))
    assert "VERB" in found[0]["pos"] and found[0]["words"]


@pytest.mark.parametrize("output", [["out.spacy"], ["out", "--to", "docbin"]])
def test_docbins_hold_the_kunten_and_the_origin(corpus, shipped, output):
    assert batch(corpus, "--part-size", 20, "-o", *output).exit_code == 0
    docs = [doc for path in sorted(Path().rglob("*.spacy")) for doc in DocBin().from_disk(path).get_docs(shipped.vocab)]
    assert [doc._.kunten for doc in docs] == [shipped(spacy_kanbun.read(shipped, text))._.kunten for text in TEXTS]
    assert [doc.user_data["kanbun_origin"]["meta"]["id"] for doc in docs] == list(range(len(TEXTS)))


def test_a_folder_of_files_as_people_save_them():
    Path("texts/巻 二").mkdir(parents=True)
    Path("texts/a.txt").write_bytes("未見海\r\n\r\n王好馬\r\n".encode("cp932"))
    Path("texts/b.TXT").write_bytes("\n未見海\n".encode("utf-16"))
    Path("texts/c.jsonl.gz").write_bytes(gzip.compress('{"text": "王好馬"}'.encode("utf-8-sig")))
    Path("texts/cover.png").write_bytes(b"\x89PNG")
    parquet.write_table(pa.table({"text": ["未見海"], "day": [date(1900, 1, 2)]}), "texts/巻 二/d.parquet")
    result = batch("texts", "-o", "out.jsonl")
    assert result.exit_code == 0 and "cover.png" in result.stderr
    assert [(row["source"], row["line"], row["text"], row["meta"]) for row in rows_of(Path("out.jsonl"))] == [
        ("texts/a.txt", 1, "未見海", {}),
        ("texts/a.txt", 3, "王好馬", {}),
        ("texts/b.TXT", 2, "未見海", {}),
        ("texts/c.jsonl.gz", 1, "王好馬", {}),
        ("texts/巻 二/d.parquet", 1, "未見海", {"day": "1900-01-02"}),
    ]


def test_bad_records_are_set_aside_with_their_reasons():
    good = '{"text": "未見海"}'.encode()
    bad = {
        b"{broken": "not JSON",
        b'{"title": "x"}': "--field",
        b'{"text": null}': "--field",
        b"[1]": "--field",
        b'{"text": "\xff\xff"}': "no character",
        b'{"text": "\\ud800"}': "no character",
        b'{"text": "", "note": "\\ud800"}': "surrogate",
        b"[" * 100_000: "nests too deeply",
        '{"text": "入[二]穴"}'.encode(): "never returned to",
        json.dumps({"text": "王" * 100_001}).encode(): "limit",
    }
    Path("a.jsonl").write_bytes(b"\n".join([good, *bad, good]))
    Path("b.parquet").write_bytes(b"not Parquet")
    Path("c.jsonl.gz").write_bytes(gzip.compress(good)[:-12])
    result = batch("a.jsonl", "b.parquet", "c.jsonl.gz", "-o", "out.jsonl")
    assert result.exit_code == 0 and "12 set aside" in result.stderr
    assert [(row["line"], row["text"]) for row in rows_of(Path("out.jsonl"))] == [(1, "未見海"), (12, "未見海")]
    rejected = rows_of(Path("out.jsonl.rejected.jsonl"))
    assert [row["line"] for row in rejected] == [*range(2, 12), 1, 1]
    for row, reason in zip(rejected, [*bad.values(), "from here on", "from here on"], strict=True):
        assert reason in row["reason"]


def test_a_record_that_breaks_a_component_costs_no_other(corpus, monkeypatch):
    predict = Reorderer.predict

    def failing(self, docs):
        if any(doc.text == "未見海" for doc in docs):
            raise KeyError("海")
        return predict(self, docs)

    monkeypatch.setattr(Reorderer, "predict", failing)
    assert batch(corpus, "-o", "out.jsonl").exit_code == 0
    assert [row["line"] for row in rows_of(Path("out.jsonl"))] == [1, 3, 4, 5, 6]
    [rejected] = rows_of(Path("out.jsonl.rejected.jsonl"))
    assert (rejected["reason"], rejected["excerpt"]) == ("KeyError: '海'", "未見海")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.jsonl", "-o", "out.jsonl"], "does not exist"),
        (["-o", "漢 文.jsonl"], "among the input"),
        ([".", "-o", "out.jsonl"], "among the input"),
        (["-o", "out.csv"], "not a .jsonl"),
        (["-o", "out.jsonl", "--to", "parquet"], "does not fit"),
        (["-o", "out.jsonl", "--field", "body"], "No record can be read"),
        (["-o", "out.jsonl", "--dictionary", "missing.tsv"], "dictionary"),
        (["-o", "taken"], "not empty"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(corpus, arguments, cause):
    Path("taken").mkdir()
    Path("taken/thesis.doc").touch()
    before = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
    result = batch(corpus, *arguments)
    assert result.exit_code == 2 and cause in result.stderr
    assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == before


def test_parts_of_another_job_are_never_mixed_in(corpus):
    assert batch(corpus, "-o", "out").exit_code == 0
    assert "1 of 1 parts are finished" in batch(corpus, "-o", "out").stderr
    assert "differs in: style" in batch(corpus, "-o", "out", "--style", "modern").stderr
    write_rows(corpus, [{"text": "王好馬"}])
    assert "differs in: input" in batch(corpus, "-o", "out").stderr


def test_a_run_that_is_killed_again_and_again_ends_as_one_that_is_not(long_corpus):
    assert batch(long_corpus, "-o", "whole.jsonl").exit_code == 0
    arguments = [long_corpus, "-o", "out.jsonl", "--part-size", "40"]
    folder, generator = Path("out.jsonl.parts"), random.Random(0)
    for workers in ("2", "1"):
        finished = {path: path.stat().st_mtime_ns for path in folder.glob("part-*")}
        wanted = len(finished) + generator.randint(1, 15)
        with subprocess.Popen([*COMMAND, *arguments, "--workers", workers]) as run:
            wait_until(lambda wanted=wanted: len(list(folder.glob("part-*"))) >= wanted or run.poll() is not None)
            process = psutil.Process(run.pid)
            children = process.children()
            process.suspend()
            try:
                assert "Another run" in batch(*arguments).stderr
            finally:
                run.kill()
        wait_until(lambda children=children: not any(map(is_alive, children)))
        assert not Path("out.jsonl").exists()
        assert finished == {path: path.stat().st_mtime_ns for path in finished}
    assert "Resuming" in batch(*arguments).stderr
    assert_same_as_whole()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_same_as_whole():
    for suffix in ("", ".rejected.jsonl"):
        assert Path(f"out.jsonl{suffix}").read_bytes() == Path(f"whole.jsonl{suffix}").read_bytes()
    assert [path.name for path in Path().glob("*.parts")] + [path.name for path in Path().glob(".*")] == []


KILL_AT_EVERY_STEP = """
import os, signal, sys
from pathlib import Path
import spacy
from spacy.cli import app
import spacy_kanbun.cli

# Loaded once, and inherited by every run.
nlp = spacy.load("ja_kanbun")
nlp("未見海")
spacy.load = lambda name: nlp

def run(kill_at):
    if pid := os.fork():
        return os.waitpid(pid, 0)[1]
    steps = iter(range(1, 1000))
    def kill(event, args):
        if event in ("os.rename", "os.remove", "os.rmdir") and next(steps) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(kill)
    app(["kanbun", "batch", "in.jsonl", "-o", "out.jsonl", "--part-size", "20", "--workers", "1"])

for step in range(1, 1000):
    for path in Path().glob("out.*"):
        path.unlink()
    if not run(step):
        break
    assert not Path("out.jsonl").exists() or Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert not run(0)
    for suffix in ("", ".rejected.jsonl"):
        assert Path(f"out.jsonl{suffix}").read_bytes() == Path(f"whole.jsonl{suffix}").read_bytes(), step
print(step)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Starting Python afresh for each step would take minutes.")
def test_a_kill_before_any_change_to_the_folder_is_survived():
    write_rows(Path("in.jsonl"), [{"text": text} for text in ("未見海", "入[二]穴", "王好馬")])
    assert batch("in.jsonl", "-o", "whole.jsonl").exit_code == 0
    steps = subprocess.run([sys.executable, "-c", KILL_AT_EVERY_STEP], stdout=subprocess.PIPE, check=True).stdout
    assert int(steps) > 15
    assert_same_as_whole()


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    """The address of a Ray cluster that stays on loopback."""
    pytest.importorskip("ray.data")
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks cloud metadata servers where it is, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this means loopback only
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--head --block --port={port} --node-ip-address=127.0.0.1 --num-cpus=2 --include-dashboard=false"
    command = [sys.executable, "-um", "ray.scripts.scripts", "start", *options.split(), "--disable-usage-stats"]
    with subprocess.Popen([*command, "--object-store-memory=200000000"], stdout=subprocess.PIPE) as head:
        try:
            assert any(b"runtime started" in line for line in head.stdout)
            yield f"127.0.0.1:{port}"
        finally:
            for process in [*psutil.Process(head.pid).children(recursive=True), head]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def test_ray_gives_the_same_files(long_corpus, cluster):
    assert batch(long_corpus, "-o", "whole.jsonl").exit_code == 0
    subprocess.run([*COMMAND, long_corpus, "-o", "out.jsonl", "--part-size", "150", "--ray", cluster], check=True)
    assert_same_as_whole()
