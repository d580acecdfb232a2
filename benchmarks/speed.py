"""Speed and memory of each feature through each interface, beside the peers, on one line, one page and one book.

    python benchmarks/speed.py KANBUN.txt JAPANESE.txt [--tenfold] [--peer COMMAND…]

Both files are UTF-8, a passage a line; with --tenfold they need a million characters. UD-Kundoku's command must
read lines on standard input. GiNZA is timed if it is installed. Times are wall time, the best of two for small inputs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import spacy
from editor import open_editor
from playwright.sync_api import Page
from spacy.language import Language
from spacy.tokens import Doc

import ja_kanbun

KANBUN = [sys.executable, "-m", "spacy", "kanbun"]
LINE, PAGE, BOOK = 30, 1_000, 100_000
ANALYSER = ["kanbun_normalizer", "kanbun_analyser"]


def run_command(command: list[str], text: str) -> tuple[float, str]:
    """Seconds, and peak memory."""
    with tempfile.TemporaryFile() as source:
        source.write(f"{text}\n".encode())
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, f"{usage.ru_maxrss / 1024:5.0f} MB"


def timed(work: Callable[[str], object], text: str) -> tuple[float, str]:
    start = time.perf_counter()
    work(text)
    return time.perf_counter() - start, ""


def report(name: str, run: Callable[[str], tuple[float, str]], text: str, sizes: tuple[int, ...]) -> None:
    for size in sizes:
        elapsed, memory = min(run(text[:size]) for _ in range(2 if size < BOOK else 1))
        print(f"{name:<44}{size:>10,} characters {elapsed:8.3f} s {size / elapsed:9,.0f} a second {memory}", flush=True)


def time_commands(kanbun: str, japanese: str, peer: list[str], tenfold: bool) -> None:
    sizes = (LINE, PAGE, BOOK)
    larger = (*sizes, 10 * BOOK) if tenfold else sizes
    for name, text, chosen in (
        ("read", kanbun, larger),
        ("read --translate", kanbun, sizes),
        ("parse", japanese, larger),
        ("parse --senses --translate", japanese, sizes),
    ):
        report(name, partial(run_command, KANBUN + name.split()), text, chosen)
        if peer and name == "read":
            report("UD-Kundoku's command", partial(run_command, peer), kanbun, sizes)
    bare = kanbun.translate(str.maketrans("", "", "、。\n"))
    report("read, one unbroken line", partial(run_command, [*KANBUN, "read"]), bare, (BOOK,))


def pipelines(kanbun: str, japanese: str) -> Iterator[tuple[str, Language, Callable[[Doc], object], str]]:
    """Each feature's name and pipeline, how to get its result from a Doc, and its text."""
    yield "kundoku", spacy.load("ja_kanbun"), lambda doc: doc._.kakikudashi, kanbun
    for name in ("kanbun_words", "kanbun_syntax"):
        yield f"{name} alone", spacy.load("ja_kanbun", enable=[name]), len, kanbun
    yield "analyser", ja_kanbun.load_historical(enable=ANALYSER), len, japanese
    yield "analyser and senses", ja_kanbun.load_historical(enable=[*ANALYSER, "kanbun_senses"]), len, japanese
    yield "analyser, senses and translator", ja_kanbun.load_historical(), lambda doc: doc._.modern, japanese
    if find_spec("ja_ginza"):
        yield "GiNZA without NER", spacy.load("ja_ginza", exclude=["ner"]), len, japanese


def time_python(name: str, nlp: Language, result: Callable[[Doc], object], text: str) -> None:
    nlp(text[-PAGE:])
    # Sudachi refuses a whole book.
    sizes = (LINE, PAGE) if name.startswith("GiNZA") else (LINE, PAGE, BOOK)
    report(f"nlp(), {name}", partial(timed, lambda sample: result(nlp(sample))), text, sizes)
    piped = partial(timed, lambda sample: list(map(result, nlp.pipe(sample.splitlines()))))
    # Other text, so that nothing is cached.
    report(f"nlp.pipe, {name}", piped, text[BOOK : 2 * BOOK] if len(text) >= 2 * BOOK else text, (PAGE, BOOK))


def time_page(page: Page, url: str, kind: str, text: str) -> tuple[float, str]:
    page.goto(url)
    page.select_option("#kind", kind)
    page.fill("#pasted", text)
    start = time.perf_counter()
    page.click("#read")
    page.wait_for_selector("#paste", state="hidden")
    return time.perf_counter() - start, ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kanbun", type=Path)
    parser.add_argument("japanese", type=Path)
    parser.add_argument("--tenfold", action="store_true")
    parser.add_argument("--peer", nargs=argparse.REMAINDER, default=[])
    arguments = parser.parse_args()
    kanbun, japanese = (path.read_text(encoding="utf-8") for path in (arguments.kanbun, arguments.japanese))
    time_commands(kanbun, japanese, arguments.peer, arguments.tenfold)
    for feature in pipelines(kanbun, japanese):
        time_python(*feature)
    with open_editor() as (browser, url):
        for kind, text in (("kanbun", kanbun), ("japanese", japanese)):
            run = lambda sample, kind=kind: time_page(browser.new_page(), url, kind, sample)  # noqa: E731
            report(f"the page, {kind}", run, text, (LINE, PAGE, 10 * PAGE))


if __name__ == "__main__":
    main()
