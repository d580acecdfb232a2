"""Corpus building, readers, scorers, evaluation and distillation."""
