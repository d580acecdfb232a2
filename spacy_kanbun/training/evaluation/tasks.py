"""Evaluating a file, by the task that its format belongs to."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...extras import has_extra
from ...kundoku.constructions import LABELS
from ...kundoku.decoding import lines_of
from ...kundoku.styles import Style
from ...pipeline.network import NAME
from ..corpora import evahan, raw, treebank
from ..corpora.build import reference_doc
from ..corpora.files import rows_of
from ..metrics import f_score
from . import grammar, kundoku
from .cases import case_of

Scores = dict[str, float]


def load_with_components(model: str, *components: str, config: dict[str, Any] | None = None) -> Language:
    """A model's network with just these components, whichever of them it was saved with."""
    nlp = spacy.load(model)
    for name in [name for name in nlp.component_names if name != NAME]:
        nlp.enable_pipe(name)  # or it would still be disabled when added again
        nlp.remove_pipe(name)
    for name in components:
        nlp.add_pipe(name, config=(config or {}).get(name, {}))
    return nlp


def evaluate_readings(
    path: Path,
    model: str,
    *,
    style: Style | None = None,
    where: str | None = None,
    outside: Sequence[str] | None = None,
    notation: str | None = None,
    bertscore: str | None = None,
    check_conjugation: bool = True,
) -> Scores:
    """
    where (str | None): Score only the rows in which this field is true.
    outside (Sequence[str] | None): Another system's output, a line a row, to score in place of the model's.
    """
    cases = [case_of(row) for row in rows_of(path) if not where or row.get(where)]
    if not cases:
        raise ValueError(f"{path} has no rows to score.")
    if outside is not None:
        if len(outside) != len(cases):
            raise ValueError(f"The system's output has {len(outside)} lines, but {path} has {len(cases)} rows.")
        outputs = [kundoku.outside_output(case, line, notation) for case, line in zip(cases, outside, strict=True)]
        scores = kundoku.score_readings(cases, outputs)
    else:
        style = style or cases[0].style
        components = (
            "kanbun_punctuator",
            "kanbun_kaeriten",
            "kanbun_reorderer",
            "kanbun_okurigana",
            "kanbun_constructions",
        )
        settings = {"style": style, "furigana": "none", "check_conjugation": check_conjugation}
        nlp = load_with_components(model, *components, config={"kanbun_okurigana": settings})
        outputs = list(kundoku.pipeline_outputs(nlp, cases))
        scores = kundoku.score_readings(cases, outputs) | kundoku.score_confidence(cases, outputs)
        scores |= kundoku.score_constructions(cases, outputs, list(LABELS))
        if style == "school":
            scores |= _grammar_scores(outputs)
    if bertscore:
        from .bertscore import bertscore as score

        scores["BERTScore"] = score([o.reading for o in outputs], [case.reference for case in cases], bertscore)
    return scores


def _grammar_scores(outputs: Sequence[kundoku.Output]) -> Scores:
    """Empty without the extra [historical], which brings UniDic."""
    if not has_extra("historical"):
        return {}
    return {"suspect okurigana": fmean(any(grammar.faults(output.characters)) for output in outputs)}


def _component_scores(nlp: Language, references: Iterable[Doc]) -> Scores:
    scores = nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in references])
    scored = nlp.get_pipe(nlp.pipe_names[-1]).score([])  # type: ignore[attr-defined]
    return {name: scores[name] for name in scored if scores[name] is not None}


def evaluate_punctuation(path: Path, model: str, works: Sequence[str] | None = None) -> Scores:
    works = works or raw.TEST_WORKS
    nlp = load_with_components(model, "kanbun_punctuator")
    passages = (row["text"] for row in rows_of(path) if row["work"] in works and "\n" not in row["text"])
    return _component_scores(nlp, (reference_doc(nlp, raw.unpunctuated(text), "kutoten") for text in passages))


def evaluate_syntax(path: Path, model: str) -> Scores:
    nlp = load_with_components(model, "kanbun_syntax")
    return _component_scores(nlp, (treebank.tree_doc(nlp.vocab, *sentence) for sentence in treebank.read_trees(path)))


def evaluate_words(path: Path, model: str, outside: Sequence[str] | None = None) -> Scores:
    nlp = load_with_components(model, "kanbun_words")
    references = [evahan.words_doc(nlp, words) for words in evahan.read_words(path)]
    if outside is None:
        return _component_scores(nlp, references)
    predicted = [evahan.words_doc(nlp, words) for words in map(evahan.parse_line, outside) if words]
    if [doc.text for doc in predicted] != [doc.text for doc in references]:
        raise ValueError(f"The system's output does not have the text of {path}, line for line.")
    return nlp.get_pipe("kanbun_words").score(list(map(Example, predicted, references)))  # type: ignore[attr-defined]


def evaluate_folder(data: Path, model: str) -> Scores:
    """The scores on each test set that a data folder holds, named after their files."""
    tests: dict[str, Callable[[Path, str], Scores]] = {
        "human/*-test*": evaluate_readings,
        "textbook-test.jsonl": partial(evaluate_readings, where="fresh"),
        "raw/classics.*": evaluate_punctuation,
        "evahan/test-*": evaluate_words,
        "kyoto/test.*": evaluate_syntax,
    }
    return {
        f"{path.parent.name}/{path.name.split('.')[0]}: {name}": score
        for pattern, evaluate in tests.items()
        for path in sorted((data / "kanbun").glob(pattern))
        for name, score in evaluate(path, model).items()
    }


def evaluate_maximum_matching(path: Path, train: Path) -> Scores:
    vocabulary = {word for words in evahan.read_words(train) for word, _ in words}
    longest = max(map(len, vocabulary))
    gold = [[word for word, _ in evahan.parse_line(line)] for line in lines_of(path)]
    predicted = [evahan.maximum_match("".join(words), vocabulary, longest) for words in gold]
    extents = ([list(pairwise(accumulate(map(len, words), initial=0))) for words in side] for side in (predicted, gold))
    return {"words_f": f_score(*extents)}
