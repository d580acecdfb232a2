"""Furigana for characters whose marks and okurigana are known."""

from .annotator import add_furigana
from .single import can_take, endings_after

__all__ = ["add_furigana", "can_take", "endings_after"]
