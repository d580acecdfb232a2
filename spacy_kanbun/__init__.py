"""Kanbun for spaCy."""
