"""A pipeline for kanbun, set up as a command's options say."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language


def load_kanbun(model: str, dictionary: Path | None, wants_syntax: bool, **settings: str | None) -> Language:
    try:
        nlp = spacy.load(model)
    except OSError as error:
        raise ValueError(f"The pipeline {model!r} cannot be loaded. {error}") from None
    if "kanbun_okurigana" not in nlp.pipe_names:
        raise ValueError(f"The pipeline {model!r} does not read kanbun: it has no kanbun_okurigana.")
    for name, value in settings.items():
        if value is not None:
            setattr(nlp.get_pipe("kanbun_okurigana"), name, value)
    if dictionary:
        if "kanbun_dictionary" not in nlp.component_names:
            nlp.add_pipe("kanbun_dictionary", first=True)
        nlp.enable_pipe("kanbun_dictionary")
        pipe: Any = nlp.get_pipe("kanbun_dictionary")
        pipe.load(dictionary)
    if wants_syntax and "kanbun_syntax" in nlp.component_names:
        nlp.enable_pipe("kanbun_syntax")
    # No output shows what these find.
    for name in {"kanbun_constructions", "kanbun_words"}.intersection(nlp.pipe_names):
        nlp.disable_pipe(name)
    return nlp
