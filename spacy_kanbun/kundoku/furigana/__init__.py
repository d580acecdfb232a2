"""Furigana for characters whose marks and okurigana are known."""

from .annotator import add_furigana

__all__ = ["add_furigana"]
