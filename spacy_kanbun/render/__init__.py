"""Texts set vertically: handouts as HTML, Word and PDF, a view for Jupyter, and the editor page."""

from .handouts import FORMATS, handout
from .notebook import display
from .sheet import DEFAULT_LAYERS, LAYERS, PAPERS

__all__ = ["DEFAULT_LAYERS", "FORMATS", "LAYERS", "PAPERS", "display", "handout"]
