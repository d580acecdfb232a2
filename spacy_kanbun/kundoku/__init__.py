"""Kundoku in plain Python: marks, reading order, alignment and kana. Nothing here needs a Doc."""
