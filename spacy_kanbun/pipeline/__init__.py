"""The spaCy components. Importing this package registers the `._.` attributes."""

from . import constructions, handover, senses, translator  # noqa: F401
from .extensions import register_extensions

register_extensions()
