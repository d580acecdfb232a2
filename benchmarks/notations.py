"""How fast marked text is converted: `python benchmarks/notations.py`.

A conversion is reading, validating and writing. Rates are in characters of the bare text a second of CPU time.
"""

import time
from collections.abc import Callable
from functools import partial

from spacy_kanbun.kundoku.kunten import plain_text
from spacy_kanbun.notations import READABLE, dump, parse

PASSAGES = {
    "marks only": "子曰、学而時習[レ]之、不[二]亦説[一]乎。有[レ]朋自[二]遠方[一]来、不[二]亦楽[一]乎。\n",
    "full kunten": "子曰ハク、学ビテ而時ニ習フ[レ]之(これ)ヲ、不(ず)[二]亦説(よろこ)バシカラ[一]乎(や)。"
    "有リ[レ]朋(とも)自リ[二]遠方[一]来タル、不[二]亦楽シカラ[一]乎。\n",
}
LINES = 2000


def best_seconds(task: Callable[[], object]) -> float:
    timings = []
    for _ in range(3):
        start = time.process_time()
        task()
        timings.append(time.process_time() - start)
    return min(timings)


def main() -> None:
    for name, passage in PASSAGES.items():
        characters = parse(passage * LINES, "brackets")
        length = len(plain_text(characters))
        print(f"{name}, {length:,} characters\n{'':10}{'read':>11}{'write':>11}{'both':>11}{'both, source':>14}")
        for notation in READABLE:
            text = dump(characters, notation).text
            reading = best_seconds(partial(parse, text, notation))
            writing = best_seconds(partial(dump, characters, notation))
            rates = "".join(f"{length / seconds:11,.0f}" for seconds in (reading, writing, reading + writing))
            print(f"{notation:10}{rates}{len(text) / (reading + writing):14,.0f}")


if __name__ == "__main__":
    main()
