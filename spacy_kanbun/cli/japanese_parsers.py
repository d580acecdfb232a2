"""The ways in which an option can name a parser for Japanese."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..extras import require_extra

OWN = "historical"
NAMES = f"{OWN}, a spaCy pipeline's name or folder, a folder from train-parser, esupar or esupar:MODEL"


def load_parser(name: str) -> Language:
    """A pipeline that gives words, UPOS and dependencies."""
    if name == OWN:
        import ja_kanbun

        # It is compared with parsers trained on GSD.
        config = {"components.kanbun_analyser.conventions": "gsd"}
        return ja_kanbun.load_historical(config=config, exclude=["kanbun_senses", "kanbun_translator"])
    kind, _, model = name.partition(":")
    if kind == "esupar":
        return _with_parser("kanbun_esupar", model or "ja")
    if (Path(name) / "parser.json").is_file():
        return _with_parser("kanbun_bert_parser", name)
    if name == "ja_ginza":
        require_extra("ginza")
    nlp = spacy.load(name, exclude=["ner"])
    if not any("token.dep" in nlp.get_pipe_meta(component).assigns for component in nlp.pipe_names):
        raise ValueError(f"{name} has no dependency parser.")
    return nlp


def _with_parser(factory: str, model: str) -> Language:
    nlp = spacy.blank("xx")
    nlp.add_pipe(factory, config={"model": model})
    return nlp
