"""Classical sentences with their translations."""

from collections.abc import Iterator
from typing import NamedTuple

from .corpora import Corpora, Split, split_of, text_id

# Its translations are long paraphrases. The project's own literal ones are used instead.
_PARAPHRASED = "古今和歌集"


class Pair(NamedTuple):
    work: str
    classical: str
    modern: str
    split: Split


def pairs_of(corpora: Corpora) -> list[Pair]:
    """No training pair has the source of a dev or test pair."""
    pairs = [*_published(corpora), *_model_labelled(corpora)]
    held_out = {text_id(pair.classical) for pair in pairs if pair.split != "train"}
    return [pair for pair in pairs if pair.split != "train" or text_id(pair.classical) not in held_out]


def _published(corpora: Corpora) -> Iterator[Pair]:
    for row in corpora.rows("japanese/parallel/*.jsonl.gz"):
        if row["work"] != _PARAPHRASED and row["classical"].strip() and row["modern"].strip():
            split = split_of(row["chapter"] if row["work"] == "源氏物語" else row["work"])
            yield Pair(row["work"], row["classical"], row["modern"], split)


def _model_labelled(corpora: Corpora) -> Iterator[Pair]:
    for name, modern in corpora.labels("translations"):
        if name in corpora.sentences:
            work, classical = corpora.sentences[name]
            yield Pair(work, classical, modern, split_of(work))
    for classical, modern in corpora.labels("drills"):
        yield Pair("", classical, modern, "train")
