"""Scores for readings. Every sentence counts, whether or not its marks are accepted."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from spacy.language import Language

from ...kundoku.alignment import AlignmentError, align
from ...kundoku.automaton import reading_order
from ...kundoku.kakikudashi import kakikudashi
from ...kundoku.kunten import Character, is_kanbun, unmarked
from ...ml.samples import structure_of
from ...notations import NotationError, parse
from ...pipeline.reorderer import REJECTED
from ...pipeline.storage import get_characters
from .. import metrics
from .cases import Case

LEAST_CONFIDENT_SHARE = 0.2


class Output(NamedTuple):
    """A system's answer. One that is not accepted is scored as if read straight through."""

    reading: str
    characters: list[Character]
    accepted: bool
    constructions: frozenset[str] = frozenset()


def pipeline_outputs(nlp: Language, cases: Sequence[Case]) -> Iterator[Output]:
    for doc in nlp.pipe(case.text for case in cases):
        characters = get_characters(doc)
        labels = frozenset(span.label_ for span in doc.spans.get("constructions", ()))
        yield Output(kakikudashi(characters), characters, all(c.confidence != REJECTED for c in characters), labels)


def outside_output(case: Case, line: str, notation: str | None) -> Output:
    """A line of 書き下し文, or of marked text in a notation."""
    try:
        characters = parse(line, notation) if notation else align(case.text, line)
        if len(characters) == len(case.order):
            return Output(kakikudashi(characters) if notation else line, characters, True)
    except (AlignmentError, NotationError):
        pass
    return Output(case.text if notation else line, unmarked(case.text), False)


def _has_right_order(case: Case, output: Output) -> bool:
    """Whether the characters that both readings use come in the same order."""
    if case.aligned is None:
        return metrics.permutation(output.characters, first_reading=case.first_reading) == case.order
    ours, theirs = reading_order(output.characters), reading_order(case.aligned)
    return [index for index in ours if index in theirs] == [index for index in theirs if index in ours]


def score_readings(cases: Sequence[Case], outputs: Sequence[Output]) -> dict[str, float]:
    pairs = list(zip(cases, outputs, strict=True))
    readings, references = [output.reading for output in outputs], [case.reference for case in cases]
    orders = [(metrics.permutation(o.characters, first_reading=c.first_reading), c.order) for c, o in pairs]
    return {
        "BLEU": metrics.bleu(readings, references),
        "chrF": metrics.chrf(readings, references),
        "ROUGE-L": metrics.rouge_l(readings, references),
        "RIBES": metrics.ribes(readings, references),
        "Kendall's tau": fmean(metrics.kendall_tau(*pair) for pair in orders),
        "PMR": fmean(metrics.position_match(*pair) for pair in orders),
        "exact order": fmean(_has_right_order(*pair) for pair in pairs),
        "exact text": fmean(
            case.comparable(output.reading) == case.comparable(case.reference) for case, output in pairs
        ),
        "pass rate": fmean(output.accepted for output in outputs),
    }


def score_confidence(cases: Sequence[Case], outputs: Sequence[Output]) -> dict[str, float]:
    """A sentence is as confident as its least confident character."""
    ranked = sorted(zip(cases, outputs, strict=True), key=lambda pair: min(c.confidence for c in pair[1].characters))
    wrong = [not _has_right_order(*pair) for pair in ranked]
    doubtful = wrong[: max(1, round(len(wrong) * LEAST_CONFIDENT_SHARE))]
    confidences, right = [], []
    for case, output in ranked:
        if case.aligned:
            places = (zip(*structure_of(characters), strict=True) for characters in (output.characters, case.aligned))
            for character, ours, theirs in zip(output.characters, *places, strict=True):
                if is_kanbun(character.text):
                    confidences.append(character.confidence)
                    right.append(ours == theirs)
    return {
        "wrong orders that fall in the least confident 20%": sum(doubtful) / max(1, sum(wrong)),
        "least confident 20% that are wrong": fmean(doubtful),
        "calibration error": metrics.calibration_error(confidences or [1.0], right or [True]),
    }


def score_constructions(cases: Sequence[Case], outputs: Sequence[Output], labels: Sequence[str]) -> dict[str, float]:
    found = [c.construction in o.constructions for c, o in zip(cases, outputs, strict=True) if c.construction in labels]
    return {"labelled construction found": fmean(found)} if found else {}
