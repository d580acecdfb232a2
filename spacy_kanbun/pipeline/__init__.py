"""The spaCy components. Importing this package registers their factories and the `._.` attributes."""

from . import (  # noqa: F401
    analyser,
    constructions,
    dictionary,
    handover,
    kaeriten,
    network,
    okurigana,
    punctuator,
    reorderer,
    senses,
    syntax,
    tokenizer,
    translator,
    words,
)
from .extensions import register_extensions

register_extensions()
