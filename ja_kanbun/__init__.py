"""The trained pipelines: `spacy.load("ja_kanbun")` for kanbun, and `load_historical()` for Japanese."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import dict_to_dot, load_config, load_model_from_config, load_model_from_path

PIPELINE = Path(__file__).parent / "pipeline"
HISTORICAL = Path(__file__).parent / "historical"


def load(**overrides: Any) -> Language:
    """Load the kanbun pipeline. Takes `spacy.load`'s `vocab`, `disable`, `enable`, `exclude` and `config`."""
    if overrides.get("enable"):
        # Or spaCy would refuse to enable a component that ships disabled.
        overrides["config"] = {**overrides.get("config", {}), "nlp.disabled": []}
    return load_model_from_path(PIPELINE, **overrides)


def load_historical(*, config: dict[str, Any] | None = None, **overrides: Any) -> Language:
    """Load the pipeline for classical and Meiji Japanese. Takes the same arguments as `load`."""
    settings = load_config(HISTORICAL / "config.cfg", overrides=dict_to_dot(config or {}, for_overrides=True))
    return load_model_from_config(settings, meta={"name": "kanbun_historical"}, auto_fill=True, **overrides)
