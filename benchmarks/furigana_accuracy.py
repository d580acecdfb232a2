"""Furigana against separate, model-labelled answers: `python benchmarks/furigana_accuracy.py kundoku-dev.jsonl.gz`."""

import csv
import sys
from pathlib import Path

import spacy

import spacy_kanbun
from spacy_kanbun.training.corpora.files import rows_of

ANSWERS = Path(__file__).parents[1] / "assets" / "furigana-test.tsv"


def main(path: str) -> None:
    nlp = spacy.load("ja_kanbun")
    rows = list(rows_of(Path(path)))
    right = total = 0
    for answer in csv.DictReader(ANSWERS.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        row = rows[int(answer["row"])]
        doc = nlp(spacy_kanbun.align(nlp, row["japanese"], row["model_reading"]))
        for item in answer["furigana"].split():
            places, accepted = item.split(":")
            first, _, last = places.partition("-")
            word = doc[int(first) : int(last or first) + 1]
            total += len(word)
            right += len(word) * ("".join(token._.furigana for token in word) in accepted.split("/"))
    print(f"{right:,} of {total:,} characters: {right / total:.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
