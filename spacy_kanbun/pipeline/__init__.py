"""The spaCy components. Importing this package registers their factories and the `._.` attributes."""

from . import constructions, dictionary, kaeriten, network, okurigana, punctuator, reorderer, syntax, tokenizer, words  # noqa: F401
from .extensions import register_extensions

register_extensions()
