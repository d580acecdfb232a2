"""Training each of the three networks from a config, and scoring it on dev data as it goes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

import ja_kanbun

from . import analyser_scores, sense_corpus, translation_scores
from .analyser import AnalyserStudent
from .corpora import Corpora
from .editing import scripts_of
from .loop import Schedule, Student, fit, seed_all
from .parallel import Pair, pairs_of
from .sense_corpus import Labelled
from .sense_scores import score_senses
from .senses import SenseStudent
from .t5 import T5Student
from .translator import TranslatorStudent

DEV_PAIRS = 250
Scorer = Callable[[], dict[str, float]]


def _analyser(
    corpora: Corpora, nlp: Language, settings: dict[str, Any], _: Sequence[Labelled]
) -> tuple[Student, Scorer]:
    def score() -> dict[str, float]:
        return analyser_scores.score_morphology(nlp, corpora, "dev") | analyser_scores.score_treebank(
            nlp, corpora, "dev"
        )

    return AnalyserStudent(corpora, **settings), score


def _senses(
    corpora: Corpora, nlp: Language, settings: dict[str, Any], more: Sequence[Labelled]
) -> tuple[Student, Scorer]:
    labelled = [*sense_corpus.own_labels(corpora), *more]
    train, dev = ([sentence for sentence in labelled if sentence.split == split] for split in ("train", "dev"))
    with nlp.select_pipes(disable="kanbun_senses"):
        student = SenseStudent(list(sense_corpus.analysed(train, nlp)), sense_corpus.word_codes(corpora), **settings)
    return student, lambda: score_senses(nlp, dev)


def _translator(
    corpora: Corpora, nlp: Language, settings: dict[str, Any], _: Sequence[Labelled]
) -> tuple[Student, Scorer]:
    pairs = pairs_of(corpora)
    with nlp.select_pipes(disable="kanbun_translator"):
        student = TranslatorStudent(scripts_of([pair for pair in pairs if pair.split == "train"], nlp), **settings)
    return student, _translation_scorer(nlp, pairs)


def _t5(corpora: Corpora, nlp: Language, settings: dict[str, Any], _: Sequence[Labelled]) -> tuple[Student, Scorer]:
    pairs = pairs_of(corpora)
    return T5Student([pair for pair in pairs if pair.split == "train"], **settings), _translation_scorer(nlp, pairs)


def _translation_scorer(nlp: Language, pairs: Sequence[Pair]) -> Scorer:
    def score() -> dict[str, float]:
        scores = {}
        for work in sorted({pair.work for pair in pairs if pair.split == "dev"}):
            dev = [pair for pair in pairs if (pair.work, pair.split) == (work, "dev")][:DEV_PAIRS]
            outputs = [output.modern for output in translation_scores.translate(nlp, dev)]
            scores[f"BLEU on {work}"] = translation_scores.character_bleu(outputs, dev)
        return scores

    return score


RECIPES = {"analyser": _analyser, "senses": _senses, "translator": _translator, "t5": _t5}


def train(
    part: str,
    config: dict[str, Any],
    corpora: Corpora,
    output: Path,
    analyser: Path | None,
    more: Sequence[Labelled] = (),
) -> None:
    """
    part (str): One of `RECIPES`.
    analyser (Path | None): The weights that find the words for the other two. By default the shipped ones.
    more (Sequence[Labelled]): Sense labels beside the project's own.
    """
    seed_all()
    name = "kanbun_translator" if part == "t5" else f"kanbun_{part}"
    nlp = ja_kanbun.load_historical(
        exclude=[other for other in ("kanbun_senses", "kanbun_translator") if other != name],
        config={
            "components": {
                "kanbun_analyser": {"weights": analyser and str(analyser)},
                "kanbun_senses": {"lexicon": False},
            }
        },
    )
    student, score = RECIPES[part](corpora, nlp, config["model"], more)

    def evaluate(model: Any) -> dict[str, float]:
        nlp.get_pipe(name).trained = model  # type: ignore[attr-defined]
        return score()

    output.mkdir(parents=True, exist_ok=True)
    fit(student, Schedule(**config["training"]), evaluate, output)
