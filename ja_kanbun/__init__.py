"""The trained pipeline: `spacy.load("ja_kanbun")`."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

PIPELINE = Path(__file__).parent / "pipeline"


def load(**overrides: Any) -> Language:
    """Load the kanbun pipeline. Takes `spacy.load`'s `vocab`, `disable`, `enable`, `exclude` and `config`."""
    if overrides.get("enable"):
        # Or spaCy would refuse to enable a component that ships disabled.
        overrides["config"] = {**overrides.get("config", {}), "nlp.disabled": []}
    return load_model_from_path(PIPELINE, **overrides)
