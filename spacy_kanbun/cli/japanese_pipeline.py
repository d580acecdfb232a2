"""A pipeline for Japanese, set up as a command's options say."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from spacy.language import Language

from ..historical.dependencies import CONVENTIONS
from ..historical.rules import Rules
from ..historical.senses import Granularity
from ..render.japanese.analysis import SENSE_TAGGER, Meanings
from .japanese_parsers import OWN, load_parser
from .options import require_choice

_NORMALIZER, _ANALYSER = "kanbun_normalizer", "kanbun_analyser"


def require_known_settings(conventions: str | None, granularity: str | None) -> None:
    require_choice("--conventions", conventions, CONVENTIONS)
    require_choice("--granularity", granularity, get_args(Granularity))


def load_japanese(
    model: str,
    wanted: Meanings,
    rules: Sequence[Path] = (),
    classical: bool = False,
    conventions: str | None = None,
    granularity: str | None = None,
) -> Language:
    """A parser that reads through the normaliser, with only those of the senses and the translator that are wanted."""
    nlp = _own(*wanted.other_components) if model == OWN else load_parser(model)
    for name in (_NORMALIZER, *wanted.components):
        if name not in nlp.component_names:
            nlp.add_pipe(name)
        nlp.enable_pipe(name)
    for name in set(wanted.other_components).intersection(nlp.pipe_names):
        nlp.disable_pipe(name)
    _set_rules(nlp.get_pipe(_NORMALIZER), rules, classical)
    if conventions:
        if _ANALYSER not in nlp.pipe_names:
            raise ValueError(f"--conventions is for {_ANALYSER}, which {model} does not have.")
        analyser: Any = nlp.get_pipe(_ANALYSER)
        analyser.conventions = CONVENTIONS[conventions]
    if granularity and wanted.senses:
        tagger: Any = nlp.get_pipe(SENSE_TAGGER)
        tagger.granularity = granularity
    return nlp


def load_normalizer(rules: Sequence[Path], classical: bool) -> Language:
    """The normaliser alone, which needs no extra."""
    nlp = _own(_ANALYSER, *Meanings().other_components)
    _set_rules(nlp.get_pipe(_NORMALIZER), rules, classical)
    return nlp


def _own(*excluded: str) -> Language:
    import ja_kanbun

    return ja_kanbun.load_historical(exclude=list(excluded))


def _set_rules(normalizer: Any, paths: Sequence[Path], classical: bool) -> None:
    """The files go ahead of any rules that were saved with the pipeline."""
    normalizer.classical = normalizer.classical or classical
    if paths:
        normalizer.rules = Rules([*Rules.load(*paths).sources, *normalizer.rules.sources])
