"""Speed and memory of reading, through each interface: `python benchmarks/kundoku.py TEXT.txt [PEER COMMAND…]`.

TEXT.txt is UTF-8 kanbun, a passage a line, of a million characters or more. The peer's command must
read lines on standard input. Times are wall time, the best of two for the small inputs.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import spacy

READ = [sys.executable, "-m", "spacy", "kanbun", "read"]
USUAL_SIZE = 100_000
SIZES = (10, 1_000, USUAL_SIZE, 10 * USUAL_SIZE)


def repeats(size: int) -> int:
    return 2 if size < USUAL_SIZE else 1


def run_command(command: list[str], text: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    with tempfile.TemporaryFile() as source:
        source.write(f"{text}\n".encode())
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(name: str, size: int, elapsed: float, memory: str = "") -> None:
    print(f"{name:<32}{size:>10,} characters {elapsed:8.3f} s {size / elapsed:9,.0f} a second {memory}", flush=True)


def main(path: str, peer: list[str]) -> None:
    text = Path(path).read_text(encoding="utf-8")
    bare = text.translate(str.maketrans("", "", "、。\n"))
    for size in SIZES:
        runs = {"command": (READ, text)}
        if size == USUAL_SIZE:
            runs["command, one unbroken line"] = (READ, bare)
        if peer and size <= USUAL_SIZE:
            runs["peer's command"] = (peer, text)
        for name, (command, source) in runs.items():
            elapsed, memory = min(run_command(command, source[:size]) for _ in range(repeats(size)))
            report(name, size, elapsed, f"{memory:5.0f} MB")

    nlp = spacy.load("ja_kanbun")
    nlp(bare[:1000])
    for size in SIZES[:-1]:
        sample = text[:size]
        calls = {
            "nlp()": lambda sample=sample: nlp(sample)._.kakikudashi,
            "nlp.pipe": lambda sample=sample: [doc._.kakikudashi for doc in nlp.pipe(sample.splitlines())],
        }
        for name, call in calls.items():
            report(name, size, min(seconds(call) for _ in range(repeats(size))))
    for name in ("kanbun_words", "kanbun_syntax"):
        docs = [nlp.make_doc(line) for line in text[:USUAL_SIZE].splitlines()]
        report(f"{name} alone", USUAL_SIZE, seconds(lambda name=name, docs=docs: list(nlp.get_pipe(name).pipe(docs))))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
