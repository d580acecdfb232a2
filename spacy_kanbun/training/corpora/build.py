"""Builds the corpus folder: a file of samples for each source, and DocBins for choosing models."""

import logging
import zlib
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...kundoku.decoding import lines_of
from ...kundoku.forms import fold_text
from ...kundoku.kunten import Character, plain_text
from ...ml.samples import Sample
from ...pipeline.storage import pin_characters
from ...pipeline.tokenizer import CharacterTokenizer
from . import evahan, labels, marked, raw, treebank
from .files import rows_of
from .readings import Overlap, Pair, SchoolSpelling, aligned, blank_rare_labels, samples_of

logger = logging.getLogger(__name__)


def _is_held(name: str, one_in: int) -> bool:
    return zlib.crc32(name.encode()) % one_in == 0


def reference_doc(nlp: Language, characters: list[Character], field: str) -> Doc:
    """A Doc to score against, in which `field` counts as annotated even where it is empty."""
    doc = nlp.make_doc(plain_text(characters))
    for character in characters:
        character.given = frozenset([field])
    pin_characters(doc, characters)
    return doc


class CorpusBuilder:
    """
    data (Path): The corpora, laid out as docs/data.md describes. Any of them may be missing.
    assets (Path): The project's own drills and labels.
    """

    def __init__(self, data: Path, assets: Path, output: Path) -> None:
        self.data = data / "kanbun"
        self.assets = assets
        self.output = output
        self.lacking: list[str] = []
        self.nlp = spacy.blank("xx")
        self.nlp.tokenizer = CharacterTokenizer(self.nlp.vocab)

    @property
    def parts(self) -> dict[str, Callable[[], None]]:
        return {
            "readings": self.readings,
            "kaeriten": self.kaeriten,
            "raw": self.raw,
            "words": self.words,
            "syntax": self.syntax,
        }

    def _find(self, name: str) -> Path | None:
        found = next((path for path in (self.data / name, self.data / f"{name}.gz") if path.exists()), None)
        if not found and name not in self.lacking:
            self.lacking.append(name)
        return found

    def _rows(self, name: str) -> list[dict[str, Any]]:
        return list(rows_of(path)) if (path := self._find(f"{name}.jsonl")) else []

    def _write(self, name: str, samples: Iterable[Sample]) -> None:
        samples = list(samples)
        partial = self.output / f"{name}.partial"
        srsly.write_jsonl(partial, samples)
        partial.replace(self.output / f"{name}.jsonl")
        logger.info("%s: %d samples, %d characters", name, len(samples), sum(len(s["text"]) for s in samples))

    def _write_dev(self, name: str, docs: Iterable[Doc]) -> None:
        DocBin(store_user_data=True, docs=docs).to_disk(self.output / f"dev-{name}.spacy")

    @cached_property
    def _classics(self) -> list[dict[str, Any]]:
        return self._rows("raw/classics")

    @cached_property
    def passages(self) -> list[dict[str, Any]]:
        """The raw text that may be trained on."""
        return [row for row in self._classics if row["work"] not in raw.DEV_WORKS + raw.TEST_WORKS]

    @cached_property
    def _human(self) -> tuple[list[Pair], list[Pair]]:
        """Pairs to train on, and a third of the dev sentences and half of the dev poems to hold out."""
        train: list[Pair] = [(r["text"], r["kakikudashi"]) for r in self._rows("human/poems-train")]
        train += [(r["japanese"], r["japanese_translation"]) for r in self._rows("human/kundoku-train")]
        held: list[Pair] = []
        for row in self._rows("human/kundoku-dev"):
            (held if _is_held(row["japanese"], 3) else train).append((row["japanese"], row["japanese_translation"]))
        for row in self._rows("human/poems-val"):
            (held if _is_held(row["poem"], 2) else train).append((row["text"], row["kakikudashi"]))
        return train, held

    @cached_property
    def _school(self) -> tuple[dict[str, list[Pair]], list[Pair]]:
        """The model-labelled pairs of each source, and those held out."""
        sources: dict[str, list[Pair]] = {"readings": [], "drill": []}
        held: list[Pair] = []
        for row in self._rows("readings/classics"):
            (held if _is_held(row["id"].split("-")[0], 40) else sources["readings"]).append(
                (row["text"], row["reading"])
            )
        sources["readings"] += [
            (r["japanese"], r["model_reading"]) for r in self._rows("human/kundoku-dev") if r.get("model_reading")
        ]
        sources["readings"] += labels.labelled(
            sorted(self.assets.glob("labels/*.tsv")), (r["text"] for r in self.passages)
        )
        sources["drill"] += [(row["text"], row["reading"]) for row in self._rows("readings/canon")]
        drills = {
            text: reading
            for file in sorted(self.assets.glob("drill/*.tsv"))
            for _, text, reading in (line.split("\t") for line in list(lines_of(file))[1:])
        }
        for pair in drills.items():
            (held if _is_held(pair[0], 16) else sources["drill"]).append(pair)
        return sources, held

    @cached_property
    def is_held_out(self) -> Callable[[str], bool]:
        """Whether a sentence would give away a dev reading."""
        human = Overlap(text for text, _ in self._human[1])
        school = {fold_text(text) for text, _ in self._school[1]}
        return lambda text: text in human or fold_text(text) in school

    def labelled_sentences(self) -> set[str]:
        """The folded sentences that have a reading already."""
        return {fold_text(text) for pairs in (self._human[0], *self._school[0].values()) for text, _ in pairs}

    def readings(self) -> None:
        (human, held_human), (sources, held_school) = self._human, self._school
        school = {
            name: samples_of((p for p in pairs if not self.is_held_out(p[0])), "school")
            for name, pairs in sources.items()
        }
        every = [sample for samples in school.values() for sample in samples]
        spelling = SchoolSpelling.of_samples(every)
        modern = [
            spelling.respell(sample)
            for sample in samples_of((p for p in human if not self.is_held_out(p[0])), "modern")
        ]
        blank_rare_labels(every + modern)
        # Without other readings, the drills take their share of training too.
        school["readings"] = school["readings"] or school["drill"]
        for name, samples in {**school, "human": modern}.items():
            self._write(name, samples)
        for style, pairs in {"school": held_school, "modern": held_human}.items():
            self._write_dev(style, (reference_doc(self.nlp, characters, "okurigana") for characters in aligned(pairs)))

    def kaeriten(self) -> None:
        quoted = (row["text"] for row in self._rows("kaeriten/kojiruien") if row["source"] in marked.CLASSICAL_BOOKS)
        samples = [
            *marked.marked_samples(quoted, "brackets"),
            *marked.marked_samples((row["text"] for row in self._rows("kaeriten/aozora")), "aozora"),
            *marked.parallel_samples(self._rows("parallel/aozora")),
        ]
        self._write("kaeriten", (sample for sample in samples if not self.is_held_out(sample["text"])))

    def raw(self) -> None:
        passages = [row["text"] for row in self.passages] or [text for text, _ in self._school[0]["drill"]]
        self._write("masked", raw.masked_samples(passages))
        self._write("punctuation", raw.punctuation_samples(passages))
        held = [row["text"] for row in self._classics if row["work"] in raw.DEV_WORKS and "\n" not in row["text"]]
        self._write_dev(
            "punctuation", (reference_doc(self.nlp, raw.unpunctuated(text), "kutoten") for text in held[::8])
        )

    def words(self) -> None:
        lines = evahan.read_words(path) if (path := self._find("evahan/train.txt")) else []
        split = len(lines) * 24 // 25
        self._write("words", evahan.word_samples(lines[:split]))
        own = labels.labelled(sorted(self.assets.glob("words/*.tsv")), (row["text"] for row in self.passages))
        later: dict[bool, list[evahan.Words]] = {False: [], True: []}
        for text, line in own:
            later[_is_held(text, 16)].append(evahan.parse_line(line))
        self._write("later-words", evahan.word_samples(later[False]))
        self._write_dev("later-words", (evahan.words_doc(self.nlp, words) for words in later[True]))
        self._write_dev("words", (evahan.words_doc(self.nlp, words) for words in lines[split:]))

    def syntax(self) -> None:
        train, dev = (
            treebank.read_trees(p) if (p := self._find(f"kyoto/{n}.conllu")) else () for n in ("train", "dev")
        )
        self._write("syntax", (treebank.tree_sample(*sentence) for sentence in train))
        self._write_dev("syntax", (treebank.tree_doc(self.nlp.vocab, *sentence) for sentence in dev))
