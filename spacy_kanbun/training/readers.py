"""Corpus readers and the batcher, for `spacy train`."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..api import make_doc
from ..kundoku.decoding import lines_of
from ..kundoku.forms import DISTINCT, merge
from ..kundoku.segments import STOP
from ..kundoku.styles import Style
from ..ml.samples import Sample
from ..notations import parse, split_lines
from ..pipeline.network import SAMPLE, STYLE

logger = logging.getLogger("spacy")
Reader = Callable[[Language], Iterable[Example]]

# This share of sentences is shown as simplified Chinese would merge its characters.
SIMPLIFIED_SHARE = 0.06
# This share loses its full stop, as typed phrases do, unless it would then look like a line of verse.
UNSTOPPED_SHARE = 0.1
VERSE_LENGTHS = (5, 7)


def _present(folder: str | Path, names: Iterable[str]) -> dict[str, Path]:
    paths = {name: Path(folder) / f"{name}.jsonl" for name in names}
    if lacking := [name for name, path in paths.items() if not (path.exists() and path.stat().st_size)]:
        logger.warning("Training without %s, which %s lacks.", ", ".join(lacking), folder)
    if len(lacking) == len(paths):
        raise FileNotFoundError(f"There are no samples in {folder}. Run `spacy project run corpus` first.")
    return {name: path for name, path in paths.items() if name not in lacking}


@registry.misc("spacy-kanbun.Samples.v1")
def read_samples(path: str | Path, sources: list[str], limit: int | None = None) -> list[Sample]:
    """The samples of these sources, or the first `limit` of each, to start a network from."""
    files = _present(path, sources).values()
    return [sample for file in files for sample in islice(srsly.read_jsonl(file), limit)]  # type: ignore[misc]


def _endless(path: Path, rng: random.Random) -> Iterator[Sample]:
    while True:
        lines = path.read_bytes().splitlines()
        rng.shuffle(lines)
        yield from map(srsly.json_loads, lines)  # type: ignore[arg-type]


def _drop_full_stop(sample: Sample) -> None:
    if sample["text"].endswith(STOP) and len(sample["text"]) - 1 not in VERSE_LENGTHS:
        sample["text"] = sample["text"][:-1]
        for column in (sample["kinds"], sample["waits"], sample["labels"]):
            column.pop()


@registry.readers("spacy-kanbun.Mixture.v1")
def create_mixture(
    path: str | Path, sources: dict[str, float], mask_punctuation: bool = False, seed: int = 0
) -> Reader:
    """An endless stream of samples; train on it with `max_epochs = -1`.

    path (Path): The folder that `spacy kanbun corpus` wrote.
    sources (dict[str, float]): Each file's share of the characters. A missing file is left out with a warning.
    mask_punctuation (bool): Also hide characters in the punctuation samples, to be guessed.
    """

    def read(nlp: Language) -> Iterator[Example]:
        rng = random.Random(seed)
        files = _present(path, [name for name, share in sources.items() if share])
        streams = [_endless(file, rng) for file in files.values()]
        lengths = [fmean(len(next(stream)["text"]) for _ in range(200)) for stream in streams]
        weights = [sources[name] / length for name, length in zip(files, lengths, strict=True)]
        simplified = str.maketrans({key: merge(key) for key in DISTINCT})
        # The network reads the sample alone, so one empty Doc can stand for every prediction.
        blank = Doc(nlp.vocab)
        while True:
            for stream in rng.choices(streams, weights, k=1000):
                sample = next(stream)
                if rng.random() < SIMPLIFIED_SHARE:
                    sample["text"] = sample["text"].translate(simplified)
                if "labels" in sample and rng.random() < UNSTOPPED_SHARE:
                    _drop_full_stop(sample)
                if mask_punctuation and "kutoten" in sample:
                    sample["masked"] = True
                yield Example(blank, Doc(nlp.vocab, user_data={SAMPLE: sample}))

    return read


@registry.batchers("spacy-kanbun.batch_by_task.v1")
def create_batcher(size: int, groups: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of several groups, each of about `size` characters of one task and of like length."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        waiting: dict[tuple, list[Example]] = {}
        batch: list[Example] = []
        full = 0
        for example in examples:
            sample = example.reference.user_data[SAMPLE]
            length = len(sample["text"])
            key = (*sorted(sample), length if length < 16 else round(16 * (length / 16) ** 0.5))
            group = waiting.setdefault(key, [])
            group.append(example)
            if len(group) * length >= size:
                batch += waiting.pop(key)
                full += 1
                if full % groups == 0:
                    yield batch
                    batch = []

    return batches


@registry.misc("spacy-kanbun.Steps.v1")
def count_steps(path: str | Path, passes: float, batch_characters: int, most: int) -> int:
    """Enough steps for so many passes over the readings, so that a small corpus trains in minutes."""
    files = [file for name in ("readings", "drill", "human") if (file := Path(path) / f"{name}.jsonl").exists()]
    characters = sum(len(sample["text"]) for file in files for sample in srsly.read_jsonl(file))  # type: ignore[call-overload,index]
    return max(1, min(most, round(passes * characters / batch_characters)))


@registry.readers("spacy-kanbun.MarkedText.v1")
def create_marked_text_reader(path: str | Path, style: Style = "school", notation: str | None = None) -> Reader:
    """An example for each line of a file in any notation, such as the JSONL of `spacy kanbun align`."""

    def read(nlp: Language) -> Iterator[Example]:
        for line in split_lines(parse("\n".join(lines_of(Path(path))), notation)):
            characters = line.characters[:-1] if line.has_break else line.characters
            if characters:
                reference = make_doc(nlp, characters)
                reference.user_data[STYLE] = style
                yield Example(nlp.make_doc(reference.text), reference)

    return read
